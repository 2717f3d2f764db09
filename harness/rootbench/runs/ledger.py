"""Account for every call to a model as it happens, and hold a run to its budget."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from rootbench.agents.outside.usage import Report
from rootbench.models.model import Bill, Exchange, Json, Model, Prompt, Reply, RunMustStop, Setback, Usage
from rootbench.models.prices import ListPrice
from rootbench.models.spec import Price
from rootbench.runs.records import Spend

HUNG_UP = "the episode ended during the request"
"""The setback that an interrupted episode records. It is not the provider's."""


@dataclass
class Purse:
    """What the whole run has spent, over all its sessions, and whether it may go on."""

    budget: float | None
    spent: float = 0
    unknown_calls: int = 0
    stopped: str | None = None

    def stop(self, reason: str) -> None:
        self.stopped = self.stopped or reason

    def check(self) -> None:
        if self.budget is not None and self.spent >= self.budget:
            self.stop(f"the budget of ${self.budget:g} is spent (${self.spent:.4f}); raise --budget to go on")
        if self.stopped:
            raise RunMustStop(self.stopped)

    def add(self, spend: Spend, price: Price | None) -> None:
        self.spent += spend.known_usd(price)
        self.unknown_calls += spend.unknown_calls(price)


@dataclass
class Metered:
    """One episode's model. Each reply is on disk, with its usage, before anything acts on it."""

    model: Model
    list_price: ListPrice
    price: Price | None
    purse: Purse
    log: Callable[[Json], None]
    on_wait: Callable[[str, float], None]
    turns: int = 0
    retries: int = 0
    spend: Spend = field(default_factory=Spend)
    wasted: Spend = field(default_factory=Spend)
    waiting: bool = False
    """Whether a request is under way."""

    async def reply(
        self, prompt: Prompt, history: Sequence[Exchange], on_setback: Callable[[Setback], None] | None = None
    ) -> Reply:
        self.purse.check()
        began, self.waiting = time.monotonic(), True

        def set_back(setback: Setback) -> None:
            self._on_setback(setback)
            if on_setback:
                on_setback(setback)

        reply = await self.model.reply(prompt, history, set_back)
        self.turns, self.waiting = self.turns + 1, False
        event = {
            "type": "reply",
            "seconds": round(time.monotonic() - began, 3),
            "text": reply.text,
            "calls": [{"id": call.id, "name": call.name, "arguments": call.text} for call in reply.calls],
            "ending": reply.ending,
            "items": reply.items,
        }
        self.spend += (spend := self._enter(event, reply.bill))
        if self.purse.budget is not None and spend.unknown_calls(self.price):
            self.purse.stop("a reply came without its token counts, so the budget cannot be held")
        return reply

    def break_off(self, reason: str) -> None:
        """Account for a request that we hung up on."""
        if self.waiting:
            self._record(Setback(reason, None, maybe_billed=True))

    def _on_setback(self, setback: Setback) -> None:
        self._record(setback)
        self.waiting = setback.wait is not None
        if setback.wait is not None:
            self.purse.check()
            self.retries += 1
            self.on_wait(setback.reason, setback.wait)

    def _record(self, setback: Setback) -> None:
        event = {"type": "setback", "reason": setback.reason, "wait": setback.wait}
        if setback.maybe_billed:
            self.wasted += self._enter(event, setback.bill)
        else:
            self.log(event)

    def _enter(self, event: Json, bill: Bill | None) -> Spend:
        self.log(event := _billed(event, bill, self.list_price.of(bill)))
        self.purse.add(spend := spend_of([event]), self.price)
        return spend


def enter_reports(
    reports: Sequence[Report], was_stopped: bool, price: Price | None, purse: Purse, log: Callable[[Json], None]
) -> tuple[Spend, Spend]:
    """An outside agent's spend, and what it may have wasted. To report nothing is to have an unknown cost."""
    events = [_billed({"type": "usage"}, r.bill, r.usd) for r in reports]
    events = events or [_billed({"type": "usage"}, None, None)]
    broken = {"type": "setback", "reason": "the agent was stopped, perhaps during a request", "wait": None}
    lost = [_billed(broken, None, None)] if was_stopped and reports else []
    for event in (*events, *lost):
        log(event)
    spend, wasted = spend_of(events), spend_of(lost)
    purse.add(spend + wasted, price)
    if purse.budget is not None and spend.unknown_calls(price):
        purse.stop("an outside agent did not report what an episode cost, so the budget cannot be held")
    return spend, wasted


def _billed(event: Json, bill: Bill | None, listed_usd: float | None) -> Json:
    return {
        **event,
        "at": datetime.now(UTC).isoformat(timespec="seconds"),
        "bill": bill and {**vars(bill), "usage": vars(bill.usage)},
        "listed_usd": listed_usd,
    }


def spend_of(events: Iterable[Json]) -> Spend:
    """What the calls among a transcript's events add up to."""
    calls = [event for event in events if "bill" in event]
    # A request that broke off may have gone on costing after its last report of usage.
    return Spend(
        usage=sum((Usage(**call["bill"]["usage"]) for call in calls if call["bill"]), Usage()),
        listed_usd=sum(call["listed_usd"] or 0 for call in calls),
        unlisted=sum(call["listed_usd"] is None or call["type"] == "setback" for call in calls),
        unmetered=sum(call["bill"] is None or call["type"] == "setback" for call in calls),
    )
