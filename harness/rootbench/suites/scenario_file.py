"""A scenario's YAML file. Only the key is required; the rest serves the oracle, the analysis and the lab."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    model_validator,
)

from rootbench.documents import read_yaml
from rootbench.entity import Entity
from rootbench.scoring.answer import Status
from rootbench.spelling import AnyCase, Typed

MAX_COMMANDS = 8

Family = Literal["configuration", "rollouts", "resources", "scheduling", "network", "data", "access", "chaos", "load"]


def _entity(value: object) -> Entity:
    if isinstance(value, Entity):
        return value
    if not isinstance(value, str):
        raise ValueError("expected a name of the form namespace/Kind/name")
    return Entity.parse(value)


def _listed(value: object) -> object:
    """A flat list could be several causes, or one with several names, and the two score differently."""
    if isinstance(value, str):
        raise ValueError("write each cause as a list of its names: [[A, B]] is one cause, and [[A], [B]] is two")
    return value


Name = Annotated[Entity, PlainValidator(_entity), PlainSerializer(str)]
Text = Annotated[str, Field(pattern=r"\S")]
Cause = Annotated[list[Name], Field(min_length=1), BeforeValidator(_listed)]
"""The names that count as the same answer."""


class Strict(Typed, BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Finding(Strict):
    entity: Name
    reasoning: Text
    quotes: list[Text] = Field(min_length=1)
    """The decisive lines. Each is part of one line that a command prints; the first is about the entity."""


class Investigation(Strict):
    commands: list[Text] = Field(min_length=1, max_length=MAX_COMMANDS)
    causes: list[Finding] = Field(min_length=1)
    ruled_out: list[Finding] = []

    @property
    def quotes(self) -> list[str]:
        return [quote for finding in (*self.causes, *self.ruled_out) for quote in finding.quotes]


class Alerts(Strict):
    """Each alert is written `AlertName/subject`, where the subject is a service or a workload."""

    expected: list[Annotated[str, Field(pattern=r"^\w+/\S+$")]] = []
    """All of these fire."""
    possible: list[Annotated[str, Field(pattern=r"^[\w*]+/\S+$")]] = []
    """The fault explains these too, but they need not fire. `*` matches any text."""


class ScenarioFile(Strict):
    page: Text | None = None
    status: Annotated[Status, AnyCase] = "diagnosed"
    """The right one. Only a diagnosis has a key."""
    key: Annotated[list[Cause], BeforeValidator(_listed)] = []
    split: Annotated[Literal["dev", "test"], AnyCase] | None = None
    difficulty: Annotated[Literal["easy", "medium", "hard"], AnyCase] | None = None
    family: Annotated[Family, AnyCase] | None = None
    mechanism: Text | None = None
    victims: list[Name] = []
    decoys: list[Name] = []
    injectors: list[Name] = []
    alerts: Alerts = Alerts()
    investigation: Investigation | None = None
    steps: dict[str, Any] | None = None
    """How to record the incident. The lab validates them."""

    @model_validator(mode="after")
    def _key_fits_the_status(self) -> Self:
        if self.status == "diagnosed" and not self.key:
            raise ValueError("key: fill in the root causes, as in [[shop/ConfigMap/ads-flags]]")
        if self.status != "diagnosed" and self.key:
            raise ValueError(f"key: a scenario whose status is {self.status} has none")
        return self

    @model_validator(mode="after")
    def _one_role_each(self) -> Self:
        roles: dict[Entity, str] = {}
        groups = [(f"key.{n}", cause) for n, cause in enumerate(self.key)]
        groups += [("victims", self.victims), ("decoys", self.decoys), ("injectors", self.injectors)]
        for role, entities in groups:
            for entity in entities:
                if roles.setdefault(entity, role) != role:
                    raise ValueError(f"{entity} is in both {roles[entity]} and {role}")
        return self

    @model_validator(mode="after")
    def _investigation_finds_the_key(self) -> Self:
        if self.investigation is None:
            return self
        found = {finding.entity for finding in self.investigation.causes}
        answers = {entity for cause in self.key for entity in cause}
        if missed := [cause[0] for cause in self.key if found.isdisjoint(cause)]:
            raise ValueError(f"investigation.causes has nothing on the root cause {missed[0]}")
        if extra := found - answers:
            raise ValueError(f"investigation.causes names {min(extra)}, which is not in the key")
        if wrong := answers & {finding.entity for finding in self.investigation.ruled_out}:
            raise ValueError(f"investigation.ruled_out names {min(wrong)}, which is in the key")
        return self


def read_scenario(path: Path) -> ScenarioFile:
    return read_yaml(path, ScenarioFile)
