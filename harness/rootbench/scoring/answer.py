"""The answer that an agent submits."""

import json
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

MAX_ENTRIES = 1000

Status = Literal["diagnosed", "no_incident", "insufficient_evidence"]


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    reasoning: str = ""
    evidence: str = ""

    @field_validator("*")
    @classmethod
    def _storable(cls, text: str) -> str:
        """JSON can spell half of a surrogate pair, which no file can hold."""
        return text.encode(errors="replace").decode()

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) else value

    @field_validator("reasoning", "evidence", mode="before")
    @classmethod
    def _as_text(cls, value: object) -> str:
        """These are never scored, so their form is no reason to turn an answer away."""
        return value if isinstance(value, str) else "" if value is None else json.dumps(value)


class Answer(BaseModel):
    model_config = ConfigDict(frozen=True)

    root_causes: list[Entry] = Field(max_length=MAX_ENTRIES)
    status: Status = "diagnosed"
    ruled_out: list[Entry] = Field([], max_length=MAX_ENTRIES)

    @field_validator("status", mode="before")
    @classmethod
    def _in_any_case(cls, value: object) -> object:
        return value.strip().lower() if isinstance(value, str) else "diagnosed" if value is None else value

    @field_validator("ruled_out", mode="before")
    @classmethod
    def _may_be_null(cls, value: object) -> object:
        return [] if value is None else value

    @property
    def names(self) -> list[str]:
        return [entry.name for entry in self.root_causes]
