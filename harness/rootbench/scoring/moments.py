"""Times and dates, compared by what they mean and not by how they are written."""

import re
from collections.abc import Callable, Iterator, Sequence

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = (
    r"(Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_DAY, _YEAR = r"(\d\d?)(?:st|nd|rd|th)?\b", r"(?:,? (\d{4})\b)?"
_DATE = re.compile(
    rf"(?<!\d)(\d{{4}})[-/](\d\d)[-/](\d\d)(?!\d)|\b{_MONTH} {_DAY}{_YEAR}|(?<![\w:.]){_DAY} {_MONTH}{_YEAR}"
)
# A zone's offset is taken along with its time, so that it is not read as another.
_TIME = re.compile(
    r"(?<![\d:.+])([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?(?!\d)"
    r"(?: ?([AaPp])\.?[Mm]\b|(?<=:\d\d:\d\d)-(?:0\d|1[0-2]):[03]0(?![:\d]))?"
)

Forms = Callable[[re.Match[str]], Iterator[tuple[int, ...]]]


def unseen_moments(claims: str, shown: Sequence[str]) -> list[str]:
    return [*_unseen(_DATE, _date_forms, claims, shown), *_unseen(_TIME, _time_forms, claims, shown)]


def _unseen(pattern: re.Pattern[str], forms: Forms, claims: str, shown: Sequence[str]) -> list[str]:
    """A claim is its first form. What was shown vouches for all of its own."""
    if not (claimed := list(pattern.finditer(claims))):
        return []
    seen = {form for text in shown for found in pattern.finditer(text) for form in forms(found)}
    return [found[0] for found in claimed if next(forms(found)) not in seen]


def _time_forms(time: re.Match[str]) -> Iterator[tuple[int, ...]]:
    """On the 24-hour clock. A time vouches for its minute, and a minute for its own start."""
    hour, minute = int(time[1]), int(time[2])
    if time[4]:
        hour = hour % 12 + (12 if time[4] in "Pp" else 0)
    if time[3]:
        yield hour, minute, int(time[3])
    yield hour, minute
    if not time[3]:
        yield hour, minute, 0


def _date_forms(date: re.Match[str]) -> Iterator[tuple[int, ...]]:
    year, month, day = date[1] or date[6] or date[9], date[2] or date[4] or date[8], date[3] or date[5] or date[7]
    month_and_day = int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1, int(day)
    if year:
        yield int(year), *month_and_day
    yield month_and_day
