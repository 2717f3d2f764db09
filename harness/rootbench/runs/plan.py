"""Turn an experiment into the episodes that are still to be played. Nothing here spends or writes."""

import secrets
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from rootbench.errors import RootbenchError, UsageError
from rootbench.runs.arms import Arm, build_arms
from rootbench.runs.continuity import reconciled
from rootbench.runs.estimate import Forecast, assumed_usd
from rootbench.runs.experiment import Experiment
from rootbench.runs.outsiders import located
from rootbench.runs.pricing import apply_prices
from rootbench.runs.records import Manifest, Slot
from rootbench.runs.results import Run
from rootbench.runs.store import RunFolder
from rootbench.suites.sources import BUNDLED, open_suite
from rootbench.suites.suite import Suite, select

MAX_EPISODES = 1_000_000

_SAME_AS_STORED = {"out", "budget", "concurrency", "sandbox", "price"}


@dataclass(frozen=True)
class ArmEstimate:
    arm: str
    pending: int
    usd: float | None
    measured: bool
    usd_at_cap: float | None
    """If every episode took all its turns."""


@dataclass(frozen=True)
class Plan:
    experiment: Experiment
    folder: RunFolder
    stored: Run | None
    kept: Manifest | None
    """What stays of the stored manifest."""
    suite: Suite
    arms: dict[str, Arm]
    slots: list[Slot]
    budget: float | None

    @property
    def concurrency(self) -> int:
        """A resume keeps it, since a rate limit may have set it and latency depends on it."""
        sessions = self.kept.sessions if self.kept and "concurrency" not in self.experiment.model_fields_set else []
        return (sessions[-1].concurrency if sessions else None) or self.experiment.concurrency

    @cached_property
    def pending(self) -> list[Slot]:
        finished = {episode.slot for episode in self.stored.episodes} if self.stored else set()
        return [slot for slot in self.slots if slot not in finished]

    @cached_property
    def pending_arms(self) -> list[Arm]:
        return [self.arms[label] for label in dict.fromkeys(slot.arm for slot in self.pending)]

    @property
    def pending_scenarios(self) -> list[str]:
        return list(dict.fromkeys(slot.scenario for slot in self.pending))

    @property
    def download_bytes(self) -> int:
        return self.suite.size_to_fetch(self.pending_scenarios, "scenario")

    @cached_property
    def forecast(self) -> Forecast:
        return Forecast(self.arms, self.stored.episodes if self.stored else ())

    def estimates(self) -> list[ArmEstimate]:
        estimates = []
        for label, arm in self.arms.items():
            pending = sum(slot.arm == label for slot in self.pending)
            each = (self.forecast.episode_usd(label), assumed_usd(arm, arm.design.max_turns))
            usd, at_cap = (None if usd is None else usd * pending for usd in each)
            estimates.append(ArmEstimate(label, pending, usd, self.forecast.is_measured(label), at_cap))
        return estimates


def make_plan(
    experiment: Experiment,
    notify: Callable[[str], None],
    arms: Sequence[Arm] | None = None,
    suite: Suite | None = None,
) -> Plan:
    """`arms` and `suite` take the place of those that the experiment names."""
    folder = RunFolder(experiment.out or _new_folder())
    folder.check_free()
    stored = Run(folder.path) if folder.exists else None
    before = stored.manifest if stored else None
    as_stored = before is not None and experiment.model_fields_set <= _SAME_AS_STORED
    if before and any(arm.routes for arm in before.arms.values()) != (suite is not None):
        command = "run" if suite else "route"
        raise UsageError(f"{folder.path} was made by `rootbench {command}`; resume it so, or choose another --out")
    if arms is None:
        arms = list(before.arms.values()) if before and as_stored else list(map(located, build_arms(experiment)))
    if not arms:
        raise UsageError("give a --model or an --agent; to resume a run as it was planned, give its --out alone")
    arms = apply_prices([arm.at_present_host() for arm in arms], experiment.price)
    kept, arms = reconciled(stored, arms, notify) if stored else (None, arms)
    suite = _same_suite(suite or _suite(experiment, before, notify), before)
    slots = list(before.slots()) if before and as_stored else _slots(experiment, arms, suite)
    # A run that stops early then has every arm on the same scenarios, and one repeat of each before any second.
    position = {id: number for number, id in enumerate(suite.ids())}
    slots.sort(key=lambda slot: (slot.repeat, position[slot.scenario]))
    budget = experiment.budget or (before.budget_usd if before else None)
    plan = Plan(experiment, folder, stored, kept, suite, {arm.label: arm for arm in arms}, slots, budget)
    if budget is not None:
        _check_prices(plan)
    suite.fetch(plan.pending_scenarios, "summary")
    for id in plan.pending_scenarios:
        suite.summary(id)  # A broken key is found before gigabytes are downloaded for the others.
    return plan


def _new_folder() -> Path:
    """A script may start several runs in one second."""
    return Path(f"runs/{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(2)}")


def _slots(experiment: Experiment, arms: Sequence[Arm], suite: Suite) -> list[Slot]:
    ids = select(suite, experiment.scenarios, experiment.split)
    repeats = experiment.repeats or suite.repeats
    if len(arms) * len(ids) * repeats > MAX_EPISODES:
        raise UsageError(f"the plan has more than {MAX_EPISODES:,} episodes; make several runs")
    return [Slot(arm.label, id, repeat + 1) for repeat in range(repeats) for id in ids for arm in arms]


def _suite(experiment: Experiment, before: Manifest | None, notify: Callable[[str], None]) -> Suite:
    if before is None:
        return open_suite(experiment.suite or BUNDLED, notify)
    source = experiment.suite or before.suite
    return open_suite(source, notify, before.revision if source == before.suite else None)


def _same_suite(suite: Suite, before: Manifest | None) -> Suite:
    if before and (suite.revision != before.revision or not before.scenarios.keys() <= set(suite.ids())):
        was = f"{before.suite}@{before.revision}" if before.revision else before.suite
        raise RootbenchError(f"cannot resume: the suite changed, and the run was made on {was}; choose another --out")
    return suite


def _check_prices(plan: Plan) -> None:
    """A budget counts every arm that has spent or will."""
    spent = {e.arm: plan.kept.arms[e.arm] for e in plan.stored.episodes} if plan.stored and plan.kept else {}
    for label, arm in {**spent, **plan.arms}.items():
        if arm.model and assumed_usd(arm, 1) is None:
            option = f"--price {shlex.quote(f'{arm.agent}=INPUT,CACHED,OUTPUT')}"
            raise UsageError(f"--budget cannot be held, since {label} has no known price; give it one with {option}")
