"""One start or resume of a run: check all that can fail for free, then play what is pending."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field

from rootbench.errors import require_posix
from rootbench.runs.blocking import block_on
from rootbench.runs.enrolment import amend, check_finished, enrol
from rootbench.runs.episode import Shared
from rootbench.runs.ledger import Purse
from rootbench.runs.outsiders import check_unchanged, open_runners
from rootbench.runs.plan import Plan
from rootbench.runs.preflight import (
    check_models,
    closing_models,
    connect_models,
    inspect_sandbox,
    load_scenarios,
    open_backend,
)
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
    check_finished(plan)
    if plan.stored and not plan.pending:
        return amend(plan, plan.stored)
    require_posix()
    check_unchanged(plan.pending_arms)
    with ExitStack() as stack:
        stack.enter_context(plan.folder.locked())
        shared, progress = _prepare(plan, notify, stack)
        watch(progress)
        block_on(_play(plan, shared, progress))
    finished = Run(plan.folder.path)
    if not set(plan.slots).isdisjoint(finished.pending):
        finished.stopped = shared.purse.stopped or "some episodes failed through no fault of the agent's"
    return finished


def _prepare(plan: Plan, notify: Callable[[str], None], stack: ExitStack) -> tuple[Shared, Progress]:
    check_models(plan)
    backend = open_backend(plan, notify)
    scenarios = load_scenarios(plan, notify)
    stack.enter_context(_swept(backend))
    offers = block_on(inspect_sandbox(backend, plan, scenarios, notify)) if backend else {}
    runners = stack.enter_context(open_runners(plan.pending_arms, plan.suite.root, plan.folder.path, notify))
    run = enrol(plan, scenarios, backend.name if backend else None, offers)
    at_once = min(plan.concurrency, len(plan.pending))
    _allow_open_files(1024 + 8 * at_once)
    reserve = stack.enter_context(Reserve(plan.folder.reserve_path).held(at_once))
    wanted, purse = set(plan.slots), run.spent()
    progress = Progress(len(wanted), purse)
    for earlier in (episode for episode in run.episodes if episode.slot in wanted):
        progress.add(earlier, run.marking(earlier.scenario))
    number, models = len(run.manifest.sessions) - 1, connect_models(plan)
    return Shared(plan.folder, reserve, number, backend, plan.arms, models, runners, scenarios, purse, notify), progress


async def _play(plan: Plan, shared: Shared, progress: Progress) -> None:
    def on_episode(episode: Episode) -> None:
        progress.add(episode, shared.scenarios[episode.scenario].marking)

    async with closing_models(shared.models):
        await Scheduler(shared, plan.forecast, on_episode).play(plan.pending, plan.concurrency)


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
    import resource  # Windows has none.

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
