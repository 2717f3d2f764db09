"""topology.json: which entities call, own, select, run on and use which."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field

from rootbench.documents import read_json, reading
from rootbench.entity import Entity
from rootbench.evidence.format import TOPOLOGY, TRACES
from rootbench.evidence.objects import (
    Object,
    entity_of,
    entries,
    inventory_of,
    mapping,
    owners_of,
    read_objects,
    text,
)
from rootbench.evidence.references import used_by
from rootbench.evidence.tables import Tables, attribute, open_tables
from rootbench.inventory import Inventory
from rootbench.spelling import Typed


class Edge(NamedTuple):
    source: Entity
    target: Entity
    relation: str
    """calls, owns, selects, runs-on or uses. A user's own topology may have others."""


class _StoredEdge(Typed, BaseModel):
    source: str = Field(alias="from")
    to: str
    relation: str


class _Stored(Typed, BaseModel):
    edges: list[_StoredEdge]


PEER = ", ".join(attribute("SpanAttributes", key) for key in ("server.address", "net.peer.name", "peer.service"))
_SPANS = f"""
    SELECT hash(TraceId, SpanId) AS id,
        CASE WHEN ParentSpanId IS NOT NULL THEN hash(TraceId, ParentSpanId) END AS parent,
        {attribute("ResourceAttributes", "k8s.namespace.name")} AS namespace,
        {attribute("ResourceAttributes", "k8s.deployment.name")} AS deployment,
        CASE WHEN deployment IS NULL THEN {attribute("ResourceAttributes", "k8s.pod.name")} END AS pod,
        ServiceName AS service, hash(namespace, deployment, pod, service) AS origin,
        CASE WHEN SpanKind IN ('Client', 'Producer') THEN coalesce({PEER}) END AS peer
    FROM source
"""
# A join holds one side in memory, so the names come in only once the pairs are few.
_CALLS = """
    WITH origins AS (SELECT DISTINCT origin, namespace, deployment, pod, service FROM spans),
        pairs AS (SELECT DISTINCT a.origin AS caller, b.origin AS callee FROM spans a JOIN spans b ON a.id = b.parent)
    SELECT a.* EXCLUDE origin, b.* EXCLUDE origin
    FROM pairs JOIN origins a ON a.origin = caller JOIN origins b ON b.origin = callee WHERE a.service <> b.service
"""
# A database, or a service that is down, leaves no span: only its caller names it.
_UNANSWERED = """
    SELECT DISTINCT namespace, deployment, pod, service, peer
    FROM spans a ANTI JOIN (SELECT parent FROM spans) b ON a.id = b.parent WHERE peer IS NOT NULL
"""


def write_topology(folder: Path) -> None:
    """Derive the topology from the objects and traces in the snapshot `folder`, and add it there."""
    with open_tables() as tables:
        objects = read_objects(tables, folder)
        derive_topology(tables, folder, objects.current, inventory_of(objects.ever))


def derive_topology(tables: Tables, folder: Path, objects: Sequence[Object], inventory: Inventory) -> None:
    write_edges(folder, [*_calls(tables, folder, inventory), *_selections(objects), *_references(objects, inventory)])


def write_edges(folder: Path, edges: Iterable[Edge]) -> None:
    lines = [
        json.dumps({"from": str(source), "to": str(target), "relation": relation})
        for source, target, relation in sorted(set(edges))
        if source != target
    ]
    # One edge a line, so that grep can answer questions about it.
    body = ",".join(f"\n  {line}" for line in lines)
    (folder / TOPOLOGY).write_text(f'{{"format": 1, "edges": [{body}\n]}}\n', encoding="utf-8")


def read_edges(folder: Path) -> list[Edge]:
    if not (path := folder / TOPOLOGY).exists():
        return []
    edges = read_json(path, _Stored).edges
    with reading(TOPOLOGY):
        return [Edge(Entity.parse(edge.source), Entity.parse(edge.to), edge.relation) for edge in edges]


def _calls(tables: Tables, folder: Path, inventory: Inventory) -> Iterator[Edge]:
    needs = ("TraceId", "SpanId", "ParentSpanId", "ServiceName")
    tables.load(folder / TRACES, "spans", _SPANS, needs, ("SpanKind", "ResourceAttributes", "SpanAttributes"))
    for row in tables.rows(_CALLS):
        if (caller := _emitter(inventory, *row[:4])) and (callee := _emitter(inventory, *row[4:])):
            yield Edge(caller, callee, "calls")
    for *origin, peer in tables.rows(_UNANSWERED):
        if caller := _emitter(inventory, *origin):
            name, namespace, *_ = [*str(peer).split(":")[0].split("."), caller.namespace]
            if (service := Entity.of(namespace, "Service", name)) in inventory:
                yield Edge(caller, service, "calls")


def _emitter(
    inventory: Inventory, namespace: str | None, deployment: str | None, pod: str | None, service: str | None
) -> Entity | None:
    """The workload that a span came from."""
    if namespace and deployment:
        return Entity.of(namespace, "Deployment", deployment)
    if namespace and pod:
        return inventory.workload(Entity.of(namespace, "Pod", pod))
    for kind in ("Deployment", "StatefulSet", "DaemonSet", "Service"):
        try:
            entity = inventory.resolve(f"{namespace or ''}/{kind}/{service}")
        except ValueError:
            continue
        if entity in inventory:
            return entity
    return None


def _selections(objects: Sequence[Object]) -> Iterator[Edge]:
    pods = defaultdict(list)
    for item in objects:
        if item["kind"] == "Pod":
            pods[entity_of(item).namespace].append((entity_of(item), mapping(item, "metadata", "labels")))
    for item in objects:
        if (selector := _pod_selector(item)) is not None:
            entity = entity_of(item)
            yield from (
                Edge(entity, pod, "selects") for pod, labels in pods[entity.namespace] if selects(selector, labels)
            )


def _pod_selector(item: Object) -> Object | None:
    spec = mapping(item, "spec")
    if item["kind"] == "Service" and mapping(spec, "selector"):
        return {"matchLabels": spec["selector"]}
    if item["kind"] == "PodDisruptionBudget" and "selector" in spec:
        return mapping(spec, "selector")
    return mapping(spec, "podSelector") if item["kind"] == "NetworkPolicy" else None


def selects(selector: Object, labels: Object) -> bool:
    for rule in entries(selector, "matchExpressions"):
        key, operator, values = text(rule, "key"), text(rule, "operator"), rule.get("values")
        found = key in labels and (not values or (isinstance(values, list) and labels[key] in values))
        if found != (operator in ("In", "Exists")):
            return False
    return all(labels.get(key) == value for key, value in mapping(selector, "matchLabels").items())


def _references(objects: Sequence[Object], inventory: Inventory) -> Iterator[Edge]:
    for item in objects:
        entity, spec = entity_of(item), mapping(item, "spec")
        yield from (Edge(owner, entity, "owns") for owner in owners_of(item))
        if item["kind"] == "Pod" and (node := text(spec, "nodeName")):
            yield Edge(entity, Entity.of(None, "Node", node), "runs-on")
        if text(target := mapping(spec, "scaleTargetRef"), "kind") and text(target, "name"):
            yield Edge(entity, Entity.of(entity.namespace, target["kind"], target["name"]), "selects")
        for kind, name in used_by(item):
            yield Edge(inventory.workload(entity), Entity.of(entity.namespace, kind, name), "uses")
