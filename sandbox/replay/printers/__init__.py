"""Tables, with the columns and cells that the API server of Kubernetes 1.34 gives each kind."""

from __future__ import annotations

import json
from typing import Any

from replay import clock, jsonpath
from replay.messages import Object, get
from replay.printers import cluster, network, pods, storage, workloads
from replay.printers.cells import Printer, created, printer
from replay.store import Resource

_BUILT_IN = {
    **cluster.PRINTERS,
    **network.PRINTERS,
    **pods.PRINTERS,
    **storage.PRINTERS,
    **workloads.PRINTERS,
}
_AGE = {"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"}
_NUMERIC: dict[str, tuple[type, ...]] = {"integer": (int, float), "number": (int, float), "boolean": (bool,)}


def built_in(resource: Resource) -> Printer | None:
    return _BUILT_IN.get(resource.qualified_name)


def custom(definition: Object | None) -> Printer:
    """The columns that a custom resource's definition asks for; without one, the API server's last resort."""
    if definition is None:
        return printer("Name, Created At", lambda item, now: [created(item)])
    columns = definition.get("additionalPrinterColumns") or [_AGE]
    headings = [{key: value for key, value in column.items() if key != "jsonPath"} for column in columns]
    return Printer(
        [{"name": "Name", "type": "string", "format": "name"}, *headings],
        lambda item, now: [
            item["metadata"]["name"],
            *(_custom_cell(column, item, now) for column in columns),
        ],
    )


def table(printer: Printer, items: list[Object], now: float, whole_objects: bool) -> Object:
    rows = [
        {"cells": _cells(printer, item, now), "object": item if whole_objects else _metadata(item)} for item in items
    ]
    return {
        "kind": "Table",
        "apiVersion": "meta.k8s.io/v1",
        "metadata": {"resourceVersion": "1"},
        "columnDefinitions": printer.columns,
        "rows": rows,
    }


def _cells(printer: Printer, item: Object, now: float) -> list[Any]:
    try:
        return printer.cells(item, now)
    except (AttributeError, LookupError, TypeError, ValueError):
        # One malformed object must not hide the others.
        name = item["metadata"]["name"]
        return [name if column["name"] == "Name" else "<unknown>" for column in printer.columns]


def _metadata(item: Object) -> Object:
    """All that kubectl reads of a row's object."""
    kept = {key: get(item["metadata"], key) for key in ("name", "namespace", "labels", "resourceVersion")}
    return {"kind": "PartialObjectMetadata", "apiVersion": "meta.k8s.io/v1", "metadata": kept}


def _custom_cell(column: Object, item: Object, now: float) -> Any:
    value = next(iter(jsonpath.find(column["jsonPath"], item)), None)
    if value is None:
        return None
    if column["type"] == "date":
        return "<invalid>" if clock.parse(value) is None else clock.age(value, now)
    if column["type"] == "string":
        return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), sort_keys=True)
    if type(value) not in _NUMERIC.get(column["type"], ()):
        return None
    return int(value) if column["type"] == "integer" else value
