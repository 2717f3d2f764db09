"""How often the statistics are right, on made-up suites whose truth is known."""

from itertools import combinations
from math import comb

import numpy as np
import pytest

from rootbench.analysis.intervals import amount_interval, ratio_interval, share_interval
from rootbench.analysis.paired import detectable_difference, paired_test, paired_tests
from rootbench.analysis.power import assumed_variance

SIZES = pytest.mark.parametrize("cases", [19, 40, 59])
TRUTHS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
SUITES = 3000


@pytest.fixture
def chance():
    return np.random.default_rng(6)


def eases(chance, truth, cases, suites=SUITES, likeness=2):
    """Each scenario's chance of being solved. With less likeness, more of them are near 0 or 1."""
    return chance.beta(truth * likeness, (1 - truth) * likeness, (suites, cases))


def play(chance, ease, repeats=3):
    return chance.binomial(repeats, ease) / repeats


def covering(intervals, truth):
    return np.mean([low <= truth <= high for low, high in intervals])


@SIZES
def test_score_intervals_cover_the_truth_without_repeats(cases):
    """Every outcome can be listed here, so this is exact."""
    intervals = [share_interval([1] * wins + [0] * (cases - wins), cases) for wins in range(cases + 1)]
    for truth in TRUTHS:
        odds = [comb(cases, wins) * truth**wins * (1 - truth) ** (cases - wins) for wins in range(cases + 1)]
        assert 0.93 <= sum(p for p, (low, high) in zip(odds, intervals, strict=True) if low <= truth <= high) <= 0.98


@SIZES
@pytest.mark.parametrize("likeness", [0.5, 2])
def test_score_intervals_cover_the_truth_with_repeats(chance, cases, likeness):
    """At 19 cases coverage comes within half a point of 98%, and it takes more suites to tell the two apart."""
    for truth in TRUTHS[::2]:
        suites = play(chance, eases(chance, truth, cases, 15_000 if cases == 19 else SUITES, likeness)).tolist()
        assert 0.93 <= covering([share_interval(s, 3 * cases) for s in suites], truth) <= 0.98, truth


@SIZES
def test_score_intervals_cover_the_truth_with_partial_credit(chance, cases):
    for truth in (0.1, 0.5, 0.8):
        solved = chance.random((3, SUITES, cases)) < eases(chance, truth / 0.9, cases)
        suites = (solved * chance.choice([1, 0.5], solved.shape, p=[0.8, 0.2])).mean(axis=0).tolist()
        assert 0.93 <= covering([share_interval(s, 3 * cases) for s in suites], truth) <= 0.98, truth


@SIZES
@pytest.mark.parametrize("repeats", [1, 3])
def test_equal_arms_are_seldom_called_different(chance, cases, repeats):
    for truth in (0.1, 0.3, 0.5, 0.9):
        ease = eases(chance, truth, cases, 2 * SUITES)
        gaps = (play(chance, ease, repeats) - play(chance, ease, repeats)).tolist()
        assert np.mean([paired_test(gap).significant for gap in gaps]) <= 0.06, truth


def test_the_correction_holds_for_many_equal_arms(chance):
    strong = marked = 0
    for ease in eases(chance, 0.5, 40, 600):
        arms = [play(chance, ease) for _ in range(6)]
        strengths = {gap.strength for gap in paired_tests([(a - b).tolist() for a, b in combinations(arms, 2)])}
        strong, marked = strong + ("strong" in strengths), marked + (strengths != {"none"})
    assert strong / 600 <= 0.06 and marked / 600 > 0.25


@SIZES
def test_intervals_of_differences_cover_the_truth(chance, cases):
    for truth in (0.1, 0.5, 0.9):
        ease = eases(chance, truth, cases)
        gaps = (play(chance, ease) - play(chance, 0.7 * ease)).tolist()
        assert covering([paired_test(gap).interval for gap in gaps], 0.3 * truth) >= 0.93, truth


@SIZES
def test_cost_intervals_cover_the_truth_when_failures_cost_more(chance, cases):
    for truth in (0.2, 0.5, 0.8):
        scores = play(chance, eases(chance, truth, cases, 1500))
        costs = ((2 - scores) * chance.lognormal(-0.125, 0.5, scores.shape)).tolist()
        assert 0.92 <= covering(map(amount_interval, costs), 2 - truth) <= 0.98
        ratios = (ratio_interval(c, s, 3 * cases) for c, s in zip(costs, scores.tolist(), strict=True))
        assert 0.93 <= covering(filter(None, ratios), (2 - truth) / truth) <= 0.98


@SIZES
def test_the_detectable_difference_is_found_four_times_in_five(chance, cases):
    variance = assumed_variance(3)
    gaps = chance.normal(detectable_difference(cases, variance), variance**0.5, (SUITES, cases)).tolist()
    assert 0.77 <= np.mean([paired_test(gap).significant for gap in gaps]) <= 0.83
