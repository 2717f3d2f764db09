"""The SQL that reads a tab-separated file, however it was saved."""

import codecs
import csv
import glob
import mmap
import re
import tempfile
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import NamedTuple

from rootbench.errors import RootbenchError

MAX_RECORD_BYTES = 16 * 2**20
_USUAL_RECORD_BYTES = 4 * 2**20
_MAX_HEADER_BYTES = 2**16
_LF, _CRLF = r"\n", r"\r\n"
_MOMENT = " *(19|20|21)[0-9][0-9][-/][0-9]+[-/][0-9]+([ T]+[0-9:.]+)?"


class Header(NamedTuple):
    names: list[str]
    newline: str = _LF
    blank_lines: int = 0
    """Before it."""


def sources(path: Path, needs: Sequence[str], may: Sequence[str]) -> Generator[str]:
    """Clauses that make the file the table `source`, each for when the one before it fails."""
    header = read_header(path)
    names = header.names
    source = f"source AS ({_columns(path, names, needs, may)})"
    if not names:
        yield f"WITH scan AS (SELECT 1 WHERE false), {source}"
        return
    # duckdb leaves out a last line that is too long, and says nothing.
    last = _last_line_bytes(path)
    sizes = [size for size in (_USUAL_RECORD_BYTES, MAX_RECORD_BYTES) if last < size]
    if not sizes:
        raise RootbenchError(
            f"{path.name}: the last record is over the maximum line size of {MAX_RECORD_BYTES >> 20} MB"
        )
    for size in sizes:  # The reader holds several buffers of this size.
        yield f"WITH scan AS (FROM {_scan(path, header, size)}), {source}"
    with tempfile.TemporaryDirectory(prefix="rootbench-") as scratch:
        if _quote_returns(path, copy := Path(scratch, "table")):
            yield f"WITH scan AS (FROM {_scan(copy, header._replace(newline=_LF), MAX_RECORD_BYTES)}), {source}"


def read_header(path: Path) -> Header:
    if not path.is_file():
        return Header([])
    with path.open("rb") as file:
        lines = file.read(_MAX_HEADER_BYTES).removeprefix(codecs.BOM_UTF8).split(b"\n")
    blank_lines, line = next(((number, line) for number, line in enumerate(lines) if line.strip()), (0, b""))
    try:
        names = next(csv.reader([line.decode()], delimiter="\t"), [])
    except (UnicodeDecodeError, csv.Error) as error:
        raise RootbenchError(f"{path.name} does not start with a header in UTF-8 that ends in LF or CRLF") from error
    if not names and path.stat().st_size > _MAX_HEADER_BYTES:
        raise RootbenchError(f"{path.name} starts with empty lines in place of its header")
    return Header(names, _CRLF if line.endswith(b"\r") else _LF, blank_lines)


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _columns(path: Path, names: Sequence[str], needs: Sequence[str], may: Sequence[str]) -> str:
    """SQL that gives a scan's columns their names."""
    header = list(map(_plain, names))
    if twice := [name for name in (*needs, *may) if header.count(_plain(name)) > 1]:
        raise RootbenchError(f"{path.name} has the column {twice[0]} twice")
    if header and (missing := [name for name in needs if _plain(name) not in header]):
        raise RootbenchError(f"{path.name} has no column {missing[0]}; is it tab-separated, with a header?")
    places = {name: f"c{number}" for number, name in enumerate(header)}
    cells = {name: places.get(_plain(name), "NULL::VARCHAR") for name in (*needs, *may)}
    columns = ", ".join(f'{_in_utc(c) if _plain(n) == "timestamp" else c} AS "{n}"' for n, c in cells.items())
    # A spreadsheet saves an empty row as its tabs.
    filled = " OR ".join(f"{cells[name]} IS NOT NULL" for name in needs)
    return f"SELECT {columns} FROM scan WHERE {filled}"


def _plain(column: str) -> str:
    return re.sub(r"[\s_]", "", column.lower())


def _in_utc(cell: str) -> str:
    """SQL for a time as text with no offset, which a cast to TIMESTAMP would drop without applying."""
    return f"""CASE
        WHEN {cell} IS NULL OR regexp_full_match({cell}, '{_MOMENT}(Z| UTC)? *') THEN {cell}
        WHEN regexp_full_match({cell}, '{_MOMENT} ?[+-][0-9:]+ *')
            THEN make_timestamp(epoch_us({cell}::TIMESTAMPTZ))::VARCHAR
        ELSE error('the time ' || left({cell}, 40) || ' is not of the form 2026-01-31 12:00:00')
    END"""


def _last_line_bytes(path: Path) -> int:
    """With its line ends, and counted no further than the limit."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        start, end = max(len(data) - MAX_RECORD_BYTES, 0), len(data)
        while end > start and data[end - 1] in b"\r\n":
            end -= 1
        return len(data) - max(data.rfind(b"\n", start, end) + 1, start)


def _quote_returns(path: Path, copy: Path) -> bool:
    """Copy a table with plain line ends, and with quotes around each cell that has a carriage return.

    Python's csv module before 3.13, and so pandas, leaves such a cell bare, which duckdb refuses.
    Returns whether the copy differs.
    """

    def mend(unquoted: bytes) -> bytes:
        line = unquoted.replace(b"\r\n", b"\n")
        cells = line.removesuffix(b"\n").split(b"\t")
        return b"\t".join(b'"%b"' % cell if b"\r" in cell else cell for cell in cells) + b"\n" * line.endswith(b"\n")

    quotes, differs = 0, False
    with path.open("rb") as source, copy.open("wb") as out:
        while line := source.readline(MAX_RECORD_BYTES):
            mended = line
            if b"\r" in line:
                parts = enumerate(line.split(b'"'), quotes)
                mended = b'"'.join(part if before % 2 else mend(part) for before, part in parts)
            out.write(mended)
            quotes, differs = quotes + line.count(b'"'), differs or mended != line
    return differs


def _scan(path: Path, header: Header, record_bytes: int) -> str:
    columns = ", ".join(f"c{number}: 'VARCHAR'" for number in range(len(header.names)))
    return f"""read_csv(
        {literal(glob.escape(str(path.absolute())))}, columns = {{{columns}}},
        header = true, skip = {header.blank_lines},
        delim = '\t', quote = '"', escape = '"', new_line = '{header.newline}', compression = 'none',
        auto_detect = false, hive_partitioning = false,
        max_line_size = {record_bytes}, buffer_size = {record_bytes})"""
