"""Figures and lists as people read them."""

from collections.abc import Iterable
from math import floor, log10


def dollars(amount: float | None) -> str:
    """A small amount keeps two digits, so that it does not read as free."""
    if amount is None:
        return "unknown"
    places = 2 if amount >= 1 or not amount else max(4, 1 - floor(log10(abs(amount))))
    return f"${amount:,.{places}f}"


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def percent_range(low: float, high: float) -> str:
    return f"{low:.1%} to {high:.1%}"


def points(difference: float) -> str:
    """Of a difference between two scores."""
    return f"{difference * 100:+z.1f}"


def points_range(low: float, high: float) -> str:
    return f"{points(low)} to {points(high)}"


def seconds(time: float) -> str:
    return f"{time:,.1f} s" if time >= 10 else f"{time:.{2 if time >= 1 else 3}f} s"


def some(names: Iterable[str], most: int, separator: str = ", ") -> str:
    listed = list(names)
    return separator.join(listed[:most]) + f" and {len(listed) - most} more" * (len(listed) > most)
