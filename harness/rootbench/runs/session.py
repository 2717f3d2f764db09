"""One start or resume of a run: check all that can fail for free, then play what is pending."""

import asyncio
import hashlib
import json
import resource
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version

from rootbench.errors import RootbenchError
from rootbench.evidence.format import TOPOLOGY
from rootbench.models.remote import RemoteModel
from rootbench.runs.casting import cast
from rootbench.runs.episode import Stage
from rootbench.runs.ledger import Purse
from rootbench.runs.plan import Plan
from rootbench.runs.records import Episode, Manifest, Pin, Session
from rootbench.runs.results import Run
from rootbench.runs.scheduler import Scheduler
from rootbench.sandboxes.backends import choose_backend, kubectl_version, probe
from rootbench.sandboxes.executor import Backend
from rootbench.sandboxes.sandbox import SandboxError
from rootbench.scoring.precision import SCORING_VERSION, score_answer
from rootbench.suites.suite import Scenario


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
        models = await _open_models(plan, stack)
        backend = choose_backend(
            plan.experiment.sandbox, plan.folder.label, [plan.suite.root, plan.folder.path], notify
        )
        scenarios = _load_scenarios(plan)
        session = await _inspect(backend, plan, scenarios, notify)
        stack.enter_context(plan.folder.locked())
        run = _enrol(plan, scenarios, session)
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


async def _open_models(plan: Plan, stack: AsyncExitStack) -> dict[str, RemoteModel]:
    shared: dict[tuple[str, str | None], RemoteModel] = {}
    models = {}
    for label in dict.fromkeys(slot.arm for slot in plan.pending):
        if spec := (arm := plan.arms[label]).model:
            if (identity := (arm.agent, arm.design.reasoning_effort)) not in shared:
                shared[identity] = RemoteModel(spec, arm.design.reasoning_effort)
                stack.push_async_callback(shared[identity].close)
            models[label] = shared[identity]
    # A lone model's first request fails for free. Beside others, it would fail after they had spent.
    if len(by_name := {name: model for (name, _), model in shared.items()}) > 1:
        await asyncio.gather(*(model.check_name() for model in by_name.values()))
    return models


def _load_scenarios(plan: Plan) -> dict[str, Scenario]:
    plan.suite.fetch(plan.pending_scenarios, "scenario")
    scenarios = {id: plan.suite.scenario(id) for id in plan.pending_scenarios}
    if bare := [
        id for id, s in scenarios.items() if all(p.name == TOPOLOGY for p in s.staged.snapshot.iterdir())
    ]:
        others = f" and {len(bare) - 1} more have" if len(bare) > 1 else " has"
        raise RootbenchError(f"{bare[0]}{others} a key but no evidence; choose the others with --scenario")
    for arm in plan.arms.values():
        for scenario in scenarios.values() if arm.model is None else ():
            cast(arm.agent, scenario)
    return scenarios


async def _inspect(
    backend: Backend, plan: Plan, scenarios: Mapping[str, Scenario], notify: Callable[[str], None]
) -> Session:
    whitelists = {arm.design.whitelist: arm.design.whitelist_rules for arm in plan.arms.values()}
    first = next(iter(scenarios.values())).staged
    offers = {name: await probe(backend, rules, first) for name, rules in whitelists.items()}
    for name, rules in whitelists.items():
        if not rules.is_open and (absent := sorted(rules.programs - set(offers[name].programs))):
            notify(f"The whitelist {name} allows programs that this sandbox lacks: {', '.join(absent)}.")
        if not rules.is_open and "seccomp" not in offers[name].enforcement:
            notify(f"This kernel cannot check arguments as programs start, so {name} holds only in part.")
    needs_kubectl = any(rules.is_open or "kubectl" in rules.programs for rules in whitelists.values())
    if (
        needs_kubectl
        and backend.name == "bubblewrap"
        and not all(s.staged.is_recorded for s in scenarios.values())
    ):
        await kubectl_version(backend)
    return Session(
        started=datetime.now(UTC), version=version("rootbench"), sandbox=backend.name, offers=offers
    )


def _enrol(plan: Plan, scenarios: Mapping[str, Scenario], session: Session) -> Run:
    """Add this session and all that it plans to the run's manifest."""
    folder, suite = plan.folder, plan.suite
    fresh = Manifest(suite=suite.name, revision=suite.revision, scoring_version=SCORING_VERSION)
    before = plan.stored.manifest if plan.stored else fresh
    episodes = len(plan.stored.episodes) if plan.stored else 0
    if folder.exists and (folder.manifest() != before or len(folder.episodes()) != episodes):
        raise RootbenchError(f"another process has just written to {folder.path}; try again")
    pins = {id: _pin(plan, scenario) for id, scenario in scenarios.items()}
    for id in pins.keys() & before.scenarios.keys():
        if pins[id].fingerprint != before.scenarios[id].fingerprint:
            raise RootbenchError(
                f"cannot resume: the page, key or evidence of {id} changed; choose another --out"
            )
    planned = {arm: dict(repeats) for arm, repeats in before.planned.items()}
    for label in plan.arms:
        planned.setdefault(label, {})
    for arm, id, repeat in plan.slots:
        planned[arm][id] = max(repeat, planned[arm].get(id, 0))
    changes = {
        "suite": suite.name,
        "budget_usd": plan.budget,
        "arms": {**before.arms, **plan.arms},
        "scenarios": {**before.scenarios, **pins},
        "planned": planned,
        "sessions": [*before.sessions, session],
    }
    folder.write_manifest(before.model_copy(update=changes))
    for id, scenario in scenarios.items():
        folder.write_marking(id, scenario.marking)
    return Run(folder.path)


def _pin(plan: Plan, scenario: Scenario) -> Pin:
    facts = [scenario.page, scenario.marking.key.model_dump(), scenario.staged.sizes()]
    summary = plan.suite.summary(scenario.id)
    about = {name: getattr(summary, name) for name in ("split", "difficulty", "mechanism", "family")}
    return Pin(fingerprint=hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16], **about)


def _sweep_quietly(backend: Backend) -> None:
    with suppress(SandboxError):  # An engine that has died must not hide the results.
        backend.sweep()


def _allow_open_files(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
