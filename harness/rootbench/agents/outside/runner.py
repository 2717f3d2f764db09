"""What the two kinds of outside agent have in common."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from rootbench.agents.outside.desk import Desk
from rootbench.agents.outside.usage import Report

KEPT_CHARACTERS = 64_000
"""Of each stream, from its end."""


@dataclass(frozen=True)
class Assignment:
    prompt: str
    url: str
    desk: Desk
    keep: Callable[[str, str], None]
    """Stores the end of a stream, `stdout` or `stderr`."""
    warn: Callable[[str], None]
    reports: list[Report] = field(default_factory=list)


@dataclass(frozen=True)
class Crash:
    how: str
    excused: bool = False
    """The agent says that the failure is not its own, as when its provider is down."""


class Runner(Protocol):
    @property
    def keys_hidden(self) -> bool: ...

    async def run(self, assignment: Assignment) -> Crash | None:
        """Run the agent to its end, and say how it crashed if it did. Cancelling this stops the agent."""


async def finish(*tasks: asyncio.Future[Any]) -> None:
    """Wait for clean-up, even if the episode's time runs out meanwhile."""
    try:
        await asyncio.wait(tasks)
    except asyncio.CancelledError:
        await asyncio.wait(tasks)
        raise
