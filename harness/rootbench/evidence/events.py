"""Kubernetes events, each once. ITBench records an event at every update, under both of its APIs."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from rootbench.evidence.format import EVENTS
from rootbench.evidence.objects import Object, api_group, bodies, text
from rootbench.evidence.tables import Tables

EVENTS_API = "events.k8s.io/v1"

# What the core API calls a field, and what events.k8s.io calls it.
_RENAMED = {
    "count": "deprecatedCount",
    "firstTimestamp": "deprecatedFirstTimestamp",
    "lastTimestamp": "deprecatedLastTimestamp",
    "source": "deprecatedSource",
    "involvedObject": "regarding",
    "message": "note",
    "reportingComponent": "reportingController",
}


@dataclass(frozen=True)
class Events:
    items: list[Object]
    """In the core API's form."""
    last_arrival: datetime | None


def read_events(tables: Tables, folder: Path) -> Events:
    core_names = {new: core for core, new in _RENAMED.items()}
    latest: dict[tuple[str, str], Object] = {}
    arrival = None
    for time, item in bodies(tables, folder / EVENTS):
        event = _renamed(item, core_names, "v1") if api_group(item) else item
        latest[text(event, "metadata", "namespace"), event["metadata"]["name"]] = event
        arrival = time
    return Events(list(latest.values()), arrival)


def in_events_api(event: Object) -> Object:
    return _renamed(event, _RENAMED, EVENTS_API)


def _renamed(event: Object, names: dict[str, str], api_version: str) -> Object:
    return {names.get(key, key): value for key, value in event.items()} | {"apiVersion": api_version}
