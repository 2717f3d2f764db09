"""One start or resume of a run: check all that can fail for free, then play what is pending."""

import resource
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

from rootbench.runs.enrolment import enrol
from rootbench.runs.episode import Stage
from rootbench.runs.ledger import Purse
from rootbench.runs.plan import Plan
from rootbench.runs.preflight import inspect_sandbox, load_scenarios, open_models
from rootbench.runs.records import Episode
from rootbench.runs.results import Run
from rootbench.runs.scheduler import Scheduler
from rootbench.sandboxes.backends import choose_backend
from rootbench.sandboxes.executor import Backend
from rootbench.sandboxes.sandbox import SandboxError
from rootbench.scoring.precision import score_answer


@dataclass
class Progress:
    """A live view of a session, earlier sessions' episodes included."""

    planned: int
    purse: Purse
    finished: int = 0
    points: float = 0


async def execute(plan: Plan, notify: Callable[[str], None], watch: Callable[[Progress], None]) -> Run:
    if plan.stored and not plan.pending:
        return plan.stored
    async with AsyncExitStack() as stack:
        models = await open_models(plan, stack)
        backend = None
        if any(arm.runs_commands for arm in plan.arms.values()):
            hidden = [plan.suite.root, plan.folder.path]
            backend = choose_backend(plan.experiment.sandbox, plan.folder.label, hidden, notify)
        scenarios = load_scenarios(plan)
        offers = await inspect_sandbox(backend, plan, scenarios, notify) if backend else {}
        stack.enter_context(plan.folder.locked())
        run = enrol(plan, scenarios, backend.name if backend else None, offers)
        if backend:
            backend.sweep()
            stack.callback(_sweep_quietly, backend)
        _allow_open_files(1024 + 8 * plan.experiment.concurrency)

        wanted, purse = set(plan.slots), run.spent()
        earlier = [run.score(episode).value for episode in run.episodes if episode.slot in wanted]
        watch(progress := Progress(len(wanted), purse, len(earlier), sum(earlier)))

        def on_episode(episode: Episode) -> None:
            marking = scenarios[episode.scenario].marking
            progress.finished += 1
            progress.points += score_answer(episode.answer, marking.key, marking.inventory).value

        number = len(run.manifest.sessions) - 1
        stage = Stage(plan.folder, number, backend, plan.arms, models, scenarios, purse, notify)
        await Scheduler(stage, plan.forecast, on_episode).play(plan.pending, plan.experiment.concurrency)
    run = Run(plan.folder.path)
    if not wanted.isdisjoint(run.pending):
        run.stopped = purse.stopped or "some episodes failed through no fault of the agent's"
    return run


def _sweep_quietly(backend: Backend) -> None:
    with suppress(SandboxError):  # An engine that has died must not hide the results.
        backend.sweep()


def _allow_open_files(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
