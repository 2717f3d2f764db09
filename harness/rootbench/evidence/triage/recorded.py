"""Triage of a Cloud-OpsBench case, which has tables of text and no history."""

from collections.abc import Iterator

from rootbench.documents import read_json
from rootbench.entity import Entity
from rootbench.evidence.objects import entries, text
from rootbench.evidence.recorded import Recording
from rootbench.evidence.staging import Staged
from rootbench.evidence.triage.facts import Alert, Triage
from rootbench.evidence.triage.health import merged
from rootbench.evidence.triage.log_errors import new_errors
from rootbench.inventory import Inventory


def survey(staged: Staged, inventory: Inventory) -> Triage:
    recording = Recording(staged)
    complaints = ((inventory.workload(entity), what) for entity, what in _complaints(recording))
    return Triage(
        alerts=list(_alerts(staged, recording.namespace, inventory)),
        unhealthy=merged(complaints),
        log_errors=new_errors(staged.logs, None),
    )


def _alerts(staged: Staged, namespace: str, inventory: Inventory) -> Iterator[Alert]:
    path = staged.snapshot / "alerts.json"
    for alert in entries(read_json(path, object), "alerts") if path.exists() else ():
        name = text(alert, "entity_name") or text(alert, "name")
        node = Entity.of(None, "Node", name)
        subject = node if node in inventory else inventory.service(namespace, name)
        yield Alert(name=text(alert, "metric_category") or "Alert", subject=subject if name else None, since=None)


def _complaints(recording: Recording) -> Iterator[tuple[Entity, str]]:
    namespace = recording.namespace

    def rows(resource: str, width: int) -> list[list[str]]:
        lines = recording.output(f"kubectl get {resource} -n {namespace}").splitlines()[1:]
        return [cells[:width] for cells in map(str.split, lines) if len(cells) >= width]

    def falls_short(ready: str) -> bool:
        have, _, wanted = ready.partition("/")
        return have != wanted or wanted == "0"

    for name, ready, status, restarts in rows("pods", 4):
        if status != "Completed" and (falls_short(ready) or status != "Running" or restarts != "0"):
            yield (
                Entity.of(namespace, "Pod", name),
                f"a pod is {status}, {ready} ready, with {restarts} restarts",
            )
    for resource in ("deployments", "statefulsets"):
        for name, ready in rows(resource, 2):
            if falls_short(ready):
                yield Entity.of(namespace, resource, name), f"{ready} replicas ready"
    yield from ((Entity.of(None, "Node", name), status) for name, status in rows("nodes", 2) if status != "Ready")
    for name, addresses in rows("endpoints", 2):
        if ":" not in addresses:
            yield Entity.of(namespace, "Service", name), "no ready endpoints"
    for name, status in rows("persistentvolumeclaims", 2):
        if status != "Bound":
            yield Entity.of(namespace, "PersistentVolumeClaim", name), status
