"""Write the table of container logs."""

import io
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import IO

from rootbench.entity import Entity
from rootbench.evidence import format
from rootbench.evidence.capture.api import Api, Refused, workers
from rootbench.evidence.capture.listing import Listing, Object
from rootbench.evidence.capture.redaction import Redactor
from rootbench.evidence.capture.sources import Unavailable, Window
from rootbench.evidence.capture.tables import log_cells, nanoseconds_of, open_table, time_cells
from rootbench.evidence.objects import entity_of, inventory_of
from rootbench.wording import some

MAX_LINE_BYTES = 2**20
_PATIENCE_SECONDS = 20
_NAMES_A_SENTENCE = 10
_STAMPED = re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d) ")
_STATUSES = ("initContainerStatuses", "containerStatuses", "ephemeralContainerStatuses")


@dataclass(frozen=True)
class _Log:
    namespace: str
    pod: str
    container: str
    node: str
    workload: Entity
    restart_count: int
    previous: bool
    running: bool

    def __str__(self) -> str:
        return f"{self.namespace}/{self.pod}/{self.container}" + (" (previous)" if self.previous else "")

    def cells(self) -> dict[str, str]:
        resource = {
            "k8s.container.name": self.container,
            "k8s.container.restart_count": str(self.restart_count),
            "k8s.namespace.name": self.namespace,
            "k8s.node.name": self.node,
            "k8s.pod.name": self.pod,
        }
        if self.workload.kind != "Pod":
            resource[f"k8s.{self.workload.kind.lower()}.name"] = self.workload.name
        return log_cells(resource) | {"ServiceName": self.workload.name}


def write_logs(folder: Path, api: Api, listing: Listing, window: Window, redactor: Redactor) -> list[str]:
    """Returns what is absent."""
    logs = list(_logs_of(listing.objects))
    silent_nodes: set[str] = set()

    def fetch(log: _Log, part: Path) -> str | None:
        if log.node in silent_nodes:
            return f"node {log.node} did not answer"
        try:
            with open_table(part, format.LOG_COLUMNS, header=False) as table:
                lines = redactor.lines(_read(api, log, window))
                table.write(({**time_cells(time), "Body": line} for time, line in lines), log.cells())
        except Unavailable as error:
            if isinstance(error, Refused) and error.status == 403:
                return "no permission to get pods/log"
            # Waiting for each container of a dead node in turn could take longer than all the rest.
            if re.search("timed out|i/o timeout|connection refused|no route to host", str(error)):
                silent_nodes.add(log.node)
                return f"node {log.node} did not answer"
            return str(error)
        return None

    failed = defaultdict(list)
    with open_table(folder / format.LOGS, format.LOG_COLUMNS):
        pass
    with tempfile.TemporaryDirectory(dir=folder) as scratch, (folder / format.LOGS).open("ab") as whole:
        parts = [Path(scratch, str(number)) for number in range(len(logs))]
        with workers() as pool:
            for log, part, reason in zip(logs, parts, pool.map(fetch, logs, parts), strict=True):
                if reason:
                    failed[reason].append(str(log))
                if part.exists():
                    with part.open("rb") as rows:
                        shutil.copyfileobj(rows, whole)
                    part.unlink()
    return [f"Logs are absent or cut short ({why}): {some(names, _NAMES_A_SENTENCE)}." for why, names in failed.items()]


def _logs_of(objects: list[Object]) -> Iterator[_Log]:
    inventory = inventory_of(item for item in objects if "name" in item["metadata"])
    for pod in objects:
        if (pod["apiVersion"], pod["kind"]) != ("v1", "Pod"):
            continue
        namespace, name, node = pod["metadata"]["namespace"], pod["metadata"]["name"], pod["spec"].get("nodeName")
        workload = inventory.workload(entity_of(pod))
        for status in (status for field in _STATUSES for status in pod.get("status", {}).get(field, ())):
            state, count = status.get("state", {}), status.get("restartCount", 0)
            ran_before = "terminated" in status.get("lastState", {})
            place = (namespace, name, status["name"], node or "", workload)
            # While a container waits to restart, its previous log is its current one over again.
            if ran_before and count and "waiting" not in state:
                yield _Log(*place, count - 1, previous=True, running=False)
            if ran_before or "running" in state or "terminated" in state:
                yield _Log(*place, count, previous=False, running="running" in state)


def _read(api: Api, log: _Log, window: Window) -> Iterator[tuple[int, str]]:
    query = {"container": log.container, "timestamps": "true", "previous": str(log.previous).lower()}
    # Why a container ended is evidence however long ago it was, and the kubelet bounds that log's size.
    if log.running:
        query["sinceTime"] = window.start.strftime("%Y-%m-%dT%H:%M:%SZ")
    with api.stream(f"/api/v1/namespaces/{log.namespace}/pods/{log.pod}/log", query, _PATIENCE_SECONDS) as body:
        body.auto_close = False
        yield from stamped_lines(io.BufferedReader(body, 2**16))


def stamped_lines(stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    """The kubelet's lines, each with its time in nanoseconds."""
    time = None
    while raw := stream.readline(MAX_LINE_BYTES):
        line = raw.decode(errors="replace").removesuffix("\n")
        if len(raw) == MAX_LINE_BYTES and not raw.endswith(b"\n"):
            while (rest := stream.readline(MAX_LINE_BYTES)) and not rest.endswith(b"\n"):
                pass
            line += " [cut at 1 MiB]"
        if stamp := _STAMPED.match(line):
            time = _second(stamp[1] + stamp[3]) + int((stamp[2] or "").ljust(9, "0"))
            line = line[stamp.end() :]
        elif time is None:
            # The kubelet sends its own complaints with status 200, in place of the log.
            raise Unavailable(re.sub(r" for \w+://\w+", "", line[:200]))
        yield time, line


@lru_cache(maxsize=64)
def _second(text: str) -> int:
    return nanoseconds_of(datetime.fromisoformat(text))
