"""What `kubectl top` shows: metrics.k8s.io objects, worked out from cAdvisor's series."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from rootbench.evidence.format import METRICS, metrics_file
from rootbench.evidence.objects import Object, entries, mapping, text
from rootbench.evidence.tables import Row, Tables, attribute

METRICS_API = "metrics.k8s.io/v1beta1"
_CPU = "container_cpu_usage_seconds_total"
_MEMORY = "container_memory_working_set_bytes"
_WINDOW_SECONDS = 30

_SAMPLES = f"""
    SELECT * EXCLUDE cgroup FROM (
        SELECT namespace, {attribute("tags", "container")} AS container, metric_name, hash(tags),
            timestamp::TIMESTAMP AS time, try_cast(value AS DOUBLE) AS amount, {attribute("tags", "id")} AS cgroup
        FROM source WHERE metric_name IN ('{_CPU}', '{_MEMORY}')
    ) WHERE isfinite(amount) AND time IS NOT NULL AND
"""
_CONDITIONS = {
    "pod": "coalesce(container, '') <> 'POD'",
    "node": "container IS NULL AND coalesce(cgroup, '/') = '/'",
}


@dataclass(frozen=True)
class _Usage:
    time: datetime
    cores: float
    memory: float

    def to_json(self) -> Object:
        return {"cpu": f"{round(max(self.cores, 0) * 1e9)}n", "memory": f"{round(self.memory / 1024)}Ki"}


def usage_objects(tables: Tables, folder: Path, objects: Iterable[Object]) -> list[Object]:
    """PodMetrics and NodeMetrics, for each running pod and each node that has both series."""
    files = {f"{METRICS}/{path.name}" for path in folder.glob(f"{METRICS}/*")}
    found = []
    for item in objects:
        subject: Literal["pod", "node"] = "pod" if item["kind"] == "Pod" else "node"
        live = item["kind"] == "Node" or (item["kind"], text(item, "status", "phase")) == ("Pod", "Running")
        if live and (name := metrics_file(subject, item["metadata"]["name"])) in files:
            usages = _usages(tables, folder / name, subject, text(item, "metadata", "namespace"))
            if usages := _without_stopped(item, usages):
                found.append(_metrics_object(item, usages))
    return found


def _usages(tables: Tables, path: Path, subject: str, namespace: str) -> dict[str, _Usage]:
    columns = ("metric_name", "timestamp", "value"), ("namespace", "tags")
    series: dict[str, dict[str, tuple[datetime, float]]] = defaultdict(dict)
    # A restarted container is a new series, so the one with the newest sample comes last, and wins.
    for (home, container, metric, _), samples in tables.read(path, _SAMPLES + _CONDITIONS[subject], _latest, *columns):
        (start, first), (end, last) = samples[0], samples[-1]
        if (not namespace or home in (None, namespace)) and (metric == _MEMORY or start < end):
            amount = last if metric == _MEMORY else (last - first) / (end - start).total_seconds()
            series[container or ""][metric] = end, amount
    usages = {
        container: _Usage(*latest[_CPU], latest[_MEMORY][1])
        for container, latest in sorted(series.items())
        if len(latest) == 2
    }
    # The series without a container is the whole pod, which would count twice.
    return {name: usage for name, usage in usages.items() if name} or usages


def _latest(rows: Iterable[Row]) -> list[tuple[Row, list[tuple[datetime, float]]]]:
    """Each series with its samples of the last window, or its last two where they lie further apart."""
    series: dict[Row, dict[datetime, float]] = defaultdict(dict)
    for row in rows:
        series[row[:-2]].setdefault(*row[-2:])
    latest = []
    for identity, amounts in series.items():
        samples = sorted(amounts.items())
        window = [sample for sample in samples if (samples[-1][0] - sample[0]).total_seconds() <= _WINDOW_SECONDS]
        latest.append((identity, max(window, samples[-2:], key=len)))
    return sorted(latest, key=lambda entry: (entry[1][-1][0], entry[1][0][0], entry[0][-1]))


def _without_stopped(item: Object, usages: dict[str, _Usage]) -> dict[str, _Usage]:
    statuses = entries(item, "status", "containerStatuses") + entries(item, "status", "initContainerStatuses")
    stopped = {text(status, "name") for status in statuses if "running" not in mapping(status, "state")}
    if statuses and len(stopped) == len(statuses):
        return {}
    return {name: usage for name, usage in usages.items() if name not in stopped}


def _metrics_object(item: Object, usages: dict[str, _Usage]) -> Object:
    common = {
        "apiVersion": METRICS_API,
        "kind": f"{item['kind']}Metrics",
        "metadata": {key: item["metadata"][key] for key in ("name", "namespace", "labels") if key in item["metadata"]},
        "timestamp": f"{max(usage.time for usage in usages.values()):%Y-%m-%dT%H:%M:%SZ}",
        "window": f"{_WINDOW_SECONDS}s",
    }
    if item["kind"] == "Node":
        return common | {"usage": usages[""].to_json()}
    return common | {"containers": [{"name": name, "usage": usage.to_json()} for name, usage in usages.items()]}
