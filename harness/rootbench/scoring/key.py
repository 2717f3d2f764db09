"""The key: groups of entities that count as the same answer, some of which are root causes."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, field_validator, model_validator
from pydantic_core import SchemaError, SchemaValidator, core_schema

from rootbench.entity import Entity
from rootbench.inventory import Inventory
from rootbench.scoring.answer import Status

Role = Literal["cause", "victim", "decoy", "injector"]


@lru_cache(maxsize=4096)
def _matcher(pattern: str) -> SchemaValidator:
    """Python's own engine backtracks, so a key's pattern and an agent's name could together hang the scoring."""
    return SchemaValidator(core_schema.str_schema(pattern=f"(?i)^(?:{pattern})$", regex_engine="rust-regex"))


class Pattern(BaseModel):
    model_config = ConfigDict(frozen=True)

    namespace: str | None
    """None fits any."""
    kind: str
    name: str
    """A regular expression for the whole name. For a workload's objects, it is the workload's name."""
    erratum: str | None = None
    """Why this pattern was added to a published key."""

    @field_validator("name")
    @classmethod
    def _compiles(cls, name: str) -> str:
        try:
            _matcher(name)
        except SchemaError as error:
            reason = str(error).splitlines()[-1].strip().removeprefix("error: ")
            raise ValueError(f"{name!r} is not a regular expression ({reason})") from error
        return name

    def fits(self, name: str) -> bool:
        return _matcher(self.name).isinstance_python(name)

    @classmethod
    def exactly(cls, entity: Entity) -> "Pattern":
        return cls(namespace=entity.namespace, kind=entity.kind, name=re.escape(entity.name))


class Group(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    """One entity of the group, which stands for it in explanations."""
    role: Role
    patterns: tuple[Pattern, ...]

    @property
    def root_cause(self) -> bool:
        return self.role == "cause"

    @classmethod
    def of(cls, entities: Sequence[Entity], inventory: Inventory, role: Role = "cause") -> "Group":
        patterns = tuple(Pattern.exactly(inventory.workload(entity)) for entity in entities)
        return cls(name=str(entities[0]), role=role, patterns=patterns)


class Key(BaseModel):
    model_config = ConfigDict(frozen=True)

    groups: tuple[Group, ...]
    status: Status = "diagnosed"
    """The right one. With any other there is no root cause to name."""
    tools: tuple[str, ...] = ()
    """For an ask of a golden set, which has these in place of root causes."""

    @model_validator(mode="after")
    def _has_a_cause(self) -> Self:
        if self.status == "diagnosed" and not (self.root_causes or self.tools):
            raise ValueError("the key marks no root cause")
        return self

    @property
    def root_causes(self) -> list[Group]:
        return [group for group in self.groups if group.root_cause]
