"""95% intervals over plain values, one for each case. Repeats of a case are averaged before they come here."""

from collections.abc import Sequence
from math import exp, fsum, log, sqrt
from statistics import fmean
from typing import NamedTuple

from scipy.special import stdtrit

ALPHA = 0.05


class Interval(NamedTuple):
    low: float
    high: float


def spread(values: Sequence[float]) -> float:
    """The sum of the squared distances from the mean."""
    centre = fmean(values)
    return fsum((value - centre) ** 2 for value in values)


def t_quantile(cases: int, share: float = 1 - ALPHA / 2) -> float:
    return float(stdtrit(cases - 1, share))


def share_interval(shares: Sequence[float], trials: int | None = None) -> Interval:
    """For the mean of values from 0 to 1, which `trials` observations went into.

    Wilson's interval, at the number of coin flips that would have the same standard error. Repeats that agree
    are worth one flip a case, and repeats that are independent one flip each.
    """
    cases, centre = len(shares), fmean(shares)
    if cases < 2:
        return Interval(0.0, 1.0)
    variance = spread(shares) / (cases - 1) / cases
    flips = centre * (1 - centre) / variance if variance > 1e-18 else cases
    flips = max(cases, min(flips, trials or cases))
    # Without repeats the size is known, and coverage moves in steps. At 19, 40 and 59 cases the t quantile then
    # covers up to 98.1% and the normal one down to 92.8%; this lies between them.
    pull = t_quantile(cases if trials and trials > cases else 2 * cases) ** 2 / flips
    middle, half = centre + pull / 2, sqrt(pull * centre * (1 - centre) + pull**2 / 4)
    low, high = (middle - half) / (1 + pull), (middle + half) / (1 + pull)
    return Interval(max(0.0, min(low, centre)), min(1.0, max(high, centre)))


def amount_interval(amounts: Sequence[float]) -> Interval | None:
    """For the mean of costs or times. It is symmetric on a log scale, since these have a long tail and no sign."""
    cases, centre = len(amounts), fmean(amounts)
    if centre == 0:
        return Interval(0.0, 0.0)
    if cases < 2:
        return None
    factor = exp(t_quantile(cases) * sqrt(spread(amounts) / (cases - 1) / cases) / centre)
    return Interval(centre / factor, centre * factor)


def ratio_interval(amounts: Sequence[float], shares: Sequence[float], trials: int | None = None) -> Interval | None:
    """For mean amount / mean share on the same cases. None if the share is 0, or one case is all there is.

    The two intervals are combined on a log scale, with their correlation: a hard case is often a dear one too.
    """
    amount, share, of_amount = fmean(amounts), fmean(shares), amount_interval(amounts)
    if share == 0 or of_amount is None:
        return None
    if amount == 0:
        return of_amount
    of_share, scale = share_interval(shares, trials), sqrt(spread(amounts) * spread(shares))
    together = fsum((a - amount) * (s - share) for a, s in zip(amounts, shares, strict=True)) / scale if scale else 0

    def factor(of_top: float, of_bottom: float) -> float:
        top, bottom = log(of_top), log(of_bottom)
        return exp(sqrt(max(0.0, top**2 + bottom**2 - 2 * together * top * bottom)))

    down = factor(amount / of_amount.low, of_share.high / share)
    up = factor(of_amount.high / amount, share / of_share.low)
    return Interval(amount / share / down, amount / share * up)
