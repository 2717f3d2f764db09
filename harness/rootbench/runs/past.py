"""What an unfinished attempt had done, so that its episode goes on from there and pays for nothing twice.

The loop is run again from its start. It is handed the recorded replies and results until they run out, and so
arrives at the history, counts and evidence that it had.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from rootbench.models.model import ContextFull, Json, Reply, ToolCall
from rootbench.sandboxes.sandbox import Result, Sandbox

FRUITLESS_FAILURES = 3
"""So many failures at one point of an episode suggest that its history is the cause."""

_STEPS = ("message", "reply", "context_full", "tool", "rejection")


class Diverged(Exception):
    """The loop does not repeat the transcript, as when the sandbox now offers other programs."""


def can_go_on(events: Sequence[Json]) -> bool:
    since_reply = takewhile(lambda event: event["type"] != "reply", reversed(events))
    failures = [event["cause"] for event in since_reply if event["type"] == "interruption"]
    return bool(events) and "history" not in failures and failures.count("failure") < FRUITLESS_FAILURES


class Past:
    def __init__(self, events: Sequence[Json] = ()) -> None:
        self.events = events
        self._steps = deque(event for event in events if event["type"] in _STEPS)
        last = self._steps[-1] if self._steps else {}
        self.seconds: float = last.get("elapsed", 0)
        """How long the episode had taken by its last step."""
        self.waited: float = last.get("waited", 0)
        """How much of that went on waits between retries."""

    def __bool__(self) -> bool:
        """Whether any of it is still to be played back."""
        return bool(self._steps)

    @property
    def commands(self) -> list[str]:
        return [step["arguments"]["command"] for step in self._steps if "ran" in step]

    def repeat(self, event: Json) -> None:
        if not event.items() <= self._steps.popleft().items():
            raise Diverged

    def reply(self) -> Reply:
        """Without its bill, which is in the ledger already."""
        step = self._steps.popleft()
        if step["type"] == "context_full":
            raise ContextFull
        if step["type"] != "reply":
            raise Diverged
        calls = [ToolCall.parse(c["id"], c["name"], c["arguments"], c.get("unreadable", False)) for c in step["calls"]]
        return Reply(step["text"], calls, step["ending"], None, step["items"])

    def result(self) -> Result:
        if (ran := self._steps[0].get("ran")) is None:
            raise Diverged
        return Result(self._steps[0]["result"][: ran["printed"]], ran["status"], ran["note"], ran["refused"])


@dataclass(frozen=True)
class Recalling:
    """A sandbox that gives the recorded results first. A model must be shown again exactly what it saw."""

    sandbox: Sandbox
    past: Past

    @property
    def permitted(self) -> str:
        return self.sandbox.permitted

    async def restore(self) -> None:
        """Bring back the files that the commands left in /tmp."""
        for command in self.past.commands:
            await self.sandbox.run(command)

    async def run(self, command: str) -> Result:
        return self.past.result() if self.past else await self.sandbox.run(command)
