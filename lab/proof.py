"""Show on the live cluster that the key, and nothing else, causes the incident."""

import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Literal

from lab.alerts import STANDING, Monitor, listed
from lab.deploy import await_rollouts
from lab.plan import Plan, Role
from lab.world import World
from rootbench.entity import Entity
from rootbench.errors import RootbenchError
from rootbench.suites.scenario_file import Name, Strict

# Longer than a change takes to reach a pod (6 s), leave an alert's window (15 s) and be evaluated (3 s).
HOLD_SECONDS = 25
CURE_SECONDS = 120
CURED_SECONDS = 6


class TakenStep(Strict):
    at: datetime
    role: Role
    entity: Name


class Observation(Strict):
    stage: Literal["baseline", "incident", "causes alone", "one cause alone", "causes undone"]
    causes_in_place: list[Name]
    harmless_in_place: bool
    """Whether the window's routine changes, decoys and trigger were."""
    seconds: int
    """How long that state was watched."""
    firing: list[str]


class Proof(Strict):
    format: Literal[1] = 1
    scenario: str
    recipe_sha256: str
    archive_sha256: str
    steps: list[TakenStep]
    observations: list[Observation]


def observe(
    stage: str, causes: Sequence[Sequence[Entity]], harmless: bool, since: float, firing: set[str]
) -> Observation:
    return Observation.model_validate(
        {
            "stage": stage,
            "causes_in_place": [cause[0] for cause in causes],
            "harmless_in_place": harmless,
            "seconds": round(time.time() - since),
            "firing": sorted(firing),
        }
    )


def settle(plan: Plan, monitor: Monitor) -> None:
    """Wait for rollouts, except those that the incident itself may hold up."""
    blamed = [entity for cause in plan.scenario.key for entity in cause]
    down = [alert.split("/")[1] for alert in plan.scenario.alerts.expected if alert.startswith("Deployment")]
    await_rollouts(monitor.cluster, 90, [*(e.name for e in blamed if e.kind == "Deployment"), *down])


def prove(plan: Plan, world: World, monitor: Monitor) -> Iterator[Observation]:
    """Start from the incident, with every step in place. A claim that fails raises RootbenchError."""
    key, expected = plan.scenario.key, plan.scenario.alerts.expected
    faults, harmless = plan.with_roles("fault"), plan.with_roles("routine", "decoy", "trigger")

    world.undo(harmless)
    settle(plan, monitor)
    since = _hold()
    try:
        yield observe("causes alone", key, False, since, monitor.await_firing(expected, HOLD_SECONDS))
    except RootbenchError as error:
        raise RootbenchError(f"undoing the harmless changes cured something: {error}") from error

    for cause in key if len(key) > 1 else ():
        world.take(plan.faults_of(cause))
        world.undo(step for step in faults if step not in plan.faults_of(cause))
        settle(plan, monitor)
        since, firing = _hold(), monitor.firing()
        if firing.isdisjoint(expected):
            raise RootbenchError(f"{cause[0]} alone keeps no symptom; firing: {listed(firing - STANDING)}")
        yield observe("one cause alone", [cause], False, since, firing)

    world.undo(faults)
    world.take(harmless)
    since = time.time()
    try:
        await_rollouts(monitor.cluster, CURE_SECONDS)
        monitor.await_quiet(CURED_SECONDS, CURE_SECONDS)
    except RootbenchError as error:
        raise RootbenchError(f"undoing the root causes did not end the incident: {error}") from error
    yield observe("causes undone", [], True, since, monitor.firing())


def _hold() -> float:
    since = time.time()
    time.sleep(HOLD_SECONDS)
    return since
