"""Figures as the page writes them."""

from math import floor, log10


def dollars(amount: float | None) -> str:
    """A small amount keeps two digits, so that it does not read as free."""
    if amount is None:
        return "unknown"
    return f"${amount:,.{2 if amount >= 1 or not amount else max(4, 1 - floor(log10(amount)))}f}"


def percent(share: float) -> str:
    return f"{share:.1%}"
