"""Show on the live cluster that the key, and nothing else, causes the incident."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from lab.alerts import Monitor
from lab.plan import Plan
from lab.rollouts import await_rollouts
from lab.world import World
from rootbench.entity import Entity
from rootbench.errors import RootbenchError
from rootbench.suites.proofs import Observation, Stage

# Longer than a change takes to reach a pod (6 s), leave an alert's window (15 s) and be evaluated (3 s).
HOLD_SECONDS = 25
SETTLE_SECONDS = 25
ALERT_SECONDS = 100
CURE_SECONDS = 120
CURED_SECONDS = 6


def observe(
    stage: Stage, causes: Sequence[Sequence[Entity]], harmless: bool, since: float, firing: set[str]
) -> Observation:
    return Observation(
        stage=stage,
        causes_in_place=[cause[0] for cause in causes],
        harmless_in_place=harmless,
        seconds=round(time.time() - since),
        firing=sorted(firing),
    )


def settle(plan: Plan, monitor: Monitor) -> None:
    """Give rollouts time to finish. The incident itself may hold any of them up, so none has to."""
    down = [alert.split("/")[1] for alert in plan.scenario.alerts.expected if alert.startswith(("Deployment", "Pod"))]
    with suppress(RootbenchError):
        await_rollouts(monitor.cluster, SETTLE_SECONDS, down)


def prove(plan: Plan, world: World, monitor: Monitor) -> Iterator[Observation]:
    """Start from the incident, with every step in place. A claim that fails raises RootbenchError."""
    key, expected = plan.scenario.key, plan.scenario.alerts.expected
    harmless = plan.with_roles("routine", "decoy", "trigger")

    world.undo(harmless)
    settle(plan, monitor)
    since = time.time()
    time.sleep(HOLD_SECONDS)
    with _or_else("undoing the harmless changes cured something"):
        yield observe("causes alone", key, False, since, monitor.await_firing(expected, HOLD_SECONDS))

    world.undo(plan.with_roles("fault"))
    world.take(harmless)
    since = time.time()
    _await_cure(monitor)
    yield observe("causes undone", [], True, since, monitor.firing())

    # Each starts from a quiet shop, so that no alert can be left over from another cause.
    for cause in key if len(key) > 1 else ():
        world.take(plan.faults_of(cause))
        _pull_triggers(plan, world)
        since = time.time()
        with _or_else(f"{cause[0]} alone causes no symptom"):
            yield observe("one cause alone", [cause], True, since, monitor.await_any(expected, ALERT_SECONDS))
        if cause is not key[-1]:
            world.undo(plan.faults_of(cause))
            _pull_triggers(plan, world)
            _await_cure(monitor)


def _pull_triggers(plan: Plan, world: World) -> None:
    """A trigger starts new pods, whether it is taken or undone."""
    for step in plan.with_roles("trigger"):
        (world.undo if world.holds(step) else world.take)([step])


def _await_cure(monitor: Monitor) -> None:
    with _or_else("undoing the root causes did not end the incident"):
        await_rollouts(monitor.cluster, CURE_SECONDS)
        monitor.await_quiet(CURED_SECONDS, CURE_SECONDS)


@contextmanager
def _or_else(failure: str) -> Iterator[None]:
    try:
        yield
    except RootbenchError as error:
        raise RootbenchError(f"{failure}: {error}") from error
