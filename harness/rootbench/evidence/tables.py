"""SQL over a snapshot's tables, which can be too large for memory."""

import csv
import glob
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rootbench.errors import RootbenchError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

MAX_RECORD_BYTES = 16 * 2**20
_MAX_HEADER_BYTES = 2**16
_MOMENT = " *(19|20|21)[0-9][0-9][-/][0-9]+[-/][0-9]+([ T]+[0-9:.]+)?"
_SETTINGS = {
    "autoinstall_known_extensions": "false",
    "autoload_known_extensions": "false",
    "memory_limit": "400MB",
    # Each thread holds buffers of the largest record's size, so more cores must not mean more threads.
    "threads": "3",
}


class Tables:
    def __init__(self, connection: "DuckDBPyConnection") -> None:
        self._connection = connection

    def load(self, path: Path, table: str, select: str, needs: Sequence[str], may: Sequence[str] = ()) -> None:
        """Make `table` from `select`, which reads the file as `source`. Every column of `source` is text.

        The file must have the columns in `needs`; those in `may` are null where it lacks them.
        An absent or empty file has no rows. `rowid` keeps the file's order.
        """
        names, newline = _header(path)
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

        def create(rows: str) -> None:
            with _explained(f"{path.name} is not a readable table"):
                source = f"WITH source AS (SELECT {columns} FROM {rows} WHERE {filled})"
                self._connection.execute(f"CREATE OR REPLACE TABLE {table} AS {source} {select}")

        if not header:
            return create("(SELECT 1 WHERE false)")
        try:
            return create(_scan(path, len(header), newline))
        except RootbenchError:
            with tempfile.TemporaryDirectory(prefix="rootbench-") as scratch:
                if not _quote_returns(path, copy := Path(scratch, "table")):
                    raise
                return create(_scan(copy, len(header), r"\n"))

    def records(self, path: Path) -> tuple[list[str], list[dict[str, str]]]:
        """A whole table's columns, and its rows in order."""
        columns, _ = _header(path)
        self.load(path, "records", "SELECT coalesce(COLUMNS(*), '') FROM source", columns)
        rows = self.rows("SELECT * FROM records ORDER BY rowid")
        return columns, [dict(zip(columns, row, strict=True)) for row in rows]

    def rows(self, query: str) -> Iterator[tuple[Any, ...]]:
        with _explained("the tables cannot be read"), self._connection.cursor() as cursor:
            cursor.execute(query)
            while batch := cursor.fetchmany(512):
                yield from batch


@contextmanager
def open_tables() -> Iterator[Tables]:
    import duckdb

    with (
        tempfile.TemporaryDirectory(prefix="rootbench-") as spill,
        duckdb.connect(config={**_SETTINGS, "temp_directory": spill}) as connection,
    ):
        connection.execute("SET enable_progress_bar = false")
        yield Tables(connection)


def attribute(column: str, key: str) -> str:
    """SQL for a short value, such as a name, in a cell that holds a Python dict's repr. Null if absent."""
    pattern = f"'{re.escape(key)}': '?([^',}}]*)"
    return f"nullif(regexp_extract({column}, {_literal(pattern)}, 1), '')"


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


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _header(path: Path) -> tuple[list[str], str]:
    if not path.is_file():
        return [], ""
    with path.open("rb") as file:
        line = file.readline(_MAX_HEADER_BYTES)
    try:
        names = next(csv.reader([line.decode("utf-8-sig")], delimiter="\t"), [])
    except (UnicodeDecodeError, csv.Error) as error:
        raise RootbenchError(f"{path.name} does not start with a header in UTF-8 that ends in LF or CRLF") from error
    if not names and path.stat().st_size > len(line):
        raise RootbenchError(f"{path.name} starts with an empty line in place of its header")
    return names, r"\r\n" if line.endswith(b"\r\n") else r"\n"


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


def _scan(path: Path, width: int, newline: str) -> str:
    columns = ", ".join(f"c{number}: 'VARCHAR'" for number in range(width))
    return f"""read_csv(
        {_literal(glob.escape(str(path.absolute())))}, columns = {{{columns}}}, header = true,
        delim = '\t', quote = '"', escape = '"', new_line = '{newline}', compression = 'none',
        auto_detect = false, hive_partitioning = false,
        max_line_size = {MAX_RECORD_BYTES}, buffer_size = {2 * MAX_RECORD_BYTES})"""


@contextmanager
def _explained(what: str) -> Iterator[None]:
    import duckdb

    try:
        yield
    except duckdb.Error as error:
        raise RootbenchError(f"{what}: {_reason(error)}") from error


def _reason(error: Exception) -> str:
    """duckdb's message without the record that it quotes and its advice on reader options."""
    lines = re.split(r"\n\s*(?:Possible|LINE \d|file = )", str(error))[0].strip().splitlines()
    kept = lines[:1] + [line for line in lines[1:][-1:] if not line.startswith("Original Line")]
    text = ". ".join(line[:200] for line in kept).split("Error: ", 1)[-1]
    return "".join(character if character.isprintable() else " " for character in text)
