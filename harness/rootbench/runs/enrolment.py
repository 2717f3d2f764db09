"""Pin a session's inputs in the run, and refuse any that differ from what is pinned already."""

from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.metadata import version

from rootbench.errors import RootbenchError
from rootbench.runs.continuity import fingerprint, has_changed, refuse_change
from rootbench.runs.plan import Plan
from rootbench.runs.records import Manifest, Pin, Session
from rootbench.runs.results import Run
from rootbench.sandboxes.backends import Offer
from rootbench.scoring.precision import SCORING_VERSION
from rootbench.suites.suite import Scenario


def enrol(plan: Plan, scenarios: Mapping[str, Scenario], sandbox: str | None, offers: dict[str, Offer]) -> Run:
    """Add this session and all that it plans to the run's manifest."""
    folder, suite = plan.folder, plan.suite
    fresh = Manifest(suite=suite.name, revision=suite.revision, scoring_version=SCORING_VERSION)
    before = plan.kept or fresh
    _check_untouched(plan)
    pins = {id: _pin(plan, scenario) for id, scenario in scenarios.items()}
    for id in pins.keys() & before.scenarios.keys():
        if pins[id].fingerprint != before.scenarios[id].fingerprint:
            raise refuse_change(id)
    planned = {arm: dict(repeats) for arm, repeats in before.planned.items()}
    for label in plan.arms:
        planned.setdefault(label, {})
    for arm, id, repeat in plan.slots:
        planned[arm][id] = max(repeat, planned[arm].get(id, 0))
    session = Session(
        started=datetime.now(UTC),
        version=version("rootbench"),
        sandbox=sandbox,
        offers=offers,
        concurrency=plan.concurrency,
    )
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


def check_finished(plan: Plan) -> None:
    """Otherwise the results of a scenario as it was would pass for those of the scenario as it is."""
    for id in sorted({slot.scenario for slot in plan.slots}.difference(plan.pending_scenarios)):
        if plan.kept and has_changed(plan.suite, id, plan.kept):
            raise refuse_change(id)


def amend(plan: Plan, stored: Run) -> Run:
    """A plan that has nothing left to play may still bring a price or a budget, or leave out a false start."""
    amended = (plan.kept or stored.manifest).model_copy(update={"budget_usd": plan.budget})
    if amended == stored.manifest:
        return stored
    with plan.folder.locked():
        _check_untouched(plan)
        plan.folder.write_manifest(amended)
    return Run(plan.folder.path)


def _check_untouched(plan: Plan) -> None:
    folder = plan.folder
    seen = (plan.stored.manifest, len(plan.stored.episodes)) if plan.stored else None
    if folder.exists and (folder.manifest(), len(folder.episodes())) != seen:
        raise RootbenchError(f"another process has just written to {folder.path}; try again")


def _pin(plan: Plan, scenario: Scenario) -> Pin:
    summary = plan.suite.summary(scenario.id)
    about = {name: getattr(summary, name) for name in ("split", "difficulty", "mechanism", "family")}
    return Pin(fingerprint=fingerprint(scenario), **about)
