"""Find the specifics in an answer that appear in nothing that the agent was shown."""

import re
from collections.abc import Iterator

from rootbench.scoring.answer import Answer

_END = r"(?![a-z0-9])"

# Each is looked for as it is written. A group, where there is one, is the part that must have been seen.
_LITERAL = re.compile(
    "|".join(
        [
            r"\b[a-z][a-z0-9-]{0,62}/[A-Z][A-Za-z]{1,62}/([a-z0-9](?:[a-z0-9.-]{0,250}[a-z0-9])?)",
            r"(?<![\w-])([a-z][a-z0-9-]{0,200}-(?=[a-z]*\d)[a-z0-9]{8,10}-[a-z0-9]{5})\b",
            r"(?<![\w.])((?:\d{1,3}\.){3}\d{1,3})(?!\w|\.\d)",
            r"(?<![\w.-])([a-z][a-z0-9._-]{0,200}:v?\d+\.\d[\w.-]{0,100}(?<![.-]))",
            r"\b((?=[a-f]*\d)(?:[0-9a-f]{32}|[0-9a-f]{16}))\b",
            r"(?<!\d)(\d{4}-\d\d-\d\d)(?!\d)",
        ]
    )
)
_PORT = re.compile(r"(?:\b[Pp]ort |[a-z]:|\.\d{1,3}:)(\d{2,5})(?![\w:]|\.\d)")
_TIME = re.compile(r"(?<![\d:.+-])([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?(?!\d)(?: ?([AaPp])\.?[Mm]\b)?")


def invented_specifics(answer: Answer, shown: str) -> list[str]:
    entries = [*answer.root_causes, *answer.ruled_out]
    text = "\n".join(part for entry in entries for part in (entry.reasoning, entry.evidence))
    literals = [
        *(entry.name.strip(" `'\"").rpartition("/")[2] for entry in entries),
        *(found[found.lastindex or 0] for found in _LITERAL.finditer(text)),
        *_PORT.findall(text),
    ]
    lowered = shown.lower()
    invented = [literal for literal in dict.fromkeys(literals) if not _appears(literal.lower(), lowered)]
    if claimed := list(_TIME.finditer(text)):
        seen = {form for found in _TIME.finditer(shown) for form in _forms(found)}
        invented += [found[0] for found in claimed if next(_forms(found)) not in seen]
    return list(dict.fromkeys(invented))


def _appears(literal: str, shown: str) -> bool:
    if literal not in shown:
        return False
    # A date runs straight into the T of its time. The lookbehind comes last so that the search skips ahead.
    end = r"(?!\d)" if literal[-1:].isdigit() else _END
    escaped = re.escape(literal)
    return re.search(f"{escaped}(?<![a-z0-9]{escaped}){end}", shown) is not None


def _forms(time: re.Match[str]) -> Iterator[tuple[int, ...]]:
    """A time on the 24-hour clock, most exact first. One that was shown vouches for its minute too."""
    hour, minute = int(time[1]), int(time[2])
    if time[4]:
        hour = hour % 12 + (12 if time[4] in "Pp" else 0)
    if time[3]:
        yield hour, minute, int(time[3])
    yield hour, minute
