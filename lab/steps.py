"""The `steps` of a scenario file. Each change is a function from an object to its next version."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import Discriminator, Field, Tag, model_validator

from lab import certificates
from lab.building import Store, blank, workload
from lab.merging import Object, merge
from rootbench.entity import Entity
from rootbench.suites.scenario_file import Name, Strict


class Flags(Strict):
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


class Patch(Strict):
    """Merge fields into an object."""

    patch: Name
    set: Object = Field(min_length=1)

    @property
    def target(self) -> Entity:
        return self.patch

    def apply(self, item: Object, now: str) -> Object:
        return merge(item, self.set)


class Container(Strict):
    """Merge fields into the container of a Deployment, which rolls it out."""

    container: Name
    set: Object = Field(min_length=1)

    @property
    def target(self) -> Entity:
        return self.container

    def apply(self, item: Object, now: str) -> Object:
        return _with_template(item, {"spec": {"containers": [{"name": self.target.name, **self.set}]}})


class Pod(Strict):
    """Merge fields into the pod spec of a Deployment, which rolls it out."""

    pod: Name
    set: Object = Field(min_length=1)

    @property
    def target(self) -> Entity:
        return self.pod

    def apply(self, item: Object, now: str) -> Object:
        return _with_template(item, {"spec": self.set})


class Edit(Strict):
    """Replace some text in the files of a ConfigMap."""

    edit: Name
    old: str = Field(min_length=1)
    new: str

    @property
    def target(self) -> Entity:
        return self.edit

    def apply(self, item: Object, now: str) -> Object:
        files = item.get("data", {})
        return merge(item, {"data": {name: text.replace(self.old, self.new) for name, text in files.items()}})


class Restart(Strict):
    """What `kubectl rollout restart` does."""

    restart: Name

    @property
    def target(self) -> Entity:
        return self.restart

    def apply(self, item: Object, now: str) -> Object:
        return _with_template(item, {"metadata": {"annotations": {"kubectl.kubernetes.io/restartedAt": now}}})


class Certificate(Strict):
    """Put a new certificate into the acquirer's Secret, or a new authority into the ConfigMap that trusts it."""

    certificate: Name
    issuer: str = certificates.ISSUER
    days_left: int = certificates.DAYS_LEFT

    @property
    def target(self) -> Entity:
        return self.certificate

    def apply(self, item: Object, now: str) -> Object:
        return certificates.certified(item, datetime.fromisoformat(now), self.issuer, self.days_left)


class Create(Strict):
    create: Name
    like: Name | None = None
    """An object whose spec the new one starts from."""
    set: Object = Field(default_factory=dict)

    @property
    def target(self) -> Entity:
        return self.create

    def build(self, existing: Mapping[Entity, Object]) -> Object:
        if self.like and self.like not in existing:
            raise ValueError(f"{self.create} is to be like {self.like}, which does not exist")
        start = {"spec": existing[self.like]["spec"]} if self.like else {}
        return merge(blank(self.create) | start, self.set)


class Run(Strict):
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

    @property
    def target(self) -> Entity:
        return self.run

    def build(self, existing: Mapping[Entity, Object]) -> Object:
        return workload(self.run, self.command, self.env, self.uses, self.replicas, self.pod)


class StopKubelet(Strict):
    stop_kubelet: Name

    @property
    def target(self) -> Entity:
        return self.stop_kubelet


class Delete(Strict):
    delete: Name

    @property
    def target(self) -> Entity:
        return self.delete

    def apply(self, item: Object, now: str) -> None:
        return None


def _with_template(item: Object, template: Object) -> Object:
    if item.get("kind") != "Deployment":
        raise ValueError("this change needs a Deployment")
    return merge(item, {"spec": {"template": template}})


VERBS = (
    "flags",
    "patch",
    "container",
    "restart",
    "certificate",
    "create",
    "run",
    "pod",
    "edit",
    "delete",
    "stop_kubelet",
)


def _verb(change: Any) -> str | None:
    return next((verb for verb in VERBS if verb in change), None) if isinstance(change, dict) else None


Change = Annotated[
    Annotated[Flags, Tag("flags")]
    | Annotated[Patch, Tag("patch")]
    | Annotated[Container, Tag("container")]
    | Annotated[Pod, Tag("pod")]
    | Annotated[Edit, Tag("edit")]
    | Annotated[Restart, Tag("restart")]
    | Annotated[Create, Tag("create")]
    | Annotated[Certificate, Tag("certificate")]
    | Annotated[Run, Tag("run")]
    | Annotated[StopKubelet, Tag("stop_kubelet")]
    | Annotated[Delete, Tag("delete")],
    Discriminator(_verb, custom_error_type="change", custom_error_message=f"a change has one of {', '.join(VERBS)}"),
]


class Steps(Strict):
    faults: tuple[Change, ...] = ()
    """Each changes an object of the key."""
    trigger: tuple[Change, ...] = ()
    """Harmless changes that set the faults off. With a trigger, the faults are older than the window."""
    decoys: tuple[Change, ...] = ()
    """Harmless changes that look guilty in this incident."""
    history: tuple[Change, ...] = ()
    """Harmless changes from before the window."""
    routine: int = Field(default=15, ge=0)
    """How many everyday changes to draw from routine.yaml for the window."""
    alone: bool = False
    """The fault burns CPU, which other labs on the machine would feel."""

    @model_validator(mode="after")
    def _trigger_is_another_object(self) -> Self:
        if shared := {c.target for c in self.faults} & {c.target for c in self.trigger}:
            raise ValueError(f"{min(shared)} is changed by both a fault and the trigger")
        return self
