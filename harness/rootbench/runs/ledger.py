"""The entries that calls to a model leave in transcripts, their sums, and the budget that bounds them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise

from rootbench.agents.outside.usage import Report
from rootbench.models.model import Bill, Json, RunMustStop, Usage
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


def enter_reports(
    reports: Sequence[Report], was_stopped: bool, price: Price | None, purse: Purse, log: Callable[[Json], None]
) -> tuple[Spend, Spend]:
    """An outside agent's spend, and what it may have wasted. To report nothing is to have an unknown cost."""
    events = [billed({"type": "usage"}, r.bill, r.usd) for r in reports]
    events = events or [billed({"type": "usage"}, None, None)]
    broken = {"type": "setback", "reason": "the agent was stopped, perhaps during a request", "wait": None}
    lost = [billed(broken | {"ours": True}, None, None)] if was_stopped and reports else []
    for event in (*events, *lost):
        log(event)
    spend, wasted = spend_of(events), spend_of(lost)
    purse.add(spend + wasted, price)
    if purse.budget is not None and spend.unknown_calls(price):
        purse.stop("an outside agent did not report what an episode cost, so the budget cannot be held")
    return spend, wasted


def billed(event: Json, bill: Bill | None, listed_usd: float | None) -> Json:
    return {
        **event,
        "at": datetime.now(UTC).isoformat(timespec="seconds"),
        "bill": bill and {**vars(bill), "usage": vars(bill.usage)},
        "listed_usd": listed_usd,
    }


def failed_requests(events: Iterable[Json]) -> int:
    """Those that the provider failed, and that the next attempt or a resume has to make again."""
    failed = at_this_point = 0
    for event, following in pairwise([*events, {"type": "interruption"}]):
        if event["type"] != "setback":
            at_this_point = 0
        elif event.get("ours"):  # A wrong address is tried several times before it stops the run.
            failed, at_this_point = failed - at_this_point, 0
        elif event["reason"] != HUNG_UP and (event["wait"] is not None or following["type"] == "interruption"):
            failed, at_this_point = failed + 1, at_this_point + 1
    return failed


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
