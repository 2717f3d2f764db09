"""/var/log: the log table as one text file for each run of each container, in a folder for its service."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from rootbench.errors import RootbenchError
from rootbench.evidence.format import LOGS, parse_time
from rootbench.evidence.tables import Row, Tables, attribute

MAX_FILES = 50_000

_RESTARTS = attribute("ResourceAttributes", "k8s.container.restart_count")
# A container's line stays as it was printed. A record from an SDK keeps its level and fields beside it.
_SELECT = f"""
    SELECT
        coalesce({attribute("ResourceAttributes", "k8s.namespace.name")}, '') AS namespace,
        coalesce({attribute("ResourceAttributes", "k8s.pod.name")}, '') AS pod,
        coalesce({attribute("ResourceAttributes", "k8s.container.name")}, '') AS container,
        try_cast({_RESTARTS} AS UINTEGER) AS restarts,
        CASE WHEN pod = '' THEN coalesce(trim(ServiceName), '') END,
        coalesce(trim(ServiceName), ''),
        strftime(coalesce(Timestamp::TIMESTAMP_NS, error('a record has no Timestamp')), '%Y-%m-%dT%H:%M:%S.%nZ'),
        encode(CASE WHEN restarts IS NOT NULL THEN coalesce(Body, '')
            ELSE concat_ws(' ', SeverityText, rtrim(Body, chr(10)), nullif(LogAttributes, '{{}}'))
        END)
    FROM source
"""
_COLUMNS = "namespace, pod, container, restarts, source, service, time, message"
_ORDER = "namespace, pod, container, restarts NULLS LAST, source, time, rowid"


@dataclass(frozen=True)
class LogFile:
    namespace: str
    pod: str
    container: str
    restarts: int | None
    path: str
    """Relative to /var/log. Every line is a time of 30 characters, a space and the text."""
    last: datetime


def write_log_files(tables: Tables, folder: Path, out: Path) -> list[LogFile]:
    rows = _in_order(tables, folder / LOGS)
    files: dict[str, LogFile] = {}
    for (namespace, pod, container, restarts, _), group in groupby(rows, itemgetter(slice(5))):
        records = iter(group)
        if len(files) == MAX_FILES:
            raise RootbenchError(f"{LOGS} holds the logs of more than {MAX_FILES:,} containers")
        *_, service, time, message = next(records)
        parts = [pod or service, container, "" if restarts is None else str(restarts)]
        stem = f"{_file_name(service or pod)}/{_file_name('_'.join(filter(None, parts)))}"
        path = f"{stem}.log" if f"{stem}.log".lower() not in files else f"{stem}~{len(files)}.log"
        (out / path).parent.mkdir(exist_ok=True)
        with (out / path).open("wb") as file:
            file.write(_lines(time, message))
            for record in records:
                time = record[6]
                file.write(_lines(time, record[7]))
        files[path.lower()] = LogFile(namespace, pod, container, restarts, path, parse_time(time))
    return list(files.values())


def _in_order(tables: Tables, path: Path) -> Iterator[Row]:
    """SQLite sorts any amount on disk in a few megabytes, where duckdb takes hundreds."""

    def keep(rows: Iterable[Row]) -> None:
        scratch.executescript(f"DROP TABLE IF EXISTS logs; CREATE TABLE logs ({_COLUMNS})")
        scratch.executemany("INSERT INTO logs VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)

    optional = ("ServiceName", "SeverityText", "ResourceAttributes", "LogAttributes")
    try:
        with closing(sqlite3.connect("")) as scratch:
            tables.read(path, _SELECT, keep, ("Timestamp", "Body"), optional)
            yield from scratch.execute(f"SELECT * FROM logs ORDER BY {_ORDER}")
    except sqlite3.OperationalError as error:
        raise RootbenchError(f"cannot sort {LOGS} in the temporary folder: {error}") from error


def _lines(time: str, message: bytes) -> bytes:
    stamp = time.encode()
    return b"%b %b\n" % (stamp, message.removesuffix(b"\n").replace(b"\n", b"\n%b " % stamp))


def _file_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]|^[.-]", "_", name)[:200] or "unknown"
