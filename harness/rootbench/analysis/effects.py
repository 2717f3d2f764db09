"""The effect of each design setting, from arms that differ in that setting alone."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from rootbench.agents.design import Design
from rootbench.analysis.paired import Gap, differences, paired_tests
from rootbench.analysis.sources import Case, Entrant

_CONTENT = {"whitelist": "whitelist_rules", "prompt": "prompt_text"}
SETTINGS = tuple(name for name in Design.model_fields if name not in _CONTENT.values())

_Match = tuple[list[Entrant], list[Entrant]]
"""The arms before and after a change that are alike in all else. A side has several if runs repeat an arm."""


@dataclass(frozen=True)
class Effect:
    """What changing one setting from `before` to `after` did. Every difference is after - before."""

    setting: str
    before: str
    after: str
    gap: Gap
    turns: float
    cost_usd: float | None
    matches: int
    """How many pairs of otherwise equal arms it is the mean of."""


def design_settings(design: Design) -> dict[str, str]:
    """By the option's name."""
    values = {name.replace("_", "-"): getattr(design, name) for name in SETTINGS}
    return {name: "default" if value is None else str(value) for name, value in values.items()}


def design_effects(groups: Sequence[Sequence[Entrant]]) -> list[list[Effect]]:
    """The effects within each group, all corrected together."""
    described = [{entrant: _traits(entrant) for entrant in group} for group in groups]
    found = [[(name, matches) for name in SETTINGS for matches in _changes(group, name)] for group in described]
    gaps = iter(paired_tests([_change(matches, lambda e: e.scores) for group in found for _, matches in group]))
    return [[_effect(name, matches, next(gaps)) for name, matches in group] for group in found]


def _effect(name: str, matches: Sequence[_Match], gap: Gap) -> Effect:
    option, ends = name.replace("_", "-"), [side[0] for side in matches[0]]
    before, after = (design_settings(end.arm.design)[option] for end in ends)
    if before == after:  # A file that was edited between two runs.
        before, after = (f"{before} in {end.run.path}" for end in ends)
    priced = all(entrant.costs for match in matches for side in match for entrant in side)
    cost = fmean(_change(matches, lambda entrant: entrant.costs or {})) if priced else None
    return Effect(
        option, before, after, gap, fmean(_change(matches, lambda entrant: entrant.turns)), cost, len(matches)
    )


def _changes(entrants: Mapping[Entrant, dict[str, Hashable]], name: str) -> Iterator[list[_Match]]:
    """For each two values of a setting, the default first, the matches that share a scenario."""
    by_value: dict[Hashable, dict[Hashable, list[Entrant]]] = defaultdict(lambda: defaultdict(list))
    default = Design.model_fields[name].default
    for entrant in sorted(entrants, key=lambda entrant: getattr(entrant.arm.design, name) != default):
        rest = tuple(value for other, value in entrants[entrant].items() if other != name)
        by_value[entrants[entrant][name]][rest].append(entrant)
    for before, after in combinations(by_value.values(), 2):
        matches = [(before[rest], after[rest]) for rest in before if rest in after]
        if matches := [match for match in matches if _change([match], lambda entrant: entrant.scores)]:
            yield matches


def _agent(entrant: Entrant) -> Hashable:
    if model := entrant.arm.model:
        return model.name, entrant.arm.host, json.dumps(model.extra, sort_keys=True), model.label
    return entrant.arm.agent, entrant.arm.origin and entrant.arm.origin.digest


def _traits(entrant: Entrant) -> dict[str, Hashable]:
    """A file is the same only if its content is."""
    design = entrant.arm.design.model_dump()
    settings = {name: (design[name], repr(design[_CONTENT.get(name, name)])) for name in SETTINGS}
    return {"agent": _agent(entrant), **settings}


def _change(matches: Sequence[_Match], values: Callable[[Entrant], Mapping[Case, float]]) -> list[float]:
    """One difference a scenario: matches are averaged first, since they share their scenarios."""
    sides = ([_pooled([values(entrant) for entrant in side]) for side in match] for match in matches)
    return list(_pooled([differences(after, before) for before, after in sides]).values())


def _pooled(columns: Sequence[Mapping[Case, float]]) -> dict[Case, float]:
    by_case = defaultdict(list)
    for column in columns:
        for case, value in column.items():
            by_case[case].append(value)
    return {case: fmean(values) for case, values in by_case.items()}
