"""What an agent is handed, and what it hands back."""

from dataclasses import dataclass
from typing import Literal, Protocol

from rootbench.agents.tools import Toolbox
from rootbench.evidence.staging import Staged

StopReason = Literal[
    "submitted", "max_turns", "context_overflow", "refusal", "empty_replies", "timeout", "gave_up", "crashed"
]
"""Each is the agent's own doing, so each has a score."""


@dataclass(frozen=True)
class Task:
    page: str
    evidence: str
    """A guide to the snapshot's files."""
    staged: Staged


class Agent(Protocol):
    async def investigate(self, task: Task, tools: Toolbox) -> StopReason:
        """Work until `tools` has accepted an answer, or there is a reason to stop."""
