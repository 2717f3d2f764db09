"""The tools that a model is offered, from files and from MCP servers."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, JsonValue

from rootbench.documents import reading
from rootbench.errors import RootbenchError
from rootbench.models.model import Tool
from rootbench.routing.records import read_records
from rootbench.spelling import Typed, by_field_name

MAX_TOOLS = 5000
_LONGEST_NAME = 64

Listing = tuple[str, Sequence[Tool]]
"""A server's or a file's name, and its tools."""


class _Schema(Typed, BaseModel):
    """A tool as MCP, Anthropic or OpenAI writes it."""

    name: str = Field(pattern=r"\S")
    description: str | None = None
    takes: dict[str, JsonValue] | None = Field(
        None, validation_alias=AliasChoices("inputschema", "input_schema", "parameters")
    )


def read_tools(path: Path) -> Listing:
    tools = []
    for place, record in read_records(path, "tools"):
        with reading(place):
            inner = by_field_name(record).get("function")
            tool = _Schema.model_validate(inner if isinstance(inner, dict) else record)
        tools.append(as_tool(tool.name, tool.description, tool.takes))
    return path.stem, tools


def as_tool(name: str, description: str | None, schema: dict[str, Any] | None) -> Tool:
    return Tool(name.strip(), description or "", {"type": "object", "properties": {}, **(schema or {})})


def gather(listings: Sequence[Listing]) -> list[Tool]:
    """Under names that every protocol accepts. Where two sources have one name, each becomes SOURCE__NAME."""
    uses = Counter(tool.name for _, tools in listings for tool in tools)
    named = [
        replace(tool, name=wire_name(tool.name if uses[tool.name] == 1 else f"{source}__{tool.name}"))
        for source, tools in listings
        for tool in tools
    ]
    if not 0 < len(named) <= MAX_TOOLS:
        raise RootbenchError(f"there are {len(named):,} tools; routing takes 1 to {MAX_TOOLS:,}")
    if (most := Counter(tool.name for tool in named).most_common(1)[0])[1] > 1:
        raise RootbenchError(f"two tools would both be called {most[0]!r}; rename one, or give its source once")
    return named


def wire_name(name: str) -> str:
    """MCP allows dots, slashes and lengths that providers refuse."""
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    if len(plain) <= _LONGEST_NAME:
        return plain
    return f"{plain[: _LONGEST_NAME - 9]}_{hashlib.sha256(plain.encode()).hexdigest()[:8]}"
