"""Paired tests of scores from 0 to 1, one difference for each case, and their correction for being many."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean
from typing import Literal, TypeVar

from scipy.special import stdtr

from rootbench.analysis.intervals import ALPHA, Interval, spread, t_quantile

Case = TypeVar("Case", bound=Hashable)
Strength = Literal["strong", "suggestive", "none"]

POWER = 0.8

_LEAST_SPREAD = 1.0
"""What one case that went wholly the other way would add. Cases that all agree do not show that the next would."""


@dataclass(frozen=True)
class Gap:
    """A mean difference and what the data says of it."""

    difference: float
    interval: Interval
    """95%, for this difference alone."""
    cases: int
    p: float
    corrected_p: float
    """By Holm's method, over all the differences that were tested together."""

    @property
    def significant(self) -> bool:
        return self.corrected_p < ALPHA

    @property
    def strength(self) -> Strength:
        """Strong if it survives the correction, and suggestive if it would only have passed alone."""
        return "strong" if self.significant else "suggestive" if self.p < ALPHA else "none"


def differences(a: Mapping[Case, float], b: Mapping[Case, float]) -> dict[Case, float]:
    """a - b on the cases that both have."""
    return {case: value - b[case] for case, value in a.items() if case in b}


def paired_test(values: Sequence[float]) -> Gap:
    """A t test of one set of differences, taken alone."""
    cases, centre = len(values), fmean(values)
    if cases < 2:
        return Gap(centre, Interval(-1.0, 1.0), cases, 1.0, 1.0)
    error = _standard_error(spread(values), cases)
    half, p = t_quantile(cases) * error, 2 * float(stdtr(cases - 1, -abs(centre) / error))
    return Gap(centre, Interval(max(-1.0, centre - half), min(1.0, centre + half)), cases, p, p)


def paired_tests(family: Sequence[Sequence[float]]) -> list[Gap]:
    """The chance that any of these is called strong by luck is at most 5%."""
    alone = [paired_test(values) for values in family]
    corrected = holm([gap.p for gap in alone])
    return [Gap(g.difference, g.interval, g.cases, g.p, p) for g, p in zip(alone, corrected, strict=True)]


def holm(ps: Sequence[float]) -> list[float]:
    corrected, highest = [1.0] * len(ps), 0.0
    for rank, index in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        corrected[index] = highest = max(highest, min(1.0, (len(ps) - rank) * ps[index]))
    return corrected


def detectable_difference(cases: int, variance: float, comparisons: int = 1) -> float | None:
    """The smallest true difference that is called strong four times in five. None if not even 0 against 1 is.

    `variance` is that of one case's difference.
    """
    if cases < 2:
        return None
    errors = t_quantile(cases, 1 - ALPHA / comparisons / 2) + t_quantile(cases, POWER)
    smallest = errors * _standard_error(variance * (cases - 1), cases)
    return smallest if smallest <= 1 else None


def _standard_error(squares: float, cases: int) -> float:
    return sqrt(max(squares, _LEAST_SPREAD) / (cases - 1) / cases)
