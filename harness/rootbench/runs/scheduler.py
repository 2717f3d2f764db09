"""Play a session's episodes side by side, until they are done or the run must stop."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable, Sequence

from rootbench.errors import RootbenchError
from rootbench.models.model import RunMustStop
from rootbench.runs.episode import Attempt, Shared
from rootbench.runs.estimate import Forecast
from rootbench.runs.records import Episode, Slot

FAILURES_IN_A_ROW = 5
"""So many episodes of one arm lost to the provider or the sandbox mean an outage, not bad luck."""


class Scheduler:
    def __init__(self, shared: Shared, forecast: Forecast, on_episode: Callable[[Episode], None]) -> None:
        self._shared = shared
        self._forecast = forecast
        self._on_episode = on_episode
        self._running: dict[asyncio.Task[Episode], Attempt] = {}
        self._failures: Counter[str] = Counter()

    async def play(self, slots: Sequence[Slot], concurrency: int) -> None:
        """When the run stops, requests under way are awaited, since they will be billed either way."""
        waiting = deque(slots)
        ended: asyncio.Queue[asyncio.Task[Episode]] = asyncio.Queue()
        try:
            while True:
                while waiting and len(self._running) < concurrency and self._may_start(waiting[0]):
                    attempt = Attempt(self._shared, waiting.popleft())
                    self._running[task := asyncio.create_task(attempt.play())] = attempt
                    task.add_done_callback(ended.put_nowait)
                if not self._running:
                    return
                task = await ended.get()
                self._settle(task, self._running.pop(task).slot)
        finally:
            for task in self._running:
                task.cancel()
            await asyncio.gather(*self._running, return_exceptions=True)

    def _may_start(self, slot: Slot) -> bool:
        """Start only what the budget looks able to finish: an episode that it cuts short is money for nothing."""
        purse = self._shared.purse
        try:
            purse.check()
        except RunMustStop:
            return False
        if purse.budget is None or not self._running:
            return True
        if self._shared.arms[slot.arm].is_outside and not self._forecast.is_measured(slot.arm):
            # It cannot be stopped part of the way, so one episode must show what it costs.
            return all(attempt.slot.arm != slot.arm for attempt in self._running.values())
        expected = self._forecast.episode_usd
        committed = sum(max((expected(a.slot.arm) or 0) - a.spent, 0) for a in self._running.values())
        return purse.spent + committed + (expected(slot.arm) or 0) <= purse.budget

    def _settle(self, task: asyncio.Task[Episode], slot: Slot) -> None:
        try:
            episode = task.result()
        except RunMustStop as error:
            self._shared.purse.stop(str(error))
        except OSError as error:
            self._shared.purse.stop(f"cannot write to {self._shared.folder.path}: {error.strerror}")
        except RootbenchError as error:
            self._shared.notify(f"{slot.scenario}, repeat {slot.repeat}, is left pending: {error}")
            self._failures[slot.arm] += 1
            if self._failures[slot.arm] >= FAILURES_IN_A_ROW:
                self._shared.purse.stop(f"{FAILURES_IN_A_ROW} episodes in a row failed; the last because {error}")
        else:
            self._failures[slot.arm] = 0
            self._forecast.learn(episode)
            self._on_episode(episode)
