"""The `steps` of a scenario file. Each change is a function from an object to its next version."""

from typing import Annotated, Any, Self

from pydantic import Discriminator, Field, Tag, field_validator, model_validator

from lab.manifest import entity_of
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


class Restart(Strict):
    """What `kubectl rollout restart` does."""

    restart: Name

    @property
    def target(self) -> Entity:
        return self.restart

    def apply(self, item: Object, now: str) -> Object:
        return _with_template(item, {"metadata": {"annotations": {"kubectl.kubernetes.io/restartedAt": now}}})


class Create(Strict):
    create: Object

    @field_validator("create")
    @classmethod
    def _is_an_object(cls, item: Object) -> Object:
        metadata = item.get("metadata")
        name = metadata.get("name") if isinstance(metadata, dict) else None
        if not all(isinstance(part, str) for part in (item.get("apiVersion"), item.get("kind"), name)):
            raise ValueError("an object needs apiVersion, kind and metadata.name")
        return item

    @property
    def target(self) -> Entity:
        return entity_of(self.create)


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


VERBS = ("flags", "patch", "container", "restart", "create", "delete")


def _verb(change: Any) -> str | None:
    return next((verb for verb in VERBS if verb in change), None) if isinstance(change, dict) else None


Change = Annotated[
    Annotated[Flags, Tag("flags")]
    | Annotated[Patch, Tag("patch")]
    | Annotated[Container, Tag("container")]
    | Annotated[Restart, Tag("restart")]
    | Annotated[Create, Tag("create")]
    | Annotated[Delete, Tag("delete")],
    Discriminator(_verb, custom_error_type="change", custom_error_message=f"a change has one of {', '.join(VERBS)}"),
]


class Steps(Strict):
    faults: list[Change] = Field(min_length=1)
    """Each changes an object of the key."""
    trigger: tuple[Change, ...] = ()
    """Harmless changes that set the faults off. With a trigger, the faults are older than the window."""
    decoys: tuple[Change, ...] = ()
    """Harmless changes that look guilty in this incident."""
    history: tuple[Change, ...] = ()
    """Harmless changes from before the window."""
    routine: int = Field(default=14, ge=0)
    """How many everyday changes to draw from routine.yaml."""
    alone: bool = False
    """The fault burns CPU, which other labs on the machine would feel."""

    @model_validator(mode="after")
    def _trigger_is_another_object(self) -> Self:
        if shared := {c.target for c in self.faults} & {c.target for c in self.trigger}:
            raise ValueError(f"{min(shared)} is changed by both a fault and the trigger")
        return self
