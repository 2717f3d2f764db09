"""SQL over a snapshot's tables, which can be too large for memory."""

import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from rootbench.errors import RootbenchError
from rootbench.evidence.tsv import literal, read_header, sources

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Row = tuple[Any, ...]
T = TypeVar("T")

_MOST_MEMORY = "2GB"
_SETTINGS = {
    "autoinstall_known_extensions": "false",
    "autoload_known_extensions": "false",
    "memory_limit": "80MB",  # Beyond it, joins go to disk.
    "allocator_flush_threshold": "1MB",
    "allocator_bulk_deallocation_flush_threshold": "1MB",
    # Each thread holds 2,048 records several times over, so more cores must not mean more threads.
    "threads": "2",
}


class Tables:
    def __init__(self, connection: "DuckDBPyConnection") -> None:
        self._connection = connection

    def read(
        self, path: Path, select: str, into: Callable[[Iterable[Row]], T], needs: Sequence[str], may: Sequence[str] = ()
    ) -> T:
        """What `into` makes of the rows of `select`, which pass in the file's order. It may have to start again.

        `select` reads the file as `source`, whose columns are text. The file must have those in `needs`; those in `may`
        are null where it lacks them. An absent or empty file has no rows.
        """
        return self._from_file(path, lambda source: f"{source} {select}", into, needs, may)

    def load(self, path: Path, table: str, select: str, needs: Sequence[str], may: Sequence[str] = ()) -> None:
        """Keep the rows as `table`."""
        self._from_file(path, lambda source: f"CREATE OR REPLACE TABLE {table} AS {source} {select}", list, needs, may)

    def records(self, path: Path) -> tuple[list[str], list[dict[str, str]]]:
        """A whole table's columns, and its rows in order."""
        columns = read_header(path).names
        rows: list[Row] = self.read(path, "SELECT coalesce(COLUMNS(*), '') FROM source", list, columns)
        return columns, [dict(zip(columns, row, strict=True)) for row in rows]

    @contextmanager
    def one_thread(self) -> Iterator[None]:
        """For long records that Python has to parse, where a second thread adds memory and no speed."""
        self._connection.execute("SET threads = 1")
        try:
            yield
        finally:
            self._connection.execute(f"SET threads = {_SETTINGS['threads']}")

    def rows(self, query: str) -> list[Row]:
        return self._first_that_works([query, query], list, "the tables cannot be read")

    def _from_file(
        self,
        path: Path,
        query: Callable[[str], str],
        into: Callable[[Iterable[Row]], T],
        needs: Sequence[str],
        may: Sequence[str],
    ) -> T:
        with closing(sources(path, needs, may)) as ways:
            return self._first_that_works(map(query, ways), into, f"{path.name} is not a readable table")

    def _first_that_works(self, queries: Iterable[str], into: Callable[[Iterable[Row]], T], what_failed: str) -> T:
        """The first runs in little memory, and the others in plenty."""
        import duckdb

        reason = ""
        for query in queries:
            try:
                return into(self._fetch(query))
            except duckdb.Error as error:
                reason = _reason(error)
                self._connection.execute(f"SET memory_limit = '{_MOST_MEMORY}'")
        raise RootbenchError(f"{what_failed}: {reason}")

    def _fetch(self, query: str) -> Iterator[Row]:
        with self._connection.cursor() as cursor:
            cursor.execute("SET streaming_buffer_size = '1MB'").execute(query)
            while batch := cursor.fetchmany(128):
                yield from batch


@contextmanager
def open_tables() -> Iterator[Tables]:
    import duckdb

    with (
        tempfile.TemporaryDirectory(prefix="rootbench-") as scratch,
        # In a file, a large table is compressed as it loads.
        duckdb.connect(Path(scratch, "tables.db"), config=dict(_SETTINGS)) as connection,
    ):
        connection.execute("SET enable_progress_bar = false; PRAGMA disable_checkpoint_on_shutdown")
        yield Tables(connection)


def attribute(column: str, key: str) -> str:
    """SQL for a short value, such as a name, in a cell that holds a Python dict's repr. Null if absent."""
    pattern = f"'{re.escape(key)}': '?([^',}}]*)"
    return f"nullif(regexp_extract({column}, {literal(pattern)}, 1), '')"


def _reason(error: Exception) -> str:
    """duckdb's message without the record that it quotes and its advice on reader options."""
    lines = re.split(r"\n\s*(?:Possible|LINE \d|file = )", str(error))[0].strip().splitlines()
    kept = lines[:1] + [line for line in lines[1:][-1:] if not line.startswith("Original Line")]
    text = ". ".join(line[:200] for line in kept).split("Error: ", 1)[-1]
    return "".join(character if character.isprintable() else " " for character in text)
