"""The sandbox as an agent meets it: a command goes in and a bounded result comes out."""

from dataclasses import dataclass
from typing import Protocol

from rootbench.errors import RootbenchError


class SandboxError(RootbenchError):
    """The sandbox failed, and not through the agent's doing."""


@dataclass(frozen=True)
class Limits:
    command_seconds: float = 120
    output_bytes: int = 16_000
    memory_bytes: int = 4 * 2**30
    scratch_bytes: int = 2**30
    processes: int = 256

    @property
    def scratch_options(self) -> str:
        """For the tmpfs at /tmp. An empty file takes memory but none of the size, so files are counted too."""
        return f"size={self.scratch_bytes},nr_inodes={max(self.scratch_bytes // 4096, 1)},mode=1777"


@dataclass(frozen=True)
class Result:
    output: str
    status: int
    note: str = ""
    """What went wrong, if anything did."""
    refused: bool = False

    @property
    def text(self) -> str:
        """All that the agent sees."""
        separator = "\n" if self.output and self.note and not self.output.endswith("\n") else ""
        return self.output + separator + self.note or "[No output.]"


class Sandbox(Protocol):
    @property
    def permitted(self) -> str:
        """What may be run here, in words for the agent."""

    async def run(self, command: str) -> Result: ...


class NoSandbox:
    """Stands in for an agent that runs no commands."""

    permitted = "nothing"

    async def run(self, command: str) -> Result:
        raise SandboxError("this agent has no sandbox")
