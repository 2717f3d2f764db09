"""A scenario's steps, checked and put in order."""

import hashlib
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from lab import host, manifest
from lab.merging import Object
from lab.steps import Change, Create, Steps
from rootbench.documents import read_yaml, reading
from rootbench.entity import Entity
from rootbench.suites.scenario_file import ScenarioFile, read_scenario

MIN_HARMLESS = 15
ROUTINE = host.LAB / "routine.yaml"

Role = Literal["history", "routine", "decoy", "trigger", "fault"]


@dataclass(frozen=True, eq=False)
class Step:
    role: Role
    change: Change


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
        """Changes with whatever in the file shapes the recording, and with nothing else."""
        recipe = self.scenario.model_dump_json(include={"key", "steps"}) + str(self.scenario.alerts.expected)
        return hashlib.sha256(recipe.encode()).hexdigest()


class _Recordable(BaseModel):
    steps: Steps


def read_plan(path: Path) -> Plan:
    scenario = read_scenario(path)
    with reading(path):
        steps = _Recordable.model_validate({"steps": scenario.steps}).steps
        plan = Plan(path.stem, scenario, steps.alone, *_order(steps, scenario, random.Random(path.stem)))
        _check(plan)
    return plan


def _order(steps: Steps, scenario: ScenarioFile, dice: random.Random) -> tuple[list[Step], list[Step]]:
    """Harmless changes fall on both sides of the breaking ones, which are never first or last."""
    taken = {change.target for change in (*steps.faults, *steps.trigger, *steps.decoys, *steps.history)}
    taken |= {entity for cause in scenario.key for entity in cause}
    pool = [change for change in read_yaml(ROUTINE, list[Change]) if change.target not in taken]
    if steps.routine > len(pool):
        raise ValueError(f"steps.routine: only {len(pool)} routine changes are free to draw")
    during = [Step("routine", change) for change in dice.sample(pool, steps.routine)]
    during += [Step("decoy", change) for change in steps.decoys]
    dice.shuffle(during)
    before = [Step("history", change) for change in steps.history]
    breaking = [Step("fault", change) for change in steps.faults]
    if steps.trigger:
        before, breaking = before + breaking, [Step("trigger", change) for change in steps.trigger]
    places = sorted(dice.randint(len(during) // 4, len(during) * 3 // 4) for _ in breaking)
    for place, step in reversed(list(zip(places, breaking, strict=True))):
        during.insert(place, step)
    return before, during


def _check(plan: Plan) -> None:
    scenario = plan.scenario
    if not scenario.alerts.expected:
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
    outcome(starting_state(shop), ((step, "") for step in plan.steps))


def starting_state(objects: Iterable[Object]) -> dict[Entity, Object]:
    """The lab made the nodes but wrote none of their fields, so a change to one starts from nothing."""
    nodes: dict[Entity, Object] = {Entity.of(None, "Node", name): {} for name in manifest.NODES}
    return nodes | {manifest.entity_of(item): item for item in objects}


def outcome(start: Mapping[Entity, Object], timed: Iterable[tuple[Step, str]]) -> dict[Entity, Object]:
    """The objects after these steps, each taken at its time. Raises ValueError if one cannot be taken."""
    state = dict(start)
    for step, now in timed:
        change, target = step.change, step.change.target
        if isinstance(change, Create):
            if target in state:
                raise ValueError(f"a {step.role} step creates {target}, which exists")
            state[target] = change.create
        elif target not in state:
            raise ValueError(f"a {step.role} step changes {target}, which does not exist")
        elif (changed := change.apply(state[target], now)) is None:
            del state[target]
        elif changed == state[target]:
            raise ValueError(f"a {step.role} step leaves {target} as it was")
        else:
            state[target] = changed
    return state
