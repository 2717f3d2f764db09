"""What a suite offers, whatever its layout."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal, Protocol

from rootbench.errors import RootbenchError, UsageError
from rootbench.evidence.staging import Staged
from rootbench.inventory import Inventory
from rootbench.models.model import Tool
from rootbench.scoring.key import Key
from rootbench.suites.scenario_file import Investigation

REPEATS = 3

Need = Literal["summary", "marking", "scenario"]
"""Which method of a suite is about to be called. Each needs more files than the one before."""


@dataclass(frozen=True)
class Summary:
    id: str
    root_causes: list[str]
    split: str | None = None
    difficulty: str | None = None
    mechanism: str | None = None
    family: str | None = None
    status: str = "diagnosed"
    """The right one."""


@dataclass(frozen=True)
class Marking:
    """All that scoring needs."""

    key: Key
    inventory: Inventory

    def to_json(self) -> dict[str, Any]:
        return {"key": self.key.model_dump(), "inventory": self.inventory.to_json()}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Marking":
        return cls(Key.model_validate(data["key"]), Inventory.from_json(data["inventory"]))


@dataclass(frozen=True)
class Scenario:
    id: str
    page: str
    staged: Staged
    marking: Marking
    investigation: Investigation | None = None
    twin: "Scenario | None" = None
    """The intact scenario, if this one is that with its cause erased."""
    erased: Sequence[str] = ()
    """The words that no longer occur."""
    tools: Sequence[Tool] = ()
    """If there are any, the page is an ask, and the task is to choose among these."""


class Suite(Protocol):
    name: str
    revision: str | None
    repeats: int
    """How many a run makes unless it is told."""
    root: Path
    """The folder that holds the keys."""

    def ids(self) -> list[str]: ...

    def fetch(self, ids: Sequence[str], need: Need) -> None:
        """Download what is needed and not here yet."""

    def size_to_fetch(self, ids: Sequence[str], need: Need) -> int: ...

    def summary(self, id: str) -> Summary: ...

    def marking(self, id: str) -> Marking: ...

    def scenario(self, id: str) -> Scenario: ...


class OnDisk:
    """The part of a suite that knows where each scenario is."""

    def __init__(self, root: Path, places: Iterable[tuple[str, Path]]) -> None:
        self.name = str(root)
        self.revision: str | None = None
        self.repeats = REPEATS
        self.root = root
        self.places: dict[str, Path] = {}
        for id, place in sorted(places, key=lambda pair: natural_order(pair[0])):
            if (first := self.places.setdefault(id, place)) != place:
                raise RootbenchError(f"{id} is both {first} and {place}; give the folder that holds one of them")

    def ids(self) -> list[str]:
        return list(self.places)

    def fetch(self, ids: Sequence[str], need: Need) -> None:
        """It is all here."""

    def size_to_fetch(self, ids: Sequence[str], need: Need) -> int:
        return 0


def natural_order(id: str) -> list[str]:
    """Sorts Scenario-9 before Scenario-10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", id)]


def markings(suite: Suite, ids: Iterable[str]) -> dict[str, Marking]:
    wanted = list(dict.fromkeys(ids))
    if unknown := set(wanted) - set(suite.ids()):
        raise RootbenchError(f"{suite.name} has no scenario {min(unknown)!r}, so it cannot score the answers to it")
    suite.fetch(wanted, "marking")
    return {id: suite.marking(id) for id in wanted}


def select(suite: Suite, globs: Sequence[str] = (), split: str | None = None) -> list[str]:
    """The ids that any of `globs` fits, in any letter case, and that lie in `split`."""
    ids = suite.ids()
    chosen: set[str] = set()
    for glob in globs:
        fitting = [id for id in ids if fnmatchcase(id.lower(), glob.lower())]
        if not fitting:
            raise UsageError(f"no scenario of {suite.name} fits {glob!r}; ids there look like {ids[0]!r}")
        chosen.update(fitting)
    ids = [id for id in ids if id in chosen or not globs]
    if split:
        suite.fetch(ids, "summary")
        if not (ids := [id for id in ids if suite.summary(id).split == split]):
            raise UsageError(f"none of these scenarios of {suite.name} is in the split {split!r}")
    return ids
