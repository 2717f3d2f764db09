"""The swap rule, over plain values."""

from collections.abc import Sequence
from dataclasses import dataclass

from rootbench.analysis import TOLERANCE
from rootbench.analysis.paired import Gap, paired_test
from rootbench.errors import UsageError

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Measure:
    """What the candidate must be lower in. A value is None when it is unknown."""

    name: str
    incumbent: float | None
    candidate: float | None
    template: str = "{:.4g}"


@dataclass(frozen=True)
class Condition:
    name: str
    met: bool
    detail: str


@dataclass(frozen=True)
class Verdict:
    swap: bool
    reason: str
    conditions: list[Condition]
    gap: Gap
    """Candidate - incumbent."""
    tolerance: float
    conclusive: bool
    """Whether the whole interval lies on one side of the tolerance."""


def judge(
    differences: Sequence[float], errors: Sequence[str], measure: Measure, tolerance: float = TOLERANCE
) -> Verdict:
    """`differences` has the candidate's score less the incumbent's for each case. `errors` are the candidate's."""
    if not 0 <= tolerance <= 1:
        raise UsageError(f"the tolerance is a share from 0 to 1, such as 0.05 for five points; it is {tolerance:g}")
    gap = paired_test(differences)
    conditions = [
        Condition("errors", not errors, f"the candidate had {', '.join(errors) or 'no errors'}"),
        _lower(measure),
        _close_enough(gap.difference, tolerance),
    ]
    failed = [condition for condition in conditions if not condition.met]
    reason = "; ".join(condition.detail for condition in failed or conditions)
    conclusive = not gap.interval.low < -tolerance <= gap.interval.high
    return Verdict(not failed, reason, conditions, gap, tolerance, conclusive)


def _lower(measure: Measure) -> Condition:
    ours, theirs = measure.candidate, measure.incumbent
    if ours is None or theirs is None:
        whose = "candidate" if ours is None else "incumbent"
        return Condition(measure.name, False, f"the {whose}'s {measure.name} is unknown")
    both = f"{measure.template.format(ours)} against {measure.template.format(theirs)}"
    met = ours < theirs * (1 - _ROUNDING)
    return Condition(measure.name, met, f"the candidate's {measure.name} is {'' if met else 'not '}lower ({both})")


def _close_enough(difference: float, tolerance: float) -> Condition:
    met = difference >= -tolerance - _ROUNDING
    if difference > -_ROUNDING:
        return Condition("score", met, f"the candidate's score is no lower ({abs(difference) * 100:+.1f} points)")
    limit = f"{'within' if met else 'beyond'} the tolerance of {tolerance * 100:g}"
    return Condition("score", met, f"the candidate's score is {-difference * 100:.1f} points lower, {limit}")
