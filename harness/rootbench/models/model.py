"""What a conversation with a model is made of, whichever protocol carries it."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from pydantic_core import from_json

from rootbench.errors import RootbenchError

Json = dict[str, Any]


@dataclass(frozen=True)
class Usage:
    """Token counts. The first five never overlap; `reasoning` is part of `output`."""

    input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cache_write_1h: int = 0
    output: int = 0
    reasoning: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*map(operator.add, vars(self).values(), vars(other).values()))

    def __sub__(self, other: "Usage") -> "Usage":
        return Usage(*map(operator.sub, vars(self).values(), vars(other).values()))

    def with_cache_read(self, tokens: int) -> "Usage":
        """The same call, had at least so many of its input tokens come from the cache."""
        counts = dict(vars(self))
        for name in ("cache_write", "cache_write_1h", "input"):
            moved = min(counts[name], max(tokens - counts["cache_read"], 0))
            counts[name] -= moved
            counts["cache_read"] += moved
        return Usage(**counts)

    @property
    def all_input(self) -> int:
        return self.input + self.cache_read + self.cache_write + self.cache_write_1h


@dataclass(frozen=True)
class Bill:
    """What the provider reported of one call."""

    usage: Usage
    service_tier: str | None = None
    speed: str | None = None
    inference_geo: str | None = None
    charged_usd: float | None = None


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: Json


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    text: str
    """The arguments as they arrived."""
    arguments: Json | None
    """None if they were cut off, or are no JSON object."""

    @classmethod
    def parse(cls, id: str, name: str, text: str, cut_off: bool) -> "ToolCall":
        try:
            # Unlike the standard parser, this one bounds nesting, and refuses what could not be sent back.
            arguments = None if cut_off else from_json(text.encode(errors="replace"), allow_inf_nan=False)
        except ValueError:
            arguments = None
        return cls(id, name, text, arguments if isinstance(arguments, dict) else None)


Ending = Literal["complete", "truncated", "refusal", "context_full"]


@dataclass(frozen=True)
class Reply:
    text: str
    calls: Sequence[ToolCall]
    ending: Ending
    bill: Bill | None
    items: Sequence[Json] = ()
    """What goes back to the provider in later requests, reasoning and signatures included."""

    @property
    def is_empty(self) -> bool:
        return not self.calls and not self.text.strip()


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str
    tools: Sequence[Tool]
    cache_key: str
    encoded: list[bytes] = field(default_factory=list, init=False, compare=False, repr=False)
    """The start of every request, once it has been encoded."""


@dataclass(frozen=True)
class Exchange:
    """A reply and our response to it: one result for each of its calls, or else a message."""

    reply: Reply
    results: Sequence[str] = ()
    message: str = ""
    encoded: list[bytes] = field(default_factory=list, init=False, compare=False, repr=False)
    """The wire form, kept so that a long history is not encoded again for every request."""


@dataclass(frozen=True)
class Setback:
    """An attempt that brought no reply."""

    reason: str
    wait: float | None
    """Seconds until the next attempt, if there is one."""
    maybe_billed: bool
    bill: Bill | None = None
    is_ours: bool = False
    """The cause is a key, a quota or a setting, and says nothing of the provider."""


class ContextFull(RootbenchError):
    """The provider turned the request away as too long."""


class ProviderError(RootbenchError):
    """This episode cannot go on, through no fault of the agent's."""


class HistoryRejected(ProviderError):
    """The provider calls a later request invalid, so only a new attempt at the episode can get further."""


class RunMustStop(RootbenchError):
    """No episode can go on: the key, the quota, the model's name, a setting or the budget forbids it."""


class Model(Protocol):
    async def reply(self, prompt: Prompt, history: Sequence[Exchange]) -> Reply: ...
