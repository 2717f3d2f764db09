"""Print tables, Markdown, JSON Lines and CSV, in which text stays text."""

import csv
import json
import re
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rootbench.terminal import printable

# Some spreadsheets skip blanks before a formula, and some take the full-width signs for the plain ones.
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#@]|:(?=//)|(?<=www)\.")


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Table:
    headers: Sequence[str]
    rows: Sequence[Sequence[object]]


Block = Heading | Table | str


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A header that starts with > stands over numbers. Only a terminal's width wraps a cell."""
    cells = [[_line(header.removeprefix(">")) for header in headers], *([_line(cell) for cell in row] for row in rows)]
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
    from rich.table import Column
    from rich.table import Table as Grid

    columns = (
        Column(_line(h.removeprefix(">")), justify="right" if h.startswith(">") else "left", overflow="fold")
        for h in headers
    )
    table = Grid(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False).print(table)


def print_blocks(blocks: Iterable[Block], markdown: bool = False) -> None:
    previous = None
    for block in blocks:
        if previous is not None and (markdown or not isinstance(previous, Heading)):
            print()
        if isinstance(block, Table):
            (_print_markdown if markdown else print_table)(block.headers, block.rows)
        elif isinstance(block, Heading):
            print(f"## {_escaped(block.text)}" if markdown else _line(block.text))
        else:
            print(_escaped(block) if markdown else _line(block))
        previous = block


def _print_markdown(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    rule = ["---:" if header.startswith(">") else "---" for header in headers]
    for cells in ([_escaped(h.removeprefix(">")) for h in headers], rule, *(map(_escaped, row) for row in rows)):
        print(f"| {' | '.join(cells)} |")


def _line(value: object) -> str:
    return " ".join(printable(str(value)).split())


def _escaped(value: object) -> str:
    return _MARKUP.sub(r"\\\g<0>", _line(value))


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
        return "'" * bool(_FORMULA.match(value)) + printable(value)
    return value
