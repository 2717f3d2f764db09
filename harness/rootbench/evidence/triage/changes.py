"""What changed and when: from the differences between listings, from field managers and from events."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from rootbench.entity import Entity
from rootbench.evidence.format import parse_time
from rootbench.evidence.objects import Object, Objects, entity_of, entries, fields_written, mapping, owners_of, text
from rootbench.evidence.triage.facts import Change

_LOOK_BACK = timedelta(days=1)
_MOST_FIELDS = 3
_MOST_DEPTH = 16
_BOOKKEEPING = {"Endpoints", "EndpointSlice", "Lease", "CSINode", "IPAddress", "CertificateSigningRequest"}
_SYSTEM_MANAGERS = {"kube-controller-manager", "kube-apiserver", "kube-scheduler", "kubelet", "k3s"}


class History:
    """Follows each object through the listings. What a controller owns only follows its owner, and is left out."""

    def __init__(self) -> None:
        self.listings: list[datetime] = []
        self._last: dict[Entity, tuple[datetime, Object]] = {}
        self._differences: dict[Entity, tuple[datetime, datetime, list[str]]] = {}

    def see(self, time: datetime, item: Object) -> None:
        self.listings[1:] = [time]
        if item["kind"] in _BOOKKEEPING or owners_of(item):
            return
        intent = {name: value for name, value in item.items() if name not in ("metadata", "status")}
        intent["labels"] = mapping(item, "metadata", "labels")
        entity = entity_of(item)
        if (last := self._last.get(entity)) and last[1] != intent:
            self._differences[entity] = last[0], time, list(_differences(last[1], intent, ()))
        self._last[entity] = time, intent

    def changes(self, objects: Objects, events: Sequence[Object], start: datetime | None) -> list[Change]:
        current = {entity_of(item): item for item in objects.current}
        found = [self._change(entity, current[entity], start) for entity in self._last if entity in current]
        gone = ((entity, seen) for entity, (seen, _) in self._last.items() if entity not in current)
        found += [Change(entity=entity, time=seen, what="deleted after this time") for entity, seen in gone]
        found += _only_in_events(events, {item["kind"] for item in objects.ever})
        return sorted(filter(None, found), key=lambda change: (change.time, change.entity))

    def _change(self, entity: Entity, item: Object, start: datetime | None) -> Change | None:
        created = _time(text(item, "metadata", "creationTimestamp"))
        writes = [
            (time, entry)
            for entry in entries(item, "metadata", "managedFields")
            if text(entry, "subresource") != "status" and text(entry, "manager") not in _SYSTEM_MANAGERS
            if (time := _time(text(entry, "time")))
        ]
        time, write = max(writes, key=lambda pair: pair[0], default=(created, {}))
        by = f" by {write['manager']}" if text(write, "manager") else ""
        if entity in self._differences:
            earlier, later, fields = self._differences[entity]
            # Taking a field away leaves no trace among the managers.
            if time is None or time < earlier.replace(microsecond=0):
                time, by = later, " at some time before this"
            return Change(entity=entity, time=time, what=f"changed{by}: {_some(fields)}")
        if time is None or start is None:
            return None
        if created and time - created <= timedelta(seconds=1):
            return Change(entity=entity, time=time, what=f"created{by}") if time >= start else None
        fields = list(_managed(fields_written(write), ()))
        wrote = f", which holds {_some(fields)}" if 0 < len(fields) <= 2 * _MOST_FIELDS else ""
        return Change(entity=entity, time=time, what=f"changed{by}{wrote}") if time >= start - _LOOK_BACK else None


def _only_in_events(events: Sequence[Object], listed_kinds: set[str]) -> Iterator[Change]:
    """ITBench lists no chaos objects, so their first event is all that dates them."""
    first: dict[Entity, Change] = {}
    for event in events:
        subject = mapping(event, "involvedObject")
        kind, time = text(subject, "kind"), event_time(event, "firstTimestamp")
        built_in = "." not in text(subject, "apiVersion").partition("/")[0]
        if time and text(subject, "name") and kind not in listed_kinds and not built_in:
            entity = Entity.of(text(subject, "namespace"), kind, subject["name"])
            if entity not in first or time < first[entity].time:
                first[entity] = Change(entity=entity, time=time, what=f"first event: {text(event, 'reason')}")
    yield from first.values()


def event_time(event: Object, field: str) -> datetime | None:
    return _time(text(event, field) or text(event, "eventTime") or text(event, "metadata", "creationTimestamp"))


def _time(value: str) -> datetime | None:
    with suppress(ValueError):
        return parse_time(value)
    return None


def _differences(old: object, new: object, path: tuple[str, ...]) -> Iterator[str]:
    if old == new:
        return
    if isinstance(old, list) and isinstance(new, list):
        old, new = ({text(item, "name") or str(n): item for n, item in enumerate(items)} for items in (old, new))
    if isinstance(old, dict) and isinstance(new, dict) and len(path) < _MOST_DEPTH:
        for name in sorted(old.keys() | new.keys()):
            yield from _differences(old.get(name), new.get(name), (*path, name))
        return
    if isinstance(old, str) and isinstance(new, str) and "\n" in old + new:
        pairs = zip([*old.splitlines(), ""], [*new.splitlines(), ""], strict=False)
        old, new = next(((a.strip(), b.strip()) for a, b in pairs if a != b), (old, new))
    yield f"{'.'.join(path[-3:])} {_brief(old)} -> {_brief(new)}"


def _managed(fields: Object, path: tuple[str, ...]) -> Iterator[str]:
    inner = {name: value for name, value in fields.items() if name != "." and isinstance(value, dict)}
    if path and (not inner or len(path) >= _MOST_DEPTH):
        yield ".".join(path[-2:])
        return
    for name, value in inner.items():
        yield from _managed(value, (*path, name[2:]) if name.startswith("f:") else path)


def _brief(value: object) -> str:
    words = "unset" if value is None else value if isinstance(value, str) else json.dumps(value)
    return words if len(words) <= 44 else f"{words[:20]}…{words[-23:]}"


def _some(fields: list[str]) -> str:
    more = f"; {len(fields) - _MOST_FIELDS} more" if len(fields) > _MOST_FIELDS else ""
    return "; ".join(fields[:_MOST_FIELDS]) + more
