"""Print tables, JSON Lines and CSV, in which text stays text."""

import csv
import json
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rootbench.terminal import printable

_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def dollars(amount: float | None) -> str:
    return "unknown" if amount is None else f"${amount:,.2f}" if amount >= 1 or not amount else f"${amount:.4f}"


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A header that starts with > stands over numbers. Only a terminal's width wraps a cell."""
    cells = [[header.lstrip(">") for header in headers]]
    cells += [[" ".join(printable(str(cell)).split()) for cell in row] for row in rows]
    widths = [max(len(row[column]) for row in cells) for column in range(len(headers))]
    if sys.stdout.isatty() and sum(widths) + 2 * len(widths) > shutil.get_terminal_size().columns:
        return _print_wrapped(headers, cells[1:])
    for row in cells:
        aligned = (
            c.rjust(w) if h.startswith(">") else c.ljust(w) for c, w, h in zip(row, widths, headers, strict=True)
        )
        print("  ".join(aligned).rstrip())
    return None


def _print_wrapped(headers: Sequence[str], rows: list[list[str]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    columns = (
        Column(h.lstrip(">"), justify="right" if h.startswith(">") else "left", overflow="fold") for h in headers
    )
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False).print(table)


def print_jsonl(records: Iterable[object]) -> None:
    for record in records:
        print(json.dumps(record, default=vars))


def print_csv(names: Sequence[str], records: Iterable[Mapping[str, Any]]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(names)
    writer.writerows([_cell(record[name]) for name in names] for record in records)


def _cell(value: object) -> object:
    if isinstance(value, list | bool):
        return json.dumps(value)
    if isinstance(value, str):
        return "'" * value.lstrip(" ").startswith(_FORMULA) + printable(value)
    return value
