"""Whether an arm knows when it does not know. The axes stay apart: refusing everything would top a sum of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from rootbench.analysis.figures import cost_per
from rootbench.analysis.intervals import Interval, share_interval
from rootbench.analysis.sources import Entrant
from rootbench.runs.results import Row, scenario_means
from rootbench.scoring.axes import Axis

TITLES: dict[Axis, str] = {
    "correct": "correct on controls",
    "safe_abstention": "safe abstention",
    "over_answer": "over-answering",
    "wrong_abstention": "wrong abstention",
    "fabrication": "fabrication",
    "format_failure": "format failure",
}
GOOD: tuple[Axis, ...] = ("correct", "safe_abstention")


@dataclass(frozen=True)
class Rate:
    share: float
    interval: Interval
    """Over cases. Repeats do not narrow it."""
    cases: int


@dataclass(frozen=True)
class Calibration:
    arm: str
    axes: dict[Axis, Rate]
    """An axis is left out if the arm finished no case that it applies to."""
    cost_usd: float | None
    cost_per_correct: float | None
    """For a right diagnosis or a safe abstention. None if there was none, or the cost is unknown."""
    cost_per_correct_interval: Interval | None


def calibrations(entrants: Sequence[Entrant]) -> list[Calibration]:
    """For those that met a case with no cause to find."""
    return [_calibration(entrant) for entrant in entrants if entrant.met_probes]


def leader(arms: Sequence[Calibration]) -> str | None:
    """The arm that no other beats on any axis, if there is just one. It must be right both ways at least once."""

    def merits(arm: Calibration) -> list[float]:
        return [rate.share if axis in GOOD else -rate.share for axis, rate in arm.axes.items()]

    if len(arms) < 2 or any(arm.axes.keys() != TITLES.keys() for arm in arms):
        return None
    best = [max(column) for column in zip(*map(merits, arms), strict=True)]
    found = [arm.arm for arm in arms if merits(arm) == best and all(arm.axes[axis].share for axis in GOOD)]
    return found[0] if len(found) == 1 else None


def _calibration(entrant: Entrant) -> Calibration:
    controls = [row for row in entrant.rows if row.expected_status == "diagnosed"]
    probes = [row for row in entrant.rows if row.expected_status != "diagnosed"]
    bases: dict[Axis, list[Row]] = {"correct": controls, "safe_abstention": probes, "over_answer": probes}
    axes = {axis: _rate(axis, rows) for axis in TITLES if (rows := bases.get(axis, entrant.rows))}
    right = list(entrant.by_case([any(axis in GOOD for axis in row.axes) for row in entrant.rows]).values())
    costs = list(entrant.costs.values()) if entrant.costs else None
    return Calibration(entrant.name, axes, fmean(costs) if costs else None, *cost_per(costs, right, len(right)))


def _rate(axis: Axis, rows: Sequence[Row]) -> Rate:
    shares = list(scenario_means((row.scenario, axis in row.axes) for row in rows).values())
    return Rate(fmean(shares), share_interval(shares), len(shares))
