"""The objects that a snapshot holds or names, and which of them make up one workload."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from rootbench.entity import Entity, canonical_kind, is_cluster_scoped, same_kind, split_name

_CONTROLLERS = ("Deployment", "StatefulSet", "DaemonSet", "CronJob", "Job")
WORKLOAD_KINDS = frozenset({"Pod", "ReplicaSet", *_CONTROLLERS})

# Kubernetes draws generated names from digits and consonants, which tells them from words like "proxy".
_GENERATED = r"(?:(?=[a-z]*\d)[a-z0-9]{5,10}|[b-df-hj-np-tv-z]{5,10})"
_REPLICA = re.compile(rf"-{_GENERATED}-[a-z0-9]{{5}}$")
_SUFFIXES = {
    "Pod": re.compile(rf"{_REPLICA.pattern}|-(?:{_GENERATED}|\d+)$"),
    "ReplicaSet": re.compile(rf"-{_GENERATED}$"),
}


class Inventory:
    def __init__(self, owners: Mapping[Entity, Entity | None]) -> None:
        """`owners` has every known entity, with its controller or None. A pod that is known to have none is its own."""
        self.owners = owners

    def __contains__(self, entity: Entity) -> bool:
        return entity in self.owners

    def knows(self, entity: Entity) -> bool:
        """Whether the snapshot has the entity, or the workload that it would be a part of."""
        return entity in self or self.workload(entity) in self

    def to_json(self) -> dict[str, str | None]:
        return {str(entity): str(owner) if owner else None for entity, owner in sorted(self.owners.items())}

    @classmethod
    def from_json(cls, data: Mapping[str, str | None]) -> "Inventory":
        def entity(text: str) -> Entity:
            return Entity(*text.split("/", 2))

        return cls({entity(name): entity(owner) if owner else None for name, owner in data.items()})

    def resolve(self, text: str) -> Entity:
        """The entity that an agent means by `text`. Raises ValueError, saying why there is none."""
        namespace, kind, name = split_name(text)
        kind = canonical_kind(kind)
        if is_cluster_scoped(kind):
            return Entity.of(None, kind, name)
        known = [entity for entity in self._by_name.get(name.lower(), ()) if same_kind(entity.kind, kind)]
        if namespace is not None:
            return Entity.of(namespace, known[0].kind if known else kind, name)
        if len(known) != 1:
            raise ValueError(f"it has no namespace, and the snapshot has {len(known)} such objects")
        return known[0]

    def workload(self, entity: Entity) -> Entity:
        """The controller at the top of a Pod, ReplicaSet or Job; any other entity is its own.

        Where the snapshot names no owner, a generated suffix does. A Pod that is read this way keeps its
        kind, since its name does not tell which kind of controller made it.
        """
        seen = {entity}
        while (owner := self.owners.get(entity)) and owner.kind in WORKLOAD_KINDS and owner not in seen:
            seen.add(entity := owner)
        # A pod that was taken out of its ReplicaSet still has the name.
        if entity.kind not in _SUFFIXES or (self.owners.get(entity) == entity and not _REPLICA.search(entity.name)):
            return entity
        name = _SUFFIXES[entity.kind].sub("", entity.name) or entity.name
        guess = Entity(entity.namespace, "Pod" if entity.kind == "Pod" else "Deployment", name)
        return self._first(entity.namespace, _CONTROLLERS, name) or guess

    def service(self, namespace: str | None, name: str) -> Entity:
        """What telemetry and people mean by a service's name: its workload, or failing that its Service."""
        guess = Entity.of(namespace, "Deployment", name)
        return self._first(guess.namespace, (*_CONTROLLERS, "Service"), guess.name) or guess

    def _first(self, namespace: str, kinds: Sequence[str], name: str) -> Entity | None:
        return next((entity for kind in kinds if (entity := Entity(namespace, kind, name)) in self), None)

    @cached_property
    def _by_name(self) -> Mapping[str, list[Entity]]:
        found = defaultdict(list)
        for entity in self.owners:
            found[entity.name].append(entity)
        return found
