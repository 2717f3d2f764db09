"""The smallest difference that a plan can detect, before anything is spent on it."""

from math import comb

from rootbench.analysis.paired import detectable_difference
from rootbench.runs.plan import Plan

ASSUMPTION = (
    "scores near 50%, which vary in equal parts with the scenario, with how an arm suits it, and between repeats"
)
_PART = 0.5 * 0.5 / 3


def assumed_variance(repeats: int) -> float:
    """Of one scenario's difference. Pairing takes out the first part, and repeats shrink only the last."""
    return 2 * (_PART + _PART / repeats)


def smallest_difference(plan: Plan, corrected: bool = True) -> float | None:
    """What is found four times in five, among all the plan's pairs or in one alone. None if nothing would be."""
    scenarios, repeats = len({slot.scenario for slot in plan.slots}), max(slot.repeat for slot in plan.slots)
    pairs = max(1, comb(len(plan.arms), 2)) if corrected else 1
    return detectable_difference(scenarios, assumed_variance(repeats), pairs)
