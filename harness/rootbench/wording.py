"""Figures as people read them."""

from math import floor, log10


def dollars(amount: float | None) -> str:
    """A small amount keeps two digits, so that it does not read as free."""
    if amount is None:
        return "unknown"
    places = 2 if amount >= 1 or not amount else max(4, 1 - floor(log10(abs(amount))))
    return f"${amount:,.{places}f}"


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def seconds(time: float) -> str:
    return f"{time:,.1f} s" if time >= 10 else f"{time:.{2 if time >= 1 else 3}f} s"
