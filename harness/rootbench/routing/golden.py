"""A golden set: asks, each with the tools that it needs. To the rest of the harness it is a suite."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from rootbench.documents import reading
from rootbench.errors import RootbenchError
from rootbench.evidence.staging import stage_nothing
from rootbench.inventory import Inventory
from rootbench.models.model import Tool
from rootbench.routing.records import read_records
from rootbench.routing.toolset import wire_name
from rootbench.scoring.key import Key
from rootbench.spelling import Typed
from rootbench.suites.suite import Marking, OnDisk, Scenario, Summary

MAX_ASKS = 100_000


def _names(value: object) -> object:
    """A table's cell holds a list as `a, b`, `a; b`, `a|b` or `["a", "b"]`."""
    return re.findall(r"""[^\s,;|\[\]"']+""", value) if isinstance(value, str) else value


class Ask(Typed, BaseModel):
    """Other fields, such as a team's own notes, are left alone."""

    model_config = ConfigDict(str_strip_whitespace=True)

    id: str = Field(min_length=1)
    category: str | None = None
    prompt: str = Field(min_length=1)
    expected_tools: Annotated[list[str], BeforeValidator(_names), Field(min_length=1)]


class GoldenSet(OnDisk):
    def __init__(self, path: Path, tools: Sequence[Tool]) -> None:
        self._tools, self._asks, self._staged = tools, _read_asks(path, tools), stage_nothing()
        super().__init__(path.resolve(), ((id, path) for id in self._asks))
        # Asks are pinned one by one. What they all share is the tools.
        offered = json.dumps([vars(tool) for tool in sorted(tools, key=lambda tool: tool.name)], sort_keys=True)
        self.revision = f"{len(tools)}-tools-{hashlib.sha256(offered.encode()).hexdigest()[:8]}"

    def summary(self, id: str) -> Summary:
        return Summary(id, self._asks[id].expected_tools, family=self._asks[id].category or None)

    def marking(self, id: str) -> Marking:
        return Marking(Key(groups=(), tools=tuple(self._asks[id].expected_tools)), Inventory({}))

    def scenario(self, id: str) -> Scenario:
        return Scenario(id, self._asks[id].prompt, self._staged, self.marking(id), tools=self._tools)


def _read_asks(path: Path, tools: Sequence[Tool]) -> dict[str, Ask]:
    spellings = defaultdict(list)
    for tool in tools:
        spellings[tool.name.lower()].append(tool.name)
    if not 0 < len(records := read_records(path, "asks", "cases")) <= MAX_ASKS:
        raise RootbenchError(f"{path} holds {len(records):,} asks; a golden set has 1 to {MAX_ASKS:,}")
    asks: dict[str, Ask] = {}
    for place, record in records:
        with reading(place):
            ask = Ask.model_validate(record)
            ask.expected_tools = list(dict.fromkeys(_offered(name, spellings) for name in ask.expected_tools))
            if asks.setdefault(ask.id, ask) is not ask:
                raise ValueError(f"the id {ask.id!r} is given twice")
    return asks


def _offered(expected: str, spellings: Mapping[str, list[str]]) -> str:
    """An ask for a tool that is not offered could never be met, and would only lower every score."""
    name = wire_name(expected)
    fitting = spellings.get(name.lower(), [])
    if name in fitting or len(fitting) == 1:
        return name if name in fitting else fitting[0]
    clashing = [
        known for lowered, names in spellings.items() if lowered.endswith(f"__{name.lower()}") for known in names
    ]
    near = fitting or clashing or [spellings[close][0] for close in get_close_matches(name.lower(), spellings)]
    raise ValueError(f"no tool is called {expected!r}" + f"; write one of {', '.join(near)}" * bool(near))
