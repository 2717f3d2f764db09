"""Write the snapshot's tables: tab-separated UTF-8 with CSV quoting."""

import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import TextIO

_NEEDS_QUOTES = re.compile(r'["\t\n\r]')


def cell(text: str) -> str:
    """Not the csv module's work, which leaves a carriage return unquoted or ends every row with one."""
    text = text.replace("\0", "\ufffd")  # CSV readers and grep take a NUL for the sign of a binary file.
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


class Table:
    def __init__(self, file: TextIO, columns: Sequence[str]) -> None:
        self._file = file
        self._places = {column: place for place, column in enumerate(columns)}

    def write(self, rows: Iterable[Mapping[str, str]], shared: Mapping[str, str] | None = None) -> None:
        """Rows by column name. `shared` has the cells that are the same in all; any other is left empty."""
        template = [cell((shared or {}).get(column, "")) for column in self._places]
        for row in rows:
            cells = template.copy()
            for column, text in row.items():
                cells[self._places[column]] = cell(text)
            self._file.write("\t".join(cells) + "\n")


@contextmanager
def open_table(path: Path, columns: Sequence[str], header: bool = True) -> Iterator[Table]:
    """Append to a table. A new one starts with its header."""
    path.parent.mkdir(exist_ok=True)
    with path.open("a", encoding="utf-8", errors="replace", newline="") as file:
        if header and file.tell() == 0:
            file.write("\t".join(columns) + "\n")
        yield Table(file, columns)


def log_cells(resource: Mapping[str, str]) -> dict[str, str]:
    """The cells of a log, event or object row that hold no more than where it came from."""
    empty = {"TraceFlags": "0", "SeverityNumber": "0", "ScopeAttributes": "{}", "LogAttributes": "{}"}
    return empty | {"ResourceAttributes": repr(dict(resource))}


def time_cells(nanoseconds: int) -> dict[str, str]:
    stamp = timestamp(nanoseconds)
    return {"Timestamp": stamp, "TimestampTime": stamp[:19]}


def timestamp(nanoseconds: int) -> str:
    seconds, fraction = divmod(nanoseconds, 10**9)
    return f"{_second(seconds)}.{fraction:09}"


def nanoseconds_of(moment: datetime) -> int:
    return int(moment.replace(microsecond=0).timestamp()) * 10**9 + moment.microsecond * 1000


@lru_cache(maxsize=4096)
def _second(seconds: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(seconds))
