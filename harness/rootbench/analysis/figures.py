"""One arm's figures."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean

import numpy

from rootbench.analysis.intervals import Interval, amount_interval, ratio_interval, share_interval
from rootbench.analysis.sources import Entrant
from rootbench.runs.results import mean_of

_TOKENS = ("input_tokens", "cache_read_tokens", "cache_write_tokens", "output_tokens")


@dataclass(frozen=True)
class Figures:
    """Means are for an episode, over repeats first and then scenarios. A cost is None when it is unknown."""

    scenarios: int
    episodes: int
    score: float
    score_interval: Interval
    solved: float
    """The share of episodes that scored 1."""
    turns: float
    tool_calls: float
    tokens: dict[str, float] | None
    """By the row's field. None for an agent whose model calls were not ours to count."""
    cost_usd: float | None
    cost_interval: Interval | None
    cost_per_point: float | None
    """Dollars / (100 x score). None too when the score is 0."""
    cost_per_point_interval: Interval | None
    cost_per_solved: float | None
    cost_per_solved_interval: Interval | None
    p50_seconds: float
    p95_seconds: float
    format_failures: int
    """Episodes whose first answer was malformed. Like the counts below, a total."""
    fabrications: int
    """Episodes whose answer rests on something that the agent was never shown."""
    denied_commands: int
    rejected_submissions: int
    retries: int
    losses: dict[str, int]
    """Episodes by kind of loss, commonest first."""


def figures_of(entrant: Entrant) -> Figures:
    """The entrant has at least one row."""
    rows = entrant.rows
    scores = list(entrant.scores.values())
    solved = list(entrant.by_case([row.score == 1 for row in rows]).values())
    costs = list(entrant.costs.values()) if entrant.costs else None
    per_point, per_point_interval = cost_per([cost / 100 for cost in costs] if costs else None, scores, len(rows))
    per_solved, per_solved_interval = cost_per(costs, solved, len(rows))
    p50, p95 = numpy.quantile([row.seconds for row in rows], [0.5, 0.95]).tolist()
    tokens = {name: mean_of(rows, name) or 0.0 for name in _TOKENS}
    return Figures(
        scenarios=len(scores),
        episodes=len(rows),
        score=fmean(scores),
        score_interval=share_interval(scores, len(rows)),
        solved=fmean(solved),
        turns=fmean(list(entrant.turns.values())),
        tool_calls=mean_of(rows, "tool_calls") or 0.0,
        tokens=tokens if any(tokens.values()) or not (entrant.outside or entrant.arm.model) else None,
        cost_usd=fmean(costs) if costs else None,
        cost_interval=amount_interval(costs) if costs else None,
        cost_per_point=per_point,
        cost_per_point_interval=per_point_interval,
        cost_per_solved=per_solved,
        cost_per_solved_interval=per_solved_interval,
        p50_seconds=p50,
        p95_seconds=p95,
        format_failures=sum(row.format_failure for row in rows),
        fabrications=sum("fabrication" in row.axes for row in rows),
        denied_commands=sum(row.denied_commands for row in rows),
        rejected_submissions=sum(row.rejected_submissions for row in rows),
        retries=sum(row.retries for row in rows),
        losses=dict(Counter[str](loss for row in rows for loss in row.losses).most_common()),
    )


def cost_per(costs: list[float] | None, shares: list[float], trials: int) -> tuple[float | None, Interval | None]:
    if costs is None or not any(shares):
        return None, None
    return fmean(costs) / fmean(shares), ratio_interval(costs, shares, trials)
