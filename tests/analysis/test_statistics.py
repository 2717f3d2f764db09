from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rootbench.analysis.frontier import frontier
from rootbench.analysis.intervals import ratio_interval, share_interval
from rootbench.analysis.paired import detectable_difference, holm, paired_test, paired_tests
from rootbench.analysis.verdict import Measure, judge
from rootbench.errors import UsageError

SHARES = st.lists(st.integers(0, 60).map(lambda n: n / 60), min_size=1, max_size=60)


@given(SHARES, st.integers(1, 10))
def test_a_score_interval_has_width_holds_its_mean_and_stays_in_bounds(shares, repeats):
    low, high = share_interval(shares, repeats * len(shares))
    assert 0 <= low <= fmean(shares) <= high <= 1 and high - low > 0.01


@pytest.mark.parametrize("cases", [19, 40, 59])
def test_scoring_nothing_again_proves_no_more_than_the_scenarios_do(cases):
    low, high = share_interval([0] * cases, 100 * cases)
    assert low == 0 and high > 3 / cases


@given(SHARES, SHARES)
def test_a_difference_mirrors_and_agrees_with_its_interval(a, b):
    values = [x - y for x, y in zip(a, b, strict=False)]
    gap, mirrored = paired_test(values), paired_test([-value for value in values])
    assert -1 <= gap.interval.low < gap.interval.high <= 1
    assert (gap.p, gap.interval.low) == pytest.approx((mirrored.p, -mirrored.interval.high))
    assert gap.significant == (not gap.interval.low <= 0 <= gap.interval.high)


def test_the_paired_test_gives_students_result_on_the_sleep_data():
    gap = paired_test([hours / 2 for hours in (1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4)])
    assert (gap.p, 2 * gap.interval.low) == pytest.approx((0.002833, 0.7001), rel=1e-3)


def test_a_few_cases_that_agree_prove_nothing():
    assert [paired_test([1] * cases).significant for cases in (1, 2, 3, 8)] == [False, False, False, True]
    assert detectable_difference(1, 0.2) is detectable_difference(3, 0.2) is None


def test_holm_steps_down_and_marks_the_rest_suggestive():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    family = [[1] * wins + [0] * (20 - wins) for wins in (12, 4, 1, 0)]
    assert [gap.strength for gap in paired_tests(family)] == ["strong", "suggestive", "none", "none"]


@given(SHARES, SHARES)
def test_a_ratio_lies_in_its_interval(amounts, shares):
    amounts, shares = amounts[: len(shares)], shares[: len(amounts)]
    if interval := ratio_interval(amounts, shares):
        assert interval.low <= fmean(amounts) / fmean(shares) <= interval.high
    else:
        assert not any(shares) or len(shares) == 1


@given(st.dictionaries(st.text(max_size=2), st.tuples(st.integers(0, 4), st.integers(0, 4))))
def test_the_frontier_is_what_nothing_beats(points):
    def beaten(ours):
        return any(other != ours and other[0] >= ours[0] and other[1] <= ours[1] for other in points.values())

    assert set(frontier(points)) == {name for name, point in points.items() if not beaten(point)}


@pytest.mark.parametrize(
    ("lost", "errors", "latency", "failed"),
    [
        (1, [], 1, []),
        (2, [], 1, ["score"]),
        (0, ["1 retried request"], 1, ["errors"]),
        (0, [], 2, ["latency"]),
        (0, [], None, ["latency"]),
    ],
)
def test_a_swap_needs_all_three_conditions(lost, errors, latency, failed):
    verdict = judge([-1] * lost + [0] * (20 - lost), errors, Measure("latency", 2, latency))
    assert [c.name for c in verdict.conditions if not c.met] == failed and verdict.swap == (not failed)


def test_a_verdict_is_conclusive_only_clear_of_the_tolerance():
    suites = ([0] * 10, [1, -1] * 30, [1] * 10, [-1] * 10)
    assert [judge(s, [], Measure("cost", 2, 1)).conclusive for s in suites] == [False, False, True, True]


@pytest.mark.parametrize("tolerance", [-0.1, 5, float("nan")])
def test_a_tolerance_is_a_share(tolerance):
    with pytest.raises(UsageError, match="from 0 to 1"):
        judge([0], [], Measure("cost", 2, 1), tolerance)
