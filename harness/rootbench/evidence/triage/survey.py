"""Gather the facts of one staged snapshot."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from rootbench.documents import read_json
from rootbench.entity import Entity
from rootbench.evidence import format
from rootbench.evidence.events import read_events
from rootbench.evidence.manifest import Manifest
from rootbench.evidence.objects import read_objects
from rootbench.evidence.page import FiringAlert, firing_alerts
from rootbench.evidence.staging import Staged
from rootbench.evidence.tables import open_tables
from rootbench.evidence.topology import read_edges
from rootbench.evidence.triage import recorded
from rootbench.evidence.triage.changes import History
from rootbench.evidence.triage.facts import Alert, Triage
from rootbench.evidence.triage.health import troubles
from rootbench.evidence.triage.log_errors import new_errors
from rootbench.evidence.triage.traffic import Spans
from rootbench.inventory import Inventory

# The labels that name an alert's subject, most telling first. `pod` is often only where the metric came from.
_SUBJECTS = {
    "deployment": "Deployment",
    "statefulset": "StatefulSet",
    "daemonset": "DaemonSet",
    "job_name": "Job",
    "persistentvolumeclaim": "PersistentVolumeClaim",
    "horizontalpodautoscaler": "HorizontalPodAutoscaler",
    "resourcequota": "ResourceQuota",
    "service_name": "Deployment",
    "pod": "Pod",
    "node": "Node",
    "namespace": "Namespace",
}


def survey(staged: Staged) -> Triage:
    folder, inventory = staged.snapshot, staged.inventory()
    links = sorted(set(_links(folder, inventory)))
    if staged.is_recorded:
        return recorded.survey(staged, inventory).model_copy(update={"links": links})
    with open_tables() as tables:
        history = History()
        objects = read_objects(tables, folder, history.see)
        events, spans = read_events(tables, folder).items, Spans(tables, folder)
        start, end = _window(folder, [*history.listings, *spans.window])
        alerts = [_alert(alert, start, inventory) for alert in firing_alerts(folder)]
        onset = min((alert.since for alert in alerts if alert.since and not alert.standing), default=None)
        # An alert lags its fault, so the calm that it is set against ends halfway there.
        turn = onset or (start + (end - start) / 2 if start and end else None)
        calm = start + (turn - start) / 2 if start and turn else None
        return Triage(
            start=start,
            end=max(filter(None, [end, onset]), default=None),
            onset=onset,
            alerts=alerts,
            changes=history.changes(objects, events, start),
            unhealthy=troubles(objects.current, events, inventory),
            shifts=spans.shifts(calm, turn, inventory) if calm and turn else [],
            log_errors=new_errors(staged.logs, calm),
            links=links,
        )


def _window(folder: Path, times: list[datetime]) -> tuple[datetime | None, datetime | None]:
    if (folder / format.MANIFEST).exists():
        manifest = read_json(folder / format.MANIFEST, Manifest)
        return manifest.start, manifest.end
    return min(times, default=None), max(times, default=None)


def _alert(alert: FiringAlert, start: datetime | None, inventory: Inventory) -> Alert:
    subject = None
    if label := next((label for label in _SUBJECTS if alert.labels.get(label)), None):
        namespace, name = alert.labels.get("namespace"), alert.labels[label]
        subject = inventory.workload(Entity.of(namespace, _SUBJECTS[label], name))
        subject = inventory.service(subject.namespace, name) if label == "service_name" else subject
    standing = bool(start and alert.since and alert.since < start)
    return Alert(name=alert.name, subject=subject, since=alert.since, standing=standing)


def _links(folder: Path, inventory: Inventory) -> Iterator[tuple[Entity, Entity, str]]:
    for edge in read_edges(folder):
        source, target = inventory.workload(edge.source), inventory.workload(edge.target)
        if source != target:
            yield source, target, edge.relation
