"""Pods. Their status column is a summary that no field holds."""

from __future__ import annotations

from typing import Any

from replay import clock
from replay.messages import Object, get
from replay.printers.cells import NONE, condition, holds, printer


def _pod(pod: Object, now: float) -> list[Any]:
    sidecars = {c["name"] for c in get(pod, "spec.initContainers", []) if c.get("restartPolicy") == "Always"}
    reason = get(pod, "status.reason") or get(pod, "status.phase", "")
    if condition(pod, "PodScheduled").get("reason") == "SchedulingGated":
        reason = "SchedulingGated"

    counted, obstacle = _initialisation(pod, sidecars)
    ready = sum(bool(s["name"] in sidecars and s.get("started") and s.get("ready")) for s in counted)
    reason = obstacle or reason
    if not obstacle or holds(pod, "Initialized"):
        statuses = get(pod, "status.containerStatuses", [])
        running = sum(bool(s.get("ready")) and get(s, "state.running") is not None for s in statuses)
        counted = [status for status in counted if status["name"] in sidecars] + statuses
        reason = _summary(pod, statuses, running) or reason
        ready += running

    if get(pod, "metadata.deletionTimestamp"):
        if get(pod, "status.reason") == "NodeLost":
            reason = "Unknown"
        elif get(pod, "status.phase") not in ("Succeeded", "Failed"):
            reason = "Terminating"

    gates = [holds(pod, gate["conditionType"]) for gate in get(pod, "spec.readinessGates", [])]
    return [
        f"{ready}/{len(get(pod, 'spec.containers', [])) + len(sidecars)}",
        reason,
        _restarts(counted, now),
        get(pod, "status.podIP") or NONE,
        get(pod, "spec.nodeName") or NONE,
        get(pod, "status.nominatedNodeName") or NONE,
        f"{sum(gates)}/{len(gates)}" if gates else NONE,
    ]


def _initialisation(pod: Object, sidecars: set[str]) -> tuple[list[Object], str]:
    """The init containers up to the first that holds the pod back, and why it does."""
    statuses = get(pod, "status.initContainerStatuses", [])
    for number, status in enumerate(statuses):
        if get(status, "state.terminated.exitCode") == 0 or (status["name"] in sidecars and status.get("started")):
            continue
        reason = _stopped(status)
        if reason in ("", "PodInitializing"):
            reason = f"{number}/{len(pod['spec']['initContainers'])}"
        return statuses[: number + 1], f"Init:{reason}"
    return statuses, ""


def _summary(pod: Object, statuses: list[Object], running: int) -> str:
    reason = next(filter(None, map(_stopped, statuses)), "")
    if reason != "Completed":
        return reason
    if running and holds(pod, "Ready"):
        return "Running"
    failures = (_stopped(status) for status in statuses if get(status, "state.terminated.exitCode"))
    return next(failures, "NotReady" if running else reason)


def _stopped(status: Object) -> str:
    """Why a container is not running."""
    ended = get(status, "state.terminated")
    if ended is None:
        return str(get(status, "state.waiting.reason", ""))
    code = f"Signal:{ended['signal']}" if ended.get("signal") else f"ExitCode:{ended.get('exitCode', 0)}"
    return str(ended.get("reason") or code)


def _restarts(statuses: list[Object], now: float) -> str:
    count = sum(status.get("restartCount", 0) for status in statuses)
    last = max((get(status, "lastState.terminated.finishedAt", "") for status in statuses), default="")
    return f"{count} ({clock.age(last, now)} ago)" if count and last else str(count)


PRINTERS = {
    "pods": printer("Name, Ready, Status, Restarts, Age, +IP, +Node, +Nominated Node, +Readiness Gates", _pod),
}
