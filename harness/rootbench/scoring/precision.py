"""Recall-gated precision: 0 if a root cause is missed, and otherwise TP / (TP + FP)."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rootbench.entity import Entity, spellings
from rootbench.inventory import Inventory
from rootbench.scoring.answer import Answer
from rootbench.scoring.key import Key, Role
from rootbench.scoring.matching import rule_that_fits

SCORING_VERSION = 2
"""Rises whenever some answer would score differently."""


@dataclass(frozen=True)
class Match:
    name: str
    verdict: Literal["true", "false", "repeat"]
    group: str | None
    why: str
    role: Role | None = None
    erratum: str | None = None


@dataclass(frozen=True)
class Score:
    value: float
    matches: list[Match]
    missed: list[str]


def score_answer(answer: Answer | None, key: Key, inventory: Inventory, errata: bool = True) -> Score:
    """No answer and an abstention both miss every cause. Where there is none, only the right status scores."""
    if answer and answer.status == key.status != "diagnosed":
        return Score(1.0, [], [])
    names = answer.names if answer and answer.status == "diagnosed" else []
    return _recall(names, key.tools) if key.tools else score_names(names, key, inventory, errata)


def _recall(called: Sequence[str], expected: Sequence[str]) -> Score:
    """Calls beyond those expected cost nothing."""
    matches = [
        Match(name, "true", name, "it was expected") if name in expected else Match(name, "false", None, "it is extra")
        for name in dict.fromkeys(called)
    ]
    missed = [name for name in expected if name not in called]
    return Score(1 - len(missed) / len(expected), matches, missed)


def score_names(names: Sequence[str], key: Key, inventory: Inventory, errata: bool = True) -> Score:
    counted: set[Hashable] = set()
    matches = []
    for name in names:
        for identity, match in _judge(name, key, inventory, errata):
            repeated = replace(match, verdict="repeat", why=f"{match.why}; it was already counted")
            matches.append(repeated if identity in counted else match)
            counted.add(identity)
    missed = [group.name for n, group in enumerate(key.groups) if group.root_cause and n not in counted]
    return Score(0.0 if missed or not counted else len(key.root_causes) / len(counted), matches, missed)


def _judge(name: str, key: Key, inventory: Inventory, errata: bool) -> list[tuple[Hashable, Match]]:
    """What a name counts as: every root cause that it fits, or else one false answer."""
    try:
        entity = inventory.resolve(name)
    except ValueError as error:
        return [(name.strip().lower(), Match(name, "false", None, str(error)))]
    fits = list(_groups_that_fit(name, entity, key, inventory, errata))
    workload = inventory.workload(entity)
    kind = "Deployment" if workload.kind == "Pod" else workload.kind
    identity = (workload.namespace, spellings(kind)[0], workload.name)
    unmatched = (identity, Match(name, "false", None, f"{entity} fits nothing in the key"))
    return [fit for fit in fits if fit[1].verdict == "true"] or fits[:1] or [unmatched]


def _groups_that_fit(
    name: str, entity: Entity, key: Key, inventory: Inventory, errata: bool
) -> Iterator[tuple[Hashable, Match]]:
    for number, group in enumerate(key.groups):
        for pattern in group.patterns:
            if (errata or not pattern.erratum) and (rule := rule_that_fits(entity, pattern, inventory)):
                if group.root_cause:
                    yield number, Match(name, "true", group.name, rule, group.role, pattern.erratum)
                else:
                    yield (
                        number,
                        Match(name, "false", group.name, f"{rule}, but that is no root cause", group.role),
                    )
                break
