"""The Kubernetes objects in a snapshot: the last state of each, and which were there at the end."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from pydantic_core import from_json, to_json

from rootbench.entity import Entity
from rootbench.errors import RootbenchError
from rootbench.evidence.format import MANIFEST, OBJECTS
from rootbench.evidence.tables import Row, Tables
from rootbench.inventory import Inventory

Object = dict[str, Any]

# ITBench lists every five minutes, and the rows of one listing arrive over some seconds.
_LISTING_SPREAD = timedelta(minutes=2)
_NEVER_EMPTY = frozenset({"ConfigMap", "Deployment", "Namespace", "Node", "Pod", "Service"})
_BODIES = "SELECT Timestamp::TIMESTAMP, encode(coalesce(Body, '')) FROM source"


@dataclass(frozen=True)
class Objects:
    ever: list[Object]
    """The last state of each object in any listing."""
    current: list[Object]
    """Those that the last listing has."""
    listed: datetime | None


def read_objects(tables: Tables, folder: Path, see: Callable[[datetime, Object], None] | None = None) -> Objects:
    """`see` is shown every row, oldest first."""
    latest: dict[tuple[str, Entity], tuple[datetime, Object]] = {}
    for time, item in bodies(tables, folder / OBJECTS):
        latest[api_group(item), entity_of(item)] = time, item
        if see:
            see(time, item)
    newest: dict[str, datetime] = {}
    for time, item in latest.values():
        newest[item["kind"]] = max(time, newest.get(item["kind"], time))
    if not newest:
        return Objects([], [], None)
    listed = max(newest.values())
    spread = timedelta(0) if (folder / MANIFEST).exists() else _LISTING_SPREAD
    # A kind that the last listing lacks has been emptied, unless the recording stopped in mid-listing.
    if all(listed - time <= spread for kind, time in newest.items() if kind in _NEVER_EMPTY):
        newest = dict.fromkeys(newest, listed)
    current = [item for time, item in latest.values() if newest[item["kind"]] - time <= spread]
    return Objects([item for _, item in latest.values()], current, listed)


def bodies(tables: Tables, path: Path) -> Iterator[tuple[datetime, Object]]:
    """Each object in a table's Body column with the last time that it appears, oldest first."""
    with tables.one_thread():
        waiting = tables.read(path, _BODIES, _distinct, ("Timestamp", "Body"))
    while waiting:
        body, (time, number) = waiting.pop()
        try:
            item = from_json(body)  # Unlike json, it bounds nesting well short of Python's own limit.
        except ValueError as error:
            raise RootbenchError(f"{path.name}, record {number}: Body is not valid JSON: {error}") from error
        if text(item, "type") == "BOOKMARK" or text(item, "object", "kind") == "Status":
            continue  # The watch's own bookkeeping.
        if not text(item, "kind"):
            item = mapping(item, "object")
        if time == datetime.min or not (text(item, "kind") and text(item, "metadata", "name")):
            raise RootbenchError(f"{path.name}, record {number}: needs a Timestamp, a kind and a name")
        for write in entries(item, "metadata", "managedFields"):
            if "fieldsV1" in write:  # Parsed, these seldom-read trees would be most of a cluster's memory.
                write["fieldsV1"] = to_json(write["fieldsV1"])
        yield time.replace(tzinfo=UTC), item


def _distinct(rows: Iterable[Row]) -> list[tuple[bytes, tuple[datetime, int]]]:
    """Each body once, with its last time and record, newest first. Most objects are the same in every listing."""
    last: dict[bytes, tuple[datetime, int]] = {}
    for number, (time, body) in enumerate(rows, start=1):
        last[body] = max(time or datetime.min, last.get(body, (datetime.min,))[0]), number
    return sorted(last.items(), key=lambda entry: entry[1], reverse=True)


def fields_written(write: Object) -> Object:
    """The tree of an entry in managedFields, which `bodies` keeps as JSON."""
    return mapping(from_json(write.get("fieldsV1", b"{}")))


def inventory_of(objects: Iterable[Object], events: Iterable[Object] = ()) -> Inventory:
    owners: dict[Entity, Entity | None] = {}
    for event in events:
        for subject in (mapping(event, "involvedObject"), mapping(event, "related")):
            if text(subject, "kind") and text(subject, "name"):
                owners[Entity.of(text(subject, "namespace"), subject["kind"], subject["name"])] = None
    for item in objects:
        entity = entity_of(item)
        owners[entity] = next(iter(owners_of(item)), entity if entity.kind == "Pod" else None)
    return Inventory(owners)


def entity_of(item: Object) -> Entity:
    return Entity.of(text(item, "metadata", "namespace"), item["kind"], item["metadata"]["name"])


def owners_of(item: Object) -> list[Entity]:
    """The controller comes first."""
    references = sorted(entries(item, "metadata", "ownerReferences"), key=lambda r: not r.get("controller"))
    namespace = text(item, "metadata", "namespace")
    return [
        Entity.of(namespace, reference["kind"], reference["name"])
        for reference in references
        if text(reference, "kind") and text(reference, "name")
    ]


def api_group(item: Object) -> str:
    return text(item, "apiVersion").rpartition("/")[0]


# Nothing has checked these objects against a schema, so a field of the wrong type reads as an absent one.


def _field(value: Any, path: Iterable[str]) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text(item: Any, *path: str) -> str:
    return value if isinstance(value := _field(item, path), str) else ""


def mapping(item: Any, *path: str) -> Object:
    return value if isinstance(value := _field(item, path), dict) else {}


def entries(item: Any, *path: str) -> list[Object]:
    value = _field(item, path)
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []
