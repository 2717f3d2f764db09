"""Play one episode: open a sandbox, let the agent work, and store the outcome."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractAsyncContextManager, AsyncExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property

from rootbench.agents.agent import Agent, StopReason, Task
from rootbench.agents.gate import Gate
from rootbench.agents.loop import Loop
from rootbench.agents.outside.agent import Outside
from rootbench.agents.outside.runner import Runner
from rootbench.agents.router import Router
from rootbench.agents.tools import Toolbox
from rootbench.errors import RootbenchError
from rootbench.evidence.guide import describe_evidence
from rootbench.evidence.triage import triage
from rootbench.models.model import HistoryRejected, RunMustStop
from rootbench.models.prices import ListPrice
from rootbench.models.remote import RemoteModel
from rootbench.runs.arms import Arm
from rootbench.runs.casting import cast
from rootbench.runs.ledger import Purse, enter_reports
from rootbench.runs.meter import Metered
from rootbench.runs.outcome import Outcome
from rootbench.runs.past import Diverged, Past, Recalling, can_go_on
from rootbench.runs.records import Episode, Slot, Spend
from rootbench.runs.store import RunFolder
from rootbench.runs.transcript import Reserve, Transcript
from rootbench.sandboxes.executor import Backend, open_sandbox
from rootbench.sandboxes.sandbox import NoSandbox, Sandbox
from rootbench.suites.suite import Scenario


@dataclass(frozen=True)
class Shared:
    """What the episodes of one session share."""

    folder: RunFolder
    reserve: Reserve
    session: int
    backend: Backend | None
    """None if no arm runs commands."""
    arms: Mapping[str, Arm]
    models: Mapping[str, RemoteModel]
    runners: Mapping[str, Runner]
    """The outside agents, by name."""
    scenarios: Mapping[str, Scenario]
    purse: Purse
    notify: Callable[[str], None]

    @cached_property
    def turn_to_start(self) -> AbstractAsyncContextManager[object]:
        """Episodes that start together stay in step, and then queue for the processor on every turn."""
        most = self.backend.starts_at_once if self.backend else None
        return asyncio.Semaphore(most) if most else nullcontext()


class Attempt:
    def __init__(self, shared: Shared, slot: Slot) -> None:
        self.slot = slot
        self._shared = shared
        self._arm, self._scenario = shared.arms[slot.arm], shared.scenarios[slot.scenario]
        self._timer = asyncio.timeout(None)
        self._meter: Metered | None = None
        self._outside: Outside | None = None
        self._reported = Spend(), Spend()

    @property
    def spent(self) -> float:
        return self._meter.spend.known_usd(self._arm.price) if self._meter else 0

    async def play(self) -> Episode:
        """Raises a RootbenchError if the failure is not the agent's, which leaves the episode pending."""
        folder, reserve = self._shared.folder, self._shared.reserve
        last, new = folder.attempts(self.slot)
        if last and self._arm.model and can_go_on(events := folder.events(last.name)):
            with suppress(Diverged):
                return await self._play(Transcript(last, Past(events), reserve))
        return await self._play(Transcript(new, Past(), reserve))

    async def _play(self, transcript: Transcript) -> Episode:
        async with AsyncExitStack() as lifetime:
            async with self._shared.turn_to_start:
                opened = await lifetime.enter_async_context(self._sandbox())
            if not transcript.past.events:
                transcript.write({"type": "start", **self.slot._asdict()})
            agent, sandbox = self._agent(transcript), Recalling(opened, transcript.past)
            tools = Toolbox(sandbox, transcript.step, self._gate())
            with _noting_interruption(transcript), self._entering_reports(transcript):
                await sandbox.restore()
                transcript.start_clock()
                stop_reason = await self._investigate(agent, tools, transcript.past)
            if transcript.past:
                raise Diverged
            outcome = Outcome(stop_reason, tools, transcript, self._meter, self._outside, self._reported)
            reference = self._scenario.investigation if self._arm.runs_commands else None
            episode = outcome.episode(self.slot, self._shared.session, reference)
            self._shared.folder.add_episode(episode)
        return episode

    def _sandbox(self) -> AbstractAsyncContextManager[Sandbox]:
        if self._shared.backend is None or not self._arm.runs_commands:
            return nullcontext(NoSandbox())
        return open_sandbox(self._shared.backend, self._scenario.staged, self._arm.design.whitelist_rules)

    def _gate(self) -> Gate | None:
        rule, staged = self._arm.design.evidence, self._scenario.staged
        if rule == "none":
            return None
        return Gate(staged.inventory(), triage(staged).suspects() if rule == "exclusion" else None)

    def _agent(self, transcript: Transcript) -> Agent:
        arm, shared = self._arm, self._shared
        if arm.is_outside:
            self._outside = Outside(shared.runners[arm.agent], arm.design, transcript.write, self._warn)
            return self._outside
        if arm.model is None:
            return cast(arm.agent, self._scenario, arm.design.max_turns)
        model, prices = shared.models[arm.label], ListPrice(arm.model)
        self._meter = Metered(model, prices, arm.price, shared.purse, transcript, self._wait)
        if offered := self._scenario.tools:
            return Router(self._meter, arm.design.prompt_text, offered)
        return Loop(self._meter, arm.design, shared.folder.cache_key(transcript.path))

    @contextmanager
    def _entering_reports(self, transcript: Transcript) -> Iterator[None]:
        try:
            yield
        finally:
            if outside := self._outside:
                purse, price = self._shared.purse, self._arm.price
                self._reported = enter_reports(outside.reports, outside.was_stopped, price, purse, transcript.write)

    async def _investigate(self, agent: Agent, tools: Toolbox, past: Past) -> StopReason:
        staged, limit = self._scenario.staged, self._arm.design.episode_timeout
        self._timer = asyncio.timeout(limit and limit - past.seconds + past.waited)
        try:
            async with self._timer:
                return await agent.investigate(Task(self._scenario.page, describe_evidence(staged), staged), tools)
        except (TimeoutError, asyncio.CancelledError):
            if self._meter:
                self._meter.break_off()
            if self._timer.expired():
                # An outside agent may have answered, and only been slow to leave.
                return (self._outside and self._outside.ending) or "timeout"
            raise

    def _warn(self, text: str) -> None:
        self._shared.notify(f"{self.slot.arm} on {self.slot.scenario}: {text}")

    def _wait(self, reason: str, seconds: float) -> None:
        self._shared.notify(f"{self.slot.arm}: {reason}; trying again in {seconds:.1f} s")
        if (deadline := self._timer.when()) is not None and not self._timer.expired():
            self._timer.reschedule(deadline + seconds)  # A provider's trouble is not the agent's slowness.


@contextmanager
def _noting_interruption(transcript: Transcript) -> Iterator[None]:
    """Leave word for a resume of why the attempt did not finish."""
    try:
        yield
    except (RootbenchError, asyncio.CancelledError) as error:
        stopped = isinstance(error, RunMustStop | asyncio.CancelledError)
        cause = "stop" if stopped else "history" if isinstance(error, HistoryRejected) else "failure"
        with suppress(OSError):
            transcript.write({"type": "interruption", "cause": cause})
        raise
