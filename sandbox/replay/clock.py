"""Time as the replay tells it: now is the snapshot's end."""

from __future__ import annotations

import os
import re
import time
from contextlib import suppress
from datetime import datetime, timezone
from typing import Any

from replay.messages import Object, Request

_TIME = re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(\.\d+)?(Z|[+-]\d\d:\d\d)")
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "y": 365 * 86400}
# Below so many of a unit, a duration is written in these units.
_PRECISION = (
    (2, "m", "s"),
    (10, "m", "ms"),
    (3, "h", "m"),
    (8, "h", "hm"),
    (2, "d", "h"),
    (8, "d", "dh"),
    (2, "y", "d"),
    (8, "y", "yd"),
)
_EVENT_TIMES = ("firstTimestamp", "lastTimestamp", "eventTime")
_DESCRIBED_AS_TERMINATING = ("Pod", "PersistentVolume", "PersistentVolumeClaim")


def parse(text: Any) -> float | None:
    """Seconds since 1970, or None for what is not an RFC 3339 time."""
    match = _TIME.fullmatch(text) if isinstance(text, str) else None
    if not match:
        return None
    try:
        whole = datetime.fromisoformat(match[1] + match[3].replace("Z", "+00:00"))
    except ValueError:
        return None
    return whole.timestamp() + float(match[2] or 0)


def rfc3339(moment: float) -> str:
    """With the six decimals that Kubernetes demands of a MicroTime."""
    return datetime.fromtimestamp(moment, timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def duration(seconds: float) -> str:
    """As Kubernetes writes one: 95s, 5m30s, 47m, 3h10m, 20h, 2d4h."""
    whole = max(int(seconds), 0)
    units = next((units for count, unit, units in _PRECISION if whole < count * _UNITS[unit]), "y")
    major, rest = divmod(whole, _UNITS[units[0]])
    minor = rest // _UNITS[units[-1]]
    return f"{major}{units[0]}" + (f"{minor}{units[-1]}" if minor else "")


def age(text: Any, now: float) -> str:
    moment = parse(text)
    return "<unknown>" if moment is None else duration(now - moment)


def as_of_now(items: list[Object], end: float, request: Request) -> list[Object]:
    """Move forward the times that kubectl will subtract from the wall clock, and no others."""
    kind = items[0]["kind"] if items else ""
    lag = time.time() - end
    if request.command == "kubectl describe":
        if kind == "Event" and "involvedObject" in request.query.get("fieldSelector", ""):
            return [_moved_event(item, lag) for item in items]
        if kind in _DESCRIBED_AS_TERMINATING:
            of_a_node = "spec.nodeName" in request.query.get("fieldSelector", "")
            aged = ("creationTimestamp",) if of_a_node else ("deletionTimestamp",)
            return [{**item, "metadata": _moved(item["metadata"], aged, lag)} for item in items]
    if request.command.startswith("kubectl top") and kind == "Pod":
        return [{**item, "metadata": _moved(item["metadata"], ("creationTimestamp",), lag)} for item in items]
    if request.command == "kubectl events" and kind == "Event" and not _prints_objects(request.client_port):
        return [_moved_event(item, lag) for item in items]
    return items


def _moved_event(event: Object, lag: float) -> Object:
    moved = _moved(event, _EVENT_TIMES, lag)
    if event.get("series"):
        moved["series"] = _moved(event["series"], ("lastObservedTime",), lag)
    return moved


def _moved(fields: Object, keys: tuple[str, ...], lag: float) -> Object:
    moments = {key: parse(fields.get(key)) for key in keys}
    return {**fields, **{key: rfc3339(moment + lag) for key, moment in moments.items() if moment is not None}}


def _prints_objects(port: int) -> bool:
    """Whether the `kubectl events` on that port has -o. Its request is the same either way."""
    with suppress(OSError):
        with open("/proc/net/tcp") as table:
            rows = [line.split() for line in table]
        sockets = {f"socket:[{row[9]}]" for row in rows if row[1].endswith(f":{port:04X}")}
        return any(_is_printing(pid, sockets) for pid in os.listdir("/proc") if pid.isdigit())
    return False


def _is_printing(pid: str, sockets: set[str]) -> bool:
    with suppress(OSError), open(f"/proc/{pid}/cmdline", "rb") as file:
        words = file.read().split(b"\0")
        if b"events" in words and any(re.match(rb"-A?o|--output|--template", word) for word in words):
            return any(_target(f"/proc/{pid}/fd/{fd}") in sockets for fd in os.listdir(f"/proc/{pid}/fd"))
    return False


def _target(link: str) -> str:
    with suppress(OSError):
        return os.readlink(link)
    return ""
