"""/var/log: the log table as one text file for each run of each container, in a folder for its service."""

import re
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from pathlib import Path

from rootbench.errors import RootbenchError
from rootbench.evidence.format import LOGS, parse_time
from rootbench.evidence.tables import Tables, attribute

MAX_FILES = 50_000

_RESTARTS = attribute("ResourceAttributes", "k8s.container.restart_count")
# A container's line stays as it was printed. A record from an SDK keeps its level and fields beside it.
_SELECT = f"""
    SELECT
        coalesce({attribute("ResourceAttributes", "k8s.namespace.name")}, '') AS namespace,
        coalesce({attribute("ResourceAttributes", "k8s.pod.name")}, '') AS pod,
        coalesce({attribute("ResourceAttributes", "k8s.container.name")}, '') AS container,
        try_cast({_RESTARTS} AS UINTEGER) AS restarts,
        coalesce(trim(ServiceName), '') AS service,
        coalesce(Timestamp::TIMESTAMP_NS, error('a record has no Timestamp')) AS time,
        CASE WHEN restarts IS NOT NULL THEN coalesce(Body, '')
            ELSE concat_ws(' ', SeverityText, rtrim(Body, chr(10)), nullif(LogAttributes, '{{}}'))
        END AS message
    FROM source
"""
_RECORDS = """
    SELECT namespace, pod, container, restarts, CASE WHEN pod = '' THEN service END AS source,
        service, strftime(time, '%Y-%m-%dT%H:%M:%S.%nZ'), message
    FROM logs ORDER BY namespace, pod, container, restarts, source, time, rowid
"""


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
    optional = ("ServiceName", "SeverityText", "ResourceAttributes", "LogAttributes")
    tables.load(folder / LOGS, "logs", _SELECT, ("Timestamp", "Body"), optional)
    files: dict[str, LogFile] = {}
    for (namespace, pod, container, restarts, _), group in groupby(tables.rows(_RECORDS), lambda r: r[:5]):
        records = iter(group)
        if len(files) == MAX_FILES:
            raise RootbenchError(f"{LOGS} holds the logs of more than {MAX_FILES:,} containers")
        *_, service, time, message = next(records)
        parts = [pod or service, container, "" if restarts is None else str(restarts)]
        stem = f"{_file_name(service or pod)}/{_file_name('_'.join(filter(None, parts)))}"
        path = f"{stem}.log" if f"{stem}.log".lower() not in files else f"{stem}~{len(files)}.log"
        (out / path).parent.mkdir(exist_ok=True)
        with (out / path).open("w", encoding="utf-8", newline="") as file:
            file.write(_lines(time, message))
            for record in records:
                time = record[6]
                file.write(_lines(time, record[7]))
        files[path.lower()] = LogFile(namespace, pod, container, restarts, path, parse_time(time))
    return list(files.values())


def _lines(time: str, message: str) -> str:
    return f"{time} " + message.removesuffix("\n").replace("\n", f"\n{time} ") + "\n"


def _file_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]|^[.-]", "_", name)[:200] or "unknown"
