"""Print figures as a Markdown table, and tell whether they meet their targets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Judged:
    """A cell that can fail its benchmark."""

    text: str
    met: bool

    def __str__(self):
        return self.text if self.met else f"**{self.text}: missed**"


def at_most(value, target):
    return Judged(f"{_text(value)} (at most {target:.3g})", value <= target)


def at_least(value, target):
    return Judged(f"{_text(value)} (at least {target:.3g})", value >= target)


def print_table(rows):
    """Print each dict as it comes, under the first one's keys. Returns the exit status: 1 if a target is missed."""
    columns, missed = None, False
    for row in rows:
        if columns is None:
            columns = list(row)
            _print_row(columns)
            _print_row(["---"] * len(columns))
        _print_row(row.get(column, "") for column in columns)
        missed |= any(isinstance(cell, Judged) and not cell.met for cell in row.values())
    print()
    return int(missed)


def _print_row(cells):
    print(f"| {' | '.join(map(_text, cells))} |", flush=True)


def _text(cell):
    if isinstance(cell, float):
        return f"{cell:.{3 if cell < 1 else 2 if cell < 100 else 0}f}"
    return f"{cell:,}" if isinstance(cell, int) else str(cell).replace("|", r"\|")
