"""The objects that were unhealthy at the end, each workload once."""

from collections.abc import Iterable, Iterator, Sequence

from rootbench.entity import Entity
from rootbench.evidence.objects import Object, entity_of, entries, mapping, text
from rootbench.evidence.triage.changes import event_time
from rootbench.evidence.triage.facts import Trouble
from rootbench.inventory import Inventory


def troubles(objects: Sequence[Object], events: Sequence[Object], inventory: Inventory) -> list[Trouble]:
    found = [(_owner(entity_of(item), inventory), what) for item in objects for what in _complaints(item)]
    unhealthy, warnings = {entity for entity, _ in found}, {}
    dated = ((time, event) for event in events if (time := event_time(event, "lastTimestamp")))
    for _, event in sorted(dated, key=lambda pair: pair[0]):
        if text(event, "type") == "Warning":
            subject = [text(event, "involvedObject", part) for part in ("namespace", "kind", "name")]
            warnings[_owner(Entity.of(*subject), inventory)] = f"last warning: {text(event, 'message')}"
    return merged([*found, *(pair for pair in warnings.items() if pair[0] in unhealthy)])


def merged(complaints: Iterable[tuple[Entity, str]]) -> list[Trouble]:
    by_entity: dict[Entity, dict[str, None]] = {}
    for entity, what in complaints:
        by_entity.setdefault(entity, {})[what] = None
    return [Trouble(entity=entity, what="; ".join(said)) for entity, said in sorted(by_entity.items())]


def _owner(entity: Entity, inventory: Inventory) -> Entity:
    return (
        Entity(entity.namespace, "Service", entity.name) if entity.kind == "Endpoints" else inventory.workload(entity)
    )


def _complaints(item: Object) -> Iterator[str]:
    spec, status = mapping(item, "spec"), mapping(item, "status")
    conditions = {text(entry, "type"): text(entry, "status") for entry in entries(status, "conditions")}
    match item["kind"]:
        case "Pod" if status.get("phase") != "Succeeded" and not text(item, "metadata", "deletionTimestamp"):
            yield from _of_pod(status, conditions)
        case "Deployment" | "StatefulSet":
            wanted, ready = spec.get("replicas", 1), status.get("readyReplicas", 0)
            if wanted == 0 or (isinstance(wanted, int) and isinstance(ready, int) and ready < wanted):
                yield f"{ready} of {wanted} replicas ready"
            if conditions.get("ReplicaFailure") == "True":
                yield "cannot create pods"
        case "Node":
            yield from ["not ready"] * (conditions.get("Ready", "True") != "True")
            yield from ["cordoned"] * bool(spec.get("unschedulable"))
            yield from (name for name, state in conditions.items() if name.endswith("Pressure") and state == "True")
        case "Endpoints" if not any(subset.get("addresses") for subset in entries(item, "subsets")):
            yield "no ready endpoints"
        case "PersistentVolumeClaim" if status.get("phase", "Bound") != "Bound":
            yield text(status, "phase")
        case "Job" if conditions.get("Failed") == "True":
            yield "failed"


def _of_pod(status: Object, conditions: dict[str, str]) -> Iterator[str]:
    if conditions.get("Ready") != "True":
        yield f"a pod is {text(status, 'phase') or 'there'} and not ready"
    for container in entries(status, "initContainerStatuses") + entries(status, "containerStatuses"):
        if reason := text(container, "state", "waiting", "reason"):
            yield reason
        if restarts := container.get("restartCount"):
            yield f"{restarts} restarts ({text(container, 'lastState', 'terminated', 'reason') or 'reason unknown'})"
