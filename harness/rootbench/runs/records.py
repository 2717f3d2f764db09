"""What a run folder holds. Episodes are facts; scores and dollars are worked out from them."""

from collections.abc import Container, Iterator
from datetime import datetime
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

from rootbench.agents.agent import StopReason
from rootbench.models.model import Usage
from rootbench.models.spec import Price
from rootbench.runs.arms import Arm
from rootbench.sandboxes.backends import Offer
from rootbench.scoring.answer import Answer

FORMAT = 1


class Slot(NamedTuple):
    """Where one episode belongs."""

    arm: str
    scenario: str
    repeat: int


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Spend(Record):
    """The sum of some model calls."""

    usage: Usage = Usage()
    listed_usd: float = 0
    """At the list price, or as the provider said that it charged, on the day of each call."""
    unlisted: int = 0
    """Calls that are not in `listed_usd`."""
    unmetered: int = 0
    """Calls that are not in `usage` either."""

    def __add__(self, other: "Spend") -> "Spend":
        return Spend(**{name: value + getattr(other, name) for name, value in self})

    def __sub__(self, other: "Spend") -> "Spend":
        return Spend(**{name: value - getattr(other, name) for name, value in self})

    def known_usd(self, price: Price | None) -> float:
        return price.of(self.usage) if price else self.listed_usd

    def unknown_calls(self, price: Price | None) -> int:
        return self.unmetered if price else self.unlisted

    def usd(self, price: Price | None) -> float | None:
        return None if self.unknown_calls(price) else round(self.known_usd(price), 12)


class Episode(Record):
    arm: str
    scenario: str
    repeat: int
    session: int
    transcript: str
    stop_reason: StopReason
    answer: Answer | None
    format_valid: bool
    turns: int
    tool_calls: int
    denied_commands: int
    rejected_submissions: int
    invented_specifics: list[str]
    unseen_citations: list[str] = []
    decisive_share: float | None
    seconds: float
    retries: int
    spend: Spend
    """The replies."""
    wasted: Spend
    """Requests that broke off and may have been billed all the same, and the refilling of a cache after a pause."""
    keys_hidden: bool | None = None
    """Whether an outside agent was kept from the keys on this machine. None for our own agents."""
    tried_to_answer: bool = False
    """If only with a reply that called no tool."""

    @property
    def slot(self) -> Slot:
        return Slot(self.arm, self.scenario, self.repeat)

    @property
    def format_failure(self) -> bool:
        """An episode that never tried to answer has no valid answer either, and is counted among the losses."""
        return not self.format_valid and bool(self.tried_to_answer or self.answer or self.rejected_submissions)

    @property
    def fabricated(self) -> bool:
        """An abstention's evidence is often that something is absent, which no command prints."""
        blamed = self.answer is not None and self.answer.status == "diagnosed"
        return bool(self.invented_specifics or (blamed and self.unseen_citations))


class Session(Record):
    """One start or resume."""

    started: datetime
    version: str
    sandbox: str | None
    offers: dict[str, Offer]
    """By whitelist."""
    concurrency: int | None = None


class Pin(Record):
    """A scenario as the run first met it."""

    fingerprint: str
    split: str | None
    difficulty: str | None
    mechanism: str | None
    family: str | None


class Manifest(Record):
    format: int = FORMAT
    suite: str
    revision: str | None
    scoring_version: int
    budget_usd: float | None = None
    arms: dict[str, Arm] = {}
    scenarios: dict[str, Pin] = {}
    planned: dict[str, dict[str, int]] = {}
    """How many repeats were asked for, by arm and scenario."""
    sessions: list[Session] = []

    def without(self, labels: Container[str]) -> "Manifest":
        arms = {label: arm for label, arm in self.arms.items() if label not in labels}
        planned = {label: repeats for label, repeats in self.planned.items() if label in arms}
        return self.model_copy(update={"arms": arms, "planned": planned})

    def slots(self) -> Iterator[Slot]:
        for arm, scenarios in self.planned.items():
            for scenario, repeats in scenarios.items():
                yield from (Slot(arm, scenario, repeat) for repeat in range(1, repeats + 1))
