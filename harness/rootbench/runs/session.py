"""One start or resume of a run: check all that can fail for free, then play what is pending."""

import resource
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from rootbench.runs.blocking import block_on
from rootbench.runs.enrolment import enrol
from rootbench.runs.episode import Shared
from rootbench.runs.ledger import Purse
from rootbench.runs.outsiders import check_unchanged, open_runners
from rootbench.runs.plan import Plan
from rootbench.runs.preflight import check_models, inspect_sandbox, load_scenarios, open_backend, open_models
from rootbench.runs.records import Episode
from rootbench.runs.results import Run
from rootbench.runs.scheduler import Scheduler
from rootbench.runs.transcript import Reserve
from rootbench.sandboxes.executor import Backend
from rootbench.sandboxes.sandbox import SandboxError
from rootbench.scoring.precision import score_answer
from rootbench.suites.suite import Marking


@dataclass
class Progress:
    """A live view of a session, earlier sessions' episodes included."""

    planned: int
    purse: Purse
    finished: int = 0
    scores: list[float] = field(default_factory=list)
    """On the scenarios that have a cause to find."""

    def add(self, episode: Episode, marking: Marking) -> None:
        self.finished += 1
        if marking.key.status == "diagnosed":
            self.scores.append(score_answer(episode.answer, marking.key, marking.inventory).value)


def execute(plan: Plan, notify: Callable[[str], None], watch: Callable[[Progress], None]) -> Run:
    if plan.stored and not plan.pending:
        return plan.stored
    check_unchanged(plan.pending_arms)
    check_models(plan)
    backend = open_backend(plan, notify)
    scenarios = load_scenarios(plan)
    offers = block_on(inspect_sandbox(backend, plan, scenarios, notify)) if backend else {}
    outsiders = open_runners(plan.pending_arms, plan.suite.root, plan.folder.path, notify)
    with plan.folder.locked(), _swept(backend), outsiders as runners:
        run = enrol(plan, scenarios, backend.name if backend else None, offers)
        _allow_open_files(1024 + 8 * plan.experiment.concurrency)
        wanted, purse = set(plan.slots), run.spent()
        progress = Progress(len(wanted), purse)
        for earlier in (episode for episode in run.episodes if episode.slot in wanted):
            progress.add(earlier, run.marking(earlier.scenario))
        watch(progress)

        def on_episode(episode: Episode) -> None:
            progress.add(episode, scenarios[episode.scenario].marking)

        async def play() -> None:
            async with open_models(plan) as models:
                number = len(run.manifest.sessions) - 1
                shared = Shared(
                    plan.folder, reserve, number, backend, plan.arms, models, runners, scenarios, purse, notify
                )
                await Scheduler(shared, plan.forecast, on_episode).play(plan.pending, plan.experiment.concurrency)

        with Reserve(plan.folder.reserve_path).held(min(plan.experiment.concurrency, len(plan.pending))) as reserve:
            block_on(play())
    finished = Run(plan.folder.path)
    if not wanted.isdisjoint(finished.pending):
        finished.stopped = purse.stopped or "some episodes failed through no fault of the agent's"
    return finished


@contextmanager
def _swept(backend: Backend | None) -> Iterator[None]:
    """Clear away what a killed session left starting, and afterwards whatever this one leaves."""
    if backend:
        backend.sweep()
    try:
        yield
    finally:
        with suppress(SandboxError):  # An engine that has died must not hide the results.
            if backend:
                backend.sweep()


def _allow_open_files(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
