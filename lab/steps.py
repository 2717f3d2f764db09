"""A step is a change and its role in a scenario. What steps lead to is worked out here, with no cluster."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from lab.changes import Change, Create, Run, StopKubelet
from lab.merging import Object
from rootbench.entity import Entity
from rootbench.evidence.objects import entity_of
from rootbench.suites.proofs import Role


@dataclass(frozen=True, eq=False)
class Step:
    role: Role
    change: Change


def starting_state(objects: Iterable[Object]) -> dict[Entity, Object]:
    return {entity_of(item): item for item in objects}


def outcome(start: Mapping[Entity, Object], timed: Iterable[tuple[Step, str]]) -> dict[Entity, Object]:
    """The objects after these steps, each taken at its time. Raises ValueError if one cannot be taken."""
    state = dict(start)
    for step, now in timed:
        change, target = step.change, step.change.target
        if isinstance(change, Create | Run):
            if target in state:
                raise ValueError(f"a {step.role} step creates {target}, which exists")
            state[target] = change.build(state)
        elif target not in state:
            raise ValueError(f"a {step.role} step changes {target}, which does not exist")
        elif isinstance(change, StopKubelet):
            continue
        elif (changed := change.apply(state[target], now)) is None:
            del state[target]
        elif changed == state[target]:
            raise ValueError(f"a {step.role} step leaves {target} as it was")
        else:
            state[target] = changed
    return state
