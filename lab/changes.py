"""The changes that a step can make. Each is a function from an object to its next version."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, get_args

from pydantic import Discriminator, Field, Tag

from lab import certificates
from lab.building import Store, blank, workload
from lab.merging import Object, merge
from rootbench.entity import Entity
from rootbench.suites.scenario_file import Name, Strict


class _Change(Strict):
    """Its first field is its verb, and names what it changes."""

    @property
    def target(self) -> Entity:
        named: Entity = getattr(self, next(iter(type(self).model_fields)))
        return named


class Flags(_Change):
    """Set flags of a service."""

    flags: str
    set: dict[str, str] = Field(min_length=1)

    @property
    def target(self) -> Entity:
        return Entity("shop", "ConfigMap", f"{self.flags}-flags")

    def apply(self, item: Object, now: str) -> Object:
        if unknown := self.set.keys() - item["data"].keys():
            raise ValueError(f"{self.flags} has no flag {min(unknown)}")
        return merge(item, {"data": self.set})


class Patch(_Change):
    """Merge fields into an object."""

    patch: Name
    set: Object = Field(min_length=1)

    def apply(self, item: Object, now: str) -> Object:
        return merge(item, self.set)


class Container(_Change):
    """Merge fields into the container of a Deployment, which rolls it out."""

    container: Name
    set: Object = Field(min_length=1)

    def apply(self, item: Object, now: str) -> Object:
        return _with_template(item, {"spec": {"containers": [{"name": self.target.name, **self.set}]}})


class Pod(_Change):
    """Merge fields into the pod spec of a Deployment, which rolls it out."""

    pod: Name
    set: Object = Field(min_length=1)

    def apply(self, item: Object, now: str) -> Object:
        return _with_template(item, {"spec": self.set})


class Edit(_Change):
    """Replace some text in the files of a ConfigMap."""

    edit: Name
    old: str = Field(min_length=1)
    new: str

    def apply(self, item: Object, now: str) -> Object:
        files = item.get("data", {})
        return merge(item, {"data": {name: text.replace(self.old, self.new) for name, text in files.items()}})


class Restart(_Change):
    """What `kubectl rollout restart` does."""

    restart: Name

    def apply(self, item: Object, now: str) -> Object:
        return _with_template(item, {"metadata": {"annotations": {"kubectl.kubernetes.io/restartedAt": now}}})


class Certificate(_Change):
    """Put a new certificate into the acquirer's Secret, or a new authority into the ConfigMap that trusts it."""

    certificate: Name
    issuer: str = certificates.ISSUER
    days_left: int = certificates.DAYS_LEFT

    def apply(self, item: Object, now: str) -> Object:
        return certificates.certified(item, datetime.fromisoformat(now), self.issuer, self.days_left)


class Create(_Change):
    create: Name
    like: Name | None = None
    """An object whose spec the new one starts from."""
    set: Object = Field(default_factory=dict)

    def build(self, existing: Mapping[Entity, Object]) -> Object:
        if self.like and self.like not in existing:
            raise ValueError(f"{self.create} is to be like {self.like}, which does not exist")
        start = {"spec": existing[self.like]["spec"]} if self.like else {}
        return merge(blank(self.create) | start, self.set)


class Run(_Change):
    """Start a Job, a CronJob or a Deployment on the batch image."""

    run: Name
    command: list[str] = Field(min_length=1)
    env: dict[str, str] = Field(default_factory=dict)
    uses: tuple[Store, ...] = ()
    replicas: int = 1
    pod: Object = Field(default_factory=dict)
    """Merged into the pod's spec."""
    undo_sql: str | None = None
    """Takes back what it did to the database, which deleting it does not."""

    def build(self, existing: Mapping[Entity, Object]) -> Object:
        return workload(self.run, self.command, self.env, self.uses, self.replicas, self.pod)


class StopKubelet(_Change):
    stop_kubelet: Name


class Delete(_Change):
    delete: Name

    def apply(self, item: Object, now: str) -> None:
        return None


def _with_template(item: Object, template: Object) -> Object:
    if item.get("kind") != "Deployment":
        raise ValueError("this change needs a Deployment")
    return merge(item, {"spec": {"template": template}})


# A change has the first of these verbs that it mentions, so Run, which has a field `pod`, comes before Pod.
_Tagged = (
    Annotated[Flags, Tag("flags")]
    | Annotated[Patch, Tag("patch")]
    | Annotated[Container, Tag("container")]
    | Annotated[Restart, Tag("restart")]
    | Annotated[Certificate, Tag("certificate")]
    | Annotated[Create, Tag("create")]
    | Annotated[Run, Tag("run")]
    | Annotated[Pod, Tag("pod")]
    | Annotated[Edit, Tag("edit")]
    | Annotated[Delete, Tag("delete")]
    | Annotated[StopKubelet, Tag("stop_kubelet")]
)
VERBS = tuple(tag.tag for _, tag in map(get_args, get_args(_Tagged)))


def _verb(change: Any) -> str | None:
    return next((verb for verb in VERBS if verb in change), None) if isinstance(change, dict) else None


Change = Annotated[
    _Tagged,
    Discriminator(_verb, custom_error_type="change", custom_error_message=f"a change has one of {', '.join(VERBS)}"),
]
