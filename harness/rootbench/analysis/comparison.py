"""A comparison of stored runs: all that `compare` prints and the report draws."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from statistics import fmean

from rootbench.analysis.calibration import Calibration, calibrations, leader
from rootbench.analysis.caveats import caveats_of
from rootbench.analysis.constant import ConstantAnswer, Constants
from rootbench.analysis.effects import Effect, design_effects, design_settings
from rootbench.analysis.figures import Figures, figures_of
from rootbench.analysis.frontier import frontier
from rootbench.analysis.paired import Gap, differences, paired_tests
from rootbench.analysis.sources import Case, Entrant, View, open_entrants
from rootbench.errors import RootbenchError
from rootbench.runs.arms import Arm
from rootbench.runs.records import Pin
from rootbench.runs.results import Row, Run
from rootbench.suites.suite import natural_order

BREAKDOWNS = ("split", "family", "difficulty")
UNLABELLED = "unlabelled"


@dataclass(frozen=True)
class ArmResult:
    name: str
    """Unique in the comparison: the label, or RUN:LABEL where two runs have that label."""
    arm: Arm
    run: Run
    """Its `score`, `marking` and `rows` follow the comparison's prices and keys."""
    rows: list[Row]
    """The finished episodes on the chosen scenarios. Never empty."""
    settings: dict[str, str]
    """Every design setting, by the option's name."""
    figures: Figures
    scores: dict[str, float]
    """By scenario, the mean of its repeats."""
    planned: int
    """The episodes that `figures` would rest on if none were pending."""
    pending: int
    outside: bool
    """The user's own program, for which each tool call is a turn."""
    keys_exposed: bool
    reads_the_key: bool


@dataclass(frozen=True)
class Pair:
    """a - b, on the scenarios that both finished. `a` is the higher in the ranking."""

    a: str
    b: str
    gap: Gap


@dataclass(frozen=True)
class Breakdown:
    """The comparison on one split, family or difficulty."""

    by: str
    value: str
    scenarios: int
    arms: dict[str, Figures]
    """By name, for the arms that finished any of these scenarios."""
    pairs: list[Pair]
    """Corrected together with those of the other values of `by`."""
    effects: list[Effect]
    frontier: list[str]
    constant: ConstantAnswer


@dataclass(frozen=True)
class Comparison:
    arms: list[ArmResult]
    """Best score first. Their figures, and all that follows `probes`, leave out the cases with no cause."""
    probes: list[Calibration]
    probes_leader: str | None
    pairs: list[Pair]
    effects: list[Effect]
    frontier: list[str]
    """The arms that no other matches in both score and cost while beating it in one, cheapest first."""
    constant: ConstantAnswer
    breakdowns: list[Breakdown]
    caveats: list[str]
    scenarios: dict[str, Pin]
    """Those that any arm finished, in order."""
    runs: list[Run]

    @property
    def all_free(self) -> bool:
        return all(arm.figures.cost_usd == 0 for arm in self.arms)


def compare_runs(paths: Sequence[str | Path], view: View | None = None) -> Comparison:
    view = view or View()
    planned = open_entrants(paths, view)
    wholes = {entrant.with_causes(): entrant for entrant in planned if entrant.rows}
    entrants = sorted(wholes, key=lambda entrant: -fmean(list(entrant.scores.values())))
    if not entrants:
        raise RootbenchError("there is nothing to compare: no episode has finished on these scenarios")
    homes = {case: entrant.run for entrant in entrants for case in entrant.scores}
    cases = sorted(homes, key=lambda case: natural_order(case.scenario))
    pins = {case: homes[case].manifest.scenarios[case.scenario] for case in cases}
    constants = Constants([homes[case].marking(case.scenario) for case in cases], view.errata)
    probed = calibrations([wholes[entrant] for entrant in entrants])
    oracles = {entrant.name for entrant in entrants if entrant.reads_the_key}
    every = {case.scenario: e.run.manifest.scenarios[case.scenario] for e in wholes.values() for case in e.scores}
    return Comparison(
        arms=[_result(entrant, wholes[entrant]) for entrant in entrants],
        probes=probed,
        probes_leader=leader([arm for arm in probed if arm.arm not in oracles]),
        pairs=_pairs([entrants])[0],
        effects=design_effects([entrants])[0],
        frontier=_frontier(entrants),
        constant=constants.best(range(len(cases))),
        breakdowns=[part for by in BREAKDOWNS for part in _breakdowns(by, entrants, pins, constants)],
        caveats=caveats_of(planned, view),
        scenarios={id: every[id] for id in sorted(every, key=natural_order)},
        runs=list(dict.fromkeys(entrant.run for entrant in planned)),
    )


def _result(entrant: Entrant, whole: Entrant) -> ArmResult:
    return ArmResult(
        name=entrant.name,
        arm=entrant.arm,
        run=entrant.run,
        rows=whole.rows,
        settings=design_settings(entrant.arm.design),
        figures=figures_of(entrant),
        scores={case.scenario: score for case, score in whole.scores.items()},
        planned=sum(entrant.planned.values()),
        pending=whole.pending,
        outside=entrant.outside,
        keys_exposed=entrant.keys_exposed,
        reads_the_key=entrant.reads_the_key,
    )


def _pairs(groups: Sequence[Sequence[Entrant]]) -> list[list[Pair]]:
    """The pairs of each group, all corrected together."""
    found = [
        [
            (a, b, list(shared.values()))
            for a, b in combinations(group, 2)
            if (shared := differences(a.scores, b.scores))
        ]
        for group in groups
    ]
    gaps = iter(paired_tests([values for group in found for _, _, values in group]))
    return [[Pair(a.name, b.name, next(gaps)) for a, b, _ in group] for group in found]


def _frontier(entrants: Sequence[Entrant]) -> list[str]:
    """The oracle is nobody's choice, and at full marks for nothing it would be the whole frontier."""
    priced = {entrant: entrant.costs for entrant in entrants if entrant.costs and not entrant.reads_the_key}
    shared = [case for case in next(iter(priced.values()), ()) if all(case in costs for costs in priced.values())]
    if not shared:
        return []
    points = {
        entrant.name: (fmean([entrant.scores[case] for case in shared]), fmean([costs[case] for case in shared]))
        for entrant, costs in priced.items()
    }
    return frontier(points)


def _breakdowns(
    by: str, entrants: Sequence[Entrant], pins: dict[Case, Pin], constants: Constants
) -> Iterator[Breakdown]:
    """Nothing, if the scenarios are all alike in this."""
    positions: dict[str, dict[Case, int]] = defaultdict(dict)
    for position, (case, pin) in enumerate(pins.items()):
        positions[getattr(pin, by) or UNLABELLED][case] = position
    if len(positions) < 2:
        return
    values = sorted(positions, key=lambda value: ({"easy": 0, "medium": 1, "hard": 2}.get(value, 3), value))
    groups = [[part for e in entrants if (part := e.on(positions[value])).rows] for value in values]
    for value, group, pairs, effects in zip(values, groups, _pairs(groups), design_effects(groups), strict=True):
        figures = {entrant.name: figures_of(entrant) for entrant in group}
        constant = constants.best(list(positions[value].values()))
        yield Breakdown(by, value, len(positions[value]), figures, pairs, effects, _frontier(group), constant)
