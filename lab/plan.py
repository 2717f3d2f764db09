"""A scenario's steps, checked and put in order."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, model_validator

from lab import host, manifest
from lab.changes import Change
from lab.steps import Step, outcome, starting_state
from rootbench.documents import read_yaml, reading
from rootbench.entity import Entity
from rootbench.suites.proofs import Role
from rootbench.suites.scenario_file import ScenarioFile, Strict, read_scenario

MIN_HARMLESS = 15
EARLIER = 8
"""How many routine changes are made before the window."""
_START_PODS = ("Deployment", "Job", "CronJob", "Experiment", "HorizontalPodAutoscaler")
ROUTINE = host.LAB / "routine.yaml"


class Steps(Strict):
    """As a scenario file writes them."""

    faults: tuple[Change, ...] = ()
    """Each changes an object of the key."""
    trigger: tuple[Change, ...] = ()
    """Harmless changes that set the faults off. With a trigger, the faults are older than the window."""
    decoys: tuple[Change, ...] = ()
    """Harmless changes that look guilty in this incident."""
    history: tuple[Change, ...] = ()
    """Harmless changes from before the window."""
    routine: int = Field(default=15, ge=0)
    """How many everyday changes to draw from routine.yaml for the window."""
    alone: bool = False
    """The fault burns CPU, which other labs on the machine would feel."""

    @model_validator(mode="after")
    def _trigger_is_another_object(self) -> Self:
        if shared := {c.target for c in self.faults} & {c.target for c in self.trigger}:
            raise ValueError(f"{min(shared)} is changed by both a fault and the trigger")
        return self


@dataclass(frozen=True)
class Plan:
    id: str
    scenario: ScenarioFile
    alone: bool
    before: Sequence[Step]
    """Taken before the quiet baseline."""
    during: Sequence[Step]

    @property
    def steps(self) -> list[Step]:
        return [*self.before, *self.during]

    def with_roles(self, *roles: Role) -> list[Step]:
        return [step for step in self.steps if step.role in roles]

    def faults_of(self, cause: Sequence[Entity]) -> list[Step]:
        return [step for step in self.with_roles("fault") if step.change.target in cause]

    @property
    def digest(self) -> str:
        """Changes with the shop's edition, the steps and the expected alerts, and with nothing else."""
        steps = (part for step in self.steps for part in (step.role, step.change))
        return _digest(manifest.EDITION, *self.scenario.alerts.expected, *steps)

    @property
    def explained(self) -> list[str]:
        """Patterns for the alerts that may fire: those listed, and any about a cause or a victim."""
        alerts, hurt = self.scenario.alerts, [*self.scenario.victims, *chain(*self.scenario.key)]
        return [*alerts.expected, *alerts.possible, *(f"*/{entity.name}" for entity in hurt)]


class _Recordable(BaseModel):
    steps: Steps


def read_plan(path: Path) -> Plan:
    scenario = read_scenario(path)
    with reading(path):
        steps = _Recordable.model_validate({"steps": scenario.steps}).steps
        plan = Plan(path.stem, scenario, steps.alone, *_order(path.stem, steps, scenario))
        _check(plan)
    return plan


def _order(id: str, steps: Steps, scenario: ScenarioFile) -> tuple[list[Step], list[Step]]:
    """Harmless changes fall on both sides of the breaking ones, which are never first or last."""
    taken = {change.target for change in (*steps.faults, *steps.trigger, *steps.decoys, *steps.history)}
    drawn = _draw(id, taken | {entity for cause in scenario.key for entity in cause})
    if steps.routine + EARLIER > len(drawn):
        raise ValueError(f"steps.routine: only {len(drawn) - EARLIER} routine changes are free to draw")
    dice = random.Random(id)
    before = [Step("history", change) for change in (*steps.history, *drawn[:EARLIER])]
    during = [Step("routine", change) for change in drawn[EARLIER : EARLIER + steps.routine]]
    during += [Step("decoy", change) for change in steps.decoys]
    dice.shuffle(during)
    faults = [Step("fault", change) for change in steps.faults]
    if not steps.trigger:
        return before, _among(during, faults, dice)
    # An old fault may bar new pods, so it comes once the history's own rollouts are done.
    own = len(steps.history)
    rolling = [step for step in before[own:] if step.change.target.kind in _START_PODS]
    quiet = [step for step in before[own:] if step not in rolling]
    triggers = [Step("trigger", change) for change in steps.trigger]
    return before[:own] + rolling + _among(quiet, faults, dice), _among(during, triggers, dice)


def _draw(id: str, taken: set[Entity]) -> list[Change]:
    """One routine change an object. Each has its own lot, so a new one leaves most scenarios' draws alone."""
    lots = sorted(read_yaml(ROUTINE, list[Change]), key=lambda change: _digest(id, change))
    first: dict[Entity, Change] = {}
    for change in lots:
        first.setdefault(change.target, change)
    return [change for target, change in first.items() if target not in taken]


def _among(harmless: list[Step], breaking: Sequence[Step], dice: random.Random) -> list[Step]:
    mixed = list(harmless)
    places = sorted(dice.randint(len(harmless) // 4, len(harmless) * 3 // 4) for _ in breaking)
    for place, step in reversed(list(zip(places, breaking, strict=True))):
        mixed.insert(place, step)
    return mixed


def _digest(*parts: str | Change) -> str:
    texts = (part if isinstance(part, str) else part.model_dump_json(exclude_defaults=True) for part in parts)
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()


def _check(plan: Plan) -> None:
    scenario = plan.scenario
    if scenario.key and not scenario.alerts.expected:
        raise ValueError("alerts.expected: name the alerts that the fault sets off")
    if (harmless := len(plan.with_roles("routine", "decoy"))) < MIN_HARMLESS:
        raise ValueError(f"steps: {harmless} harmless changes; a scenario needs {MIN_HARMLESS}")
    answers = {entity for cause in scenario.key for entity in cause}
    if strays := {step.change.target for step in plan.with_roles("fault")} - answers:
        raise ValueError(f"steps.faults changes {min(strays)}, which is not in the key")
    for cause in scenario.key:
        if not plan.faults_of(cause):
            raise ValueError(f"steps.faults has no change to the root cause {cause[0]}")
    shop = manifest.objects(manifest.PLATFORM + manifest.APPLICATIONS, postgres_user=0)
    outcome(starting_state(shop), ((step, "2000-01-01T00:00:00Z") for step in plan.steps))
