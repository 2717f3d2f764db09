"""Whitelists: YAML files that say which programs an agent may run, and with which arguments."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, StringConstraints, field_validator, model_validator

from rootbench.documents import read_yaml
from rootbench.entity import kind_forms
from rootbench.errors import RootbenchError, UsageError
from rootbench.locations import bundled
from rootbench.spelling import AnyCase, Typed

BUILT_IN = ("readonly", "strict", "open")
_EVERYTHING = "*"
_MAX_EXTENDS = 8
_NOT_NARROWED = '`read` cannot narrow a whitelist that allows "*"'

_Folder = Annotated[str, Field(pattern=r"^/[^\x00]*$")]


class Rule(Typed, BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    command: str
    """A program, then any words that must follow it."""
    at_most: dict[Annotated[str, Field(pattern="^--"), AnyCase], NonNegativeInt] = {}
    under: list[_Folder] | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_line(cls, value: object) -> object:
        # YAML reads the programs `true` and `false` as booleans.
        value = str(value).lower() if isinstance(value, bool) else value
        return {"command": value} if isinstance(value, str) else value

    @field_validator("command")
    @classmethod
    def _plain_words(cls, command: str) -> str:
        words = command.lower().split()
        if not (words and Path(words[0]).name) or any(word.startswith("-") or "," in word for word in words):
            raise ValueError(f"{command!r}: give one program and its subcommands, with no flags or commas")
        if words[0] == "kubectl" and len(words) > 3:
            raise ValueError(f"{command!r}: a kubectl rule names a verb and at most one resource")
        return " ".join([Path(words[0]).name, *words[1:]])

    @property
    def program(self) -> str:
        return self.command.split()[0]

    def __str__(self) -> str:
        terms = [f"with {flag} of at most {most}" for flag, most in self.at_most.items()]
        if self.under is not None:
            terms.append(" or under ".join(["on a pipe", *self.under]))
        return f"{self.command} ({', '.join(terms)})" if terms else self.command

    def for_executor(self) -> dict[str, Any]:
        program, *words = self.command.split()
        forms = [[word] for word in words]
        if program == "kubectl" and len(words) == 2 and words[0] in ("get", "describe"):
            forms[1] += kind_forms(words[1])
        return {"program": program, "words": forms, "at_most": self.at_most, "under": self.under}


class Whitelist(Typed, BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    allow: list[Rule] = []
    read: list[_Folder] | None = None
    """The only evidence that commands may open. Without it, they may open all."""

    @model_validator(mode="after")
    def _open_is_open(self) -> Self:
        if self.is_open and self.read is not None:
            raise ValueError(_NOT_NARROWED)
        return self

    @property
    def is_open(self) -> bool:
        return _EVERYTHING in self.programs

    @property
    def programs(self) -> set[str]:
        return {rule.program for rule in self.allow}

    def describe(self, installed: Collection[str]) -> str:
        if self.is_open:
            notable = [name for name in ("kubectl", "python3", "jq", "rg", "awk") if name in installed]
            return f"any installed program, such as {', '.join(notable)}"
        rules = sorted(str(rule) for rule in self.allow if rule.program in installed)
        return ", ".join([*rules, "and the shell's builtins"])

    def for_executor(self) -> dict[str, Any] | None:
        return None if self.is_open else {"rules": [r.for_executor() for r in self.allow], "read": self.read}


class _File(Whitelist):
    extends: Annotated[str, StringConstraints(strip_whitespace=True)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _is_a_mapping(cls, value: object) -> object:
        if not isinstance(value, dict):
            raise ValueError("a whitelist has `allow:`, then one program on each line after a dash")
        return value


def load_whitelist(name: str, beside: Path = Path(), depth: int = 0) -> Whitelist:
    """A built-in whitelist or the user's file, with all that it extends."""
    built_in = name.lower() in BUILT_IN
    path = bundled("sandbox") / "whitelists" / f"{name.lower()}.yaml" if built_in else beside / name
    if not os.path.isfile(path):
        raise UsageError(f"the whitelist {name!r} is neither a file nor one of {', '.join(BUILT_IN)}")
    if depth > _MAX_EXTENDS:
        raise RootbenchError(f"{path}: `extends` goes in a circle, or more than {_MAX_EXTENDS} files deep")
    file = read_yaml(path, _File)
    base = load_whitelist(file.extends, path.parent, depth + 1) if file.extends else Whitelist()
    allow = [*base.allow, *file.allow]
    if not allow:
        raise RootbenchError(f"{path}: the whitelist allows nothing; list programs under `allow:`")
    if any(rule.program == _EVERYTHING for rule in allow):
        if file.read is not None:
            raise RootbenchError(f"{path}: {_NOT_NARROWED}")
        return Whitelist(allow=[Rule(command=_EVERYTHING)])
    return Whitelist(allow=allow, read=base.read if file.read is None else file.read)
