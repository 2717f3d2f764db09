"""Write the raw samples of each service, pod and node, asking for a few minutes of one at a time."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from rootbench.evidence import format
from rootbench.evidence.capture.prometheus import Matrix, Prometheus, Series, Unreachable, namespace_matcher
from rootbench.evidence.capture.redaction import Redactor
from rootbench.evidence.capture.sources import Sources, Unavailable, Window
from rootbench.evidence.capture.tables import open_table, timestamp

SLICE_SECONDS = 600

Kind = Literal["service", "pod", "node"]

_COLUMNS = {
    "service": format.SERVICE_METRIC_COLUMNS,
    "pod": format.POD_METRIC_COLUMNS,
    "node": format.NODE_METRIC_COLUMNS,
}
# A series goes to the first of these labels that it has. By default, a kubelet's instance is its node.
_LABELS: dict[str, Kind] = {"service_name": "service", "pod": "pod", "node": "node", "instance": "node"}


@dataclass(frozen=True)
class _Subject:
    kind: Kind
    name: str
    selector: str


def write_metrics(
    folder: Path,
    prometheus: Prometheus,
    sources: Sources,
    window: Window,
    nodes: Sequence[str],
    redactor: Redactor,
) -> list[str]:
    """Returns what is absent."""
    absent: dict[str, None] = {}
    types = _types(prometheus)
    try:
        for subject in _subjects(prometheus, sources, window, nodes):
            name = redactor.data(subject.name)
            path = folder / format.metrics_file(subject.kind, file_name(name))
            try:
                for series in _slices(prometheus, subject.selector, window):
                    if series.histograms:
                        absent["Native histograms are absent: the tables have no form for them."] = None
                    if series.values:
                        _append(path, subject.kind, name, series, types, redactor)
            except Unreachable:
                raise
            except Unavailable as error:
                absent[f"Metrics of {subject.kind} {name} are absent or cut short ({error})."] = None
    except Unavailable as error:
        absent[f"Metrics are absent or cut short ({error})."] = None
    if not absent and not (folder / format.METRICS).exists():
        return ["Metrics are absent: Prometheus has no series of a service, pod or node in the window."]
    return list(absent)


def file_name(label: str) -> str:
    """A label's value may be any text. One that had to change gets a hash, so that two never share a file."""
    safe = re.sub(r"[^a-z0-9._-]", "_", label.lower())[:160]
    return safe if safe == label else f"{safe}-{hashlib.sha256(label.encode()).hexdigest()[:8]}"


def _types(prometheus: Prometheus) -> dict[str, str]:
    with suppress(Unavailable):
        metadata = prometheus.get("metadata", dict[str, list[dict[str, Any]]])
        return {name: str(entries[0].get("type", "")) for name, entries in metadata.items() if entries}
    return {}


def _subjects(prometheus: Prometheus, sources: Sources, window: Window, nodes: Sequence[str]) -> Iterator[_Subject]:
    others = ',__name__!~"ALERTS|ALERTS_FOR_STATE"' + namespace_matcher(sources)
    span = {"start": window.start.timestamp(), "end": window.end.timestamp()}
    for label, kind in _LABELS.items():
        query: dict[str, str | float] = {"match[]": f'{{{label}!=""{others}}}', **span}
        for name in nodes if label == "instance" else prometheus.get(f"label/{label}/values", list[str], query):
            yield _Subject(kind, name, f"{{{label}={json.dumps(name, ensure_ascii=False)}{others}}}")
        others += f',{label}=""'


def _slices(prometheus: Prometheus, selector: str, window: Window) -> Iterator[Series]:
    first, last = (round(moment.timestamp() * 1000) for moment in (window.start, window.end))
    for start in range(first, last, SLICE_SECONDS * 1000):
        end = min(start + SLICE_SECONDS * 1000, last)
        query: dict[str, str | float] = {"query": f"{selector}[{end - start}ms]", "time": end / 1000}
        for series in prometheus.get("query", Matrix, query).result:
            # Before version 3, Prometheus includes the start of a range, which the slice before has covered.
            series.values = [sample for sample in series.values if round(sample[0] * 1000) > start]
            yield series


def _append(path: Path, kind: Kind, name: str, series: Series, types: dict[str, str], redactor: Redactor) -> None:
    tags = redactor.data(dict(sorted(series.metric.items())))
    metric = tags.pop("__name__", "")
    shared = {
        "metric_name": metric,
        f"{kind}_name": name,
        "namespace": tags.get("namespace", ""),
        "tags": repr(tags),
        "bucket_le": tags.get("le", ""),
        "metric_type": types.get(metric) or types.get(re.sub(r"_(bucket|sum|count|total)$", "", metric), ""),
        "status_code": tags.get("status_code", ""),
    }
    rows = ({"timestamp": timestamp(round(at * 1000) * 10**6)[:-6], "value": value} for at, value in series.values)
    with open_table(path, _COLUMNS[kind]) as table:
        table.write(rows, shared)
