"""Controllers of pods, and what scales and protects them."""

from __future__ import annotations

from typing import Any

from replay import clock
from replay.messages import Object, get
from replay.printers.cells import NONE, UNSET, holds, joined, labels, printer, selector

_TEMPLATE = "+Containers, +Images, +Selector"
_UNKNOWN = "<unknown>"


def _containers(spec: Object) -> list[str]:
    containers = get(spec, "template.spec.containers", [])
    return [joined((container.get(key, "") for container in containers), "") for key in ("name", "image")]


def _template(spec: Object) -> list[str]:
    return [*_containers(spec), selector(spec.get("selector"))]


def _counts(item: Object, *names: str) -> list[int]:
    return [get(item, f"status.{name}", 0) for name in names]


def _ready(item: Object) -> str:
    return f"{get(item, 'status.readyReplicas', 0)}/{get(item, 'spec.replicas', 0)}"


def _deployment(item: Object, now: float) -> list[Any]:
    return [_ready(item), *_counts(item, "updatedReplicas", "availableReplicas"), *_template(item["spec"])]


def _replica_set(item: Object, now: float) -> list[Any]:
    return [
        get(item, "spec.replicas", 0),
        *_counts(item, "replicas", "readyReplicas"),
        *_template(item["spec"]),
    ]


def _replication_controller(item: Object, now: float) -> list[Any]:
    return [*_replica_set(item, now)[:-1], labels(get(item, "spec.selector"))]


def _daemon_set(item: Object, now: float) -> list[Any]:
    scheduled = _counts(item, "desiredNumberScheduled", "currentNumberScheduled")
    healthy = _counts(item, "numberReady", "updatedNumberScheduled", "numberAvailable")
    return [
        *scheduled,
        *healthy,
        labels(get(item, "spec.template.spec.nodeSelector")),
        *_template(item["spec"]),
    ]


def _job(item: Object, now: float) -> list[Any]:
    states = [state for state in ("Complete", "Failed") if holds(item, state)]
    states += ["Terminating"] if get(item, "metadata.deletionTimestamp") else []
    states += [state for state in ("Suspended", "FailureTarget", "SuccessCriteriaMet") if holds(item, state)]
    parallelism = get(item, "spec.parallelism", 0)
    wanted = get(item, "spec.completions", f"1 of {parallelism}" if parallelism > 1 else 1)
    start, finish = get(item, "status.startTime"), clock.parse(get(item, "status.completionTime"))
    return [
        states[0] if states else "Running",
        f"{get(item, 'status.succeeded', 0)}/{wanted}",
        clock.age(start, finish or now) if start else "",
        *_template(item["spec"]),
    ]


def _cron_job(item: Object, now: float) -> list[Any]:
    last = get(item, "status.lastScheduleTime")
    return [
        item["spec"]["schedule"],
        get(item, "spec.timeZone", NONE),
        str(get(item, "spec.suspend", UNSET)),
        len(get(item, "status.active", [])),
        clock.age(last, now) if last else NONE,
        *_template(item["spec"]["jobTemplate"]["spec"]),
    ]


def _revision(item: Object, now: float) -> list[Any]:
    owner = next((o for o in get(item, "metadata.ownerReferences", []) if o.get("controller")), None)
    if owner is None:
        return [NONE, item["revision"]]
    group = owner["apiVersion"].rpartition("/")[0]
    return [f"{owner['kind'].lower()}{'.' if group else ''}{group}/{owner['name']}", item["revision"]]


def _autoscaler(item: Object, now: float) -> list[Any]:
    metrics = get(item, "spec.metrics", [])
    statuses = get(item, "status.currentMetrics", []) + [{}] * len(metrics)
    targets = [_target(metric, status) for metric, status in zip(metrics, statuses)]
    more = f" + {len(targets) - 2} more..." if len(targets) > 2 else ""
    return [
        f"{get(item, 'spec.scaleTargetRef.kind')}/{get(item, 'spec.scaleTargetRef.name')}",
        (", ".join(targets[:2]) or NONE) + more,
        str(get(item, "spec.minReplicas", UNSET)),
        item["spec"]["maxReplicas"],
        get(item, "status.currentReplicas", 0),
    ]


def _target(metric: Object, status: Object) -> str:
    source = metric["type"][0].lower() + metric["type"][1:]
    target, current = metric[source]["target"], get(status, f"{source}.current", {})
    measure = "averageValue" if "averageValue" in target else "value"
    values = f"{current.get(measure, _UNKNOWN)}/{target.get(measure)}"
    if source not in ("resource", "containerResource"):
        return values + (" (avg)" if measure == "averageValue" and source != "pods" else "")
    if measure != "averageValue":
        used, wanted = current.get("averageUtilization"), target.get("averageUtilization")
        values = f"{_UNKNOWN if used is None else f'{used}%'}/{'<auto>' if wanted is None else f'{wanted}%'}"
    return f"{metric[source]['name']}: {values}"


def _budget(item: Object, now: float) -> list[Any]:
    bounds = [str(get(item, f"spec.{bound}", "N/A")) for bound in ("minAvailable", "maxUnavailable")]
    return [*bounds, get(item, "status.disruptionsAllowed", 0)]


PRINTERS = {
    "deployments.apps": printer(f"Name, Ready, Up-to-date, Available, Age, {_TEMPLATE}", _deployment),
    "replicasets.apps": printer(f"Name, Desired, Current, Ready, Age, {_TEMPLATE}", _replica_set),
    "replicationcontrollers": printer(f"Name, Desired, Current, Ready, Age, {_TEMPLATE}", _replication_controller),
    "statefulsets.apps": printer(
        "Name, Ready, Age, +Containers, +Images", lambda item, now: [_ready(item), *_containers(item["spec"])]
    ),
    "daemonsets.apps": printer(
        f"Name, Desired, Current, Ready, Up-to-date, Available, Node Selector, Age, {_TEMPLATE}", _daemon_set
    ),
    "controllerrevisions.apps": printer("Name, Controller, Revision, Age", _revision),
    "podtemplates": printer(
        "Name, Containers, Images, Pod Labels",
        lambda item, now: [*_containers(item), labels(get(item, "template.metadata.labels"))],
    ),
    "jobs.batch": printer(f"Name, Status, Completions, Duration, Age, {_TEMPLATE}", _job),
    "cronjobs.batch": printer(f"Name, Schedule, Timezone, Suspend, Active, Last Schedule, Age, {_TEMPLATE}", _cron_job),
    "horizontalpodautoscalers.autoscaling": printer(
        "Name, Reference, Targets, MinPods, MaxPods, Replicas, Age", _autoscaler
    ),
    "poddisruptionbudgets.policy": printer("Name, Min Available, Max Unavailable, Allowed Disruptions, Age", _budget),
}
