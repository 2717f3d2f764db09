"""One episode's model. Each reply is on disk, with its usage, before anything acts on it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from rootbench.models.model import Bill, ContextFull, Exchange, Json, Prompt, Reply, Setback, Usage
from rootbench.models.prices import ListPrice
from rootbench.models.remote import RemoteModel
from rootbench.models.spec import Price
from rootbench.runs.ledger import HUNG_UP, Purse, billed, failed_requests, spend_of
from rootbench.runs.records import Spend
from rootbench.runs.transcript import Transcript

_BEFORE_A_REQUEST = ("message", "tool", "context_full", "resume")
_LEAST_CACHED, _CACHE_STEP = 1024, 128  # Tokens, in OpenAI's cache.


class Metered:
    def __init__(
        self,
        model: RemoteModel,
        list_price: ListPrice,
        price: Price | None,
        purse: Purse,
        transcript: Transcript,
        on_wait: Callable[[str, float], None],
    ) -> None:
        self._model = model
        self._list_price = list_price
        self._price = price
        self._purse = purse
        self._transcript = transcript
        self._on_wait = on_wait
        self._waiting = False
        self._spend, self.wasted = Spend(), Spend()
        self.turns = 0
        past = transcript.past.events
        for event in past:
            self._count(event)
        self.retries = failed_requests(past)
        self._last_before_pause = past[-1] if past else None
        self._cached_before_pause = _left_in_cache(past, model.caches_unasked)

    @property
    def spend(self) -> Spend:
        if self._spend.listed_usd or self._list_price.known:
            return self._spend
        return self._spend.model_copy(update={"unlisted": self._spend.unlisted or 1})  # Unknown is never 0.

    async def reply(self, prompt: Prompt, history: Sequence[Exchange]) -> Reply:
        if self._transcript.past:
            return self._transcript.past.reply()
        self._end_pause()
        self._purse.check()
        began, self._waiting = time.monotonic(), True
        try:
            reply = await self._model.reply(prompt, history, self._on_setback)
        except ContextFull:
            self._transcript.write({"type": "context_full"})
            raise
        self._waiting = False
        spend = self._enter({**_event(reply, time.monotonic() - began), **self._unpaused(reply.bill)}, reply.bill)
        if self._purse.budget is not None and spend.unknown_calls(self._price):
            self._purse.stop("a reply came without its token counts, so the budget cannot be held")
        return reply

    def break_off(self) -> None:
        """Account for a request that we hung up on."""
        if self._waiting:
            self._record(Setback(HUNG_UP, None, maybe_billed=True))

    def _end_pause(self) -> None:
        """A kill leaves no last word, so one after an event that leads to a request counts as a kill during it."""
        if last := self._last_before_pause:
            self._last_before_pause = None
            if last["type"] in _BEFORE_A_REQUEST or last.get("wait") is not None:
                self._record(Setback(HUNG_UP, None, maybe_billed=True))
            self._transcript.write({"type": "resume"})

    def _unpaused(self, bill: Bill | None) -> Json:
        """What the first reply after a pause would have cost, had the provider's cache not expired meanwhile."""
        cached, self._cached_before_pause = self._cached_before_pause, 0
        if bill is None or bill.usage.cache_read >= cached or bill.charged_usd is not None:
            return {}
        warm = replace(bill, usage=bill.usage.with_cache_read(cached))
        return {"unpaused": billed({"type": "reply"}, warm, self._list_price.of(warm))}

    def _on_setback(self, setback: Setback) -> None:
        self._waiting = False
        self._record(setback)
        if setback.wait is not None:
            self._purse.check()
            self.retries += 1
            self._transcript.waited += setback.wait
            self._waiting = True
            self._on_wait(setback.reason, setback.wait)

    def _record(self, setback: Setback) -> None:
        event = {"type": "setback", "reason": setback.reason, "wait": setback.wait, "ours": setback.is_ours}
        if setback.maybe_billed:
            self._enter(event, setback.bill)
        else:
            self._transcript.write(event)

    def _enter(self, event: Json, bill: Bill | None) -> Spend:
        self._transcript.write(event := billed(event, bill, self._list_price.of(bill)))
        self._purse.add(spend := self._count(event), self._price)
        return spend

    def _count(self, event: Json) -> Spend:
        paid = spend_of([event])
        if event["type"] != "reply":
            self.wasted += paid
            return paid
        self.turns += 1
        fair = spend_of([event["unpaused"]]) if "unpaused" in event else paid
        self._spend += fair
        if fair is not paid:
            self.wasted += paid - fair
        return paid


def _event(reply: Reply, seconds: float) -> Json:
    calls = [
        {"id": call.id, "name": call.name, "arguments": call.text, "unreadable": call.arguments is None}
        for call in reply.calls
    ]
    said = {"text": reply.text, "calls": calls, "ending": reply.ending, "items": reply.items}
    return {"type": "reply", "seconds": round(seconds, 3), **said}


def _left_in_cache(events: Sequence[Json], caches_unasked: bool) -> int:
    """How many tokens the next request would have read from the provider's cache, had there been no pause."""
    replies = [event.get("unpaused", event) for event in events if event["type"] == "reply" and event["bill"]]
    *_, earlier, last = Usage(), Usage(), *(spend_of([reply]).usage for reply in replies[-2:])
    written = last.cache_write + last.cache_write_1h
    if not written and last.cache_read and len(replies) > 1:  # A cache that reports no writes grows as the prompt does.
        return last.cache_read + last.all_input - earlier.all_input
    if not written and caches_unasked and last.all_input >= _LEAST_CACHED:
        return last.all_input // _CACHE_STEP * _CACHE_STEP
    return last.cache_read + written
