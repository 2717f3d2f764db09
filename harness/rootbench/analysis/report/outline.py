"""Look up and arrange a comparison's figures as the page shows them. Nothing here works out a statistic."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

from rootbench.analysis.comparison import ArmResult, Comparison
from rootbench.analysis.intervals import Interval
from rootbench.analysis.paired import Gap
from rootbench.analysis.report.charts import Chart, Point
from rootbench.wording import dollars, percent


@dataclass(frozen=True)
class Outline:
    comparison: Comparison
    shown: Callable[[str], str]
    """Makes a name fit to be shown."""

    @cached_property
    def numbers(self) -> dict[str, int]:
        """An arm's place in the leaderboard stands for it wherever its name has no room."""
        return {arm.name: number for number, arm in enumerate(self.comparison.arms, start=1)}

    @cached_property
    def contenders(self) -> list[ArmResult]:
        """The oracle is handed the key, so it is not a choice that anyone has."""
        arms = self.comparison.arms
        return [arm for arm in arms if not arm.reads_the_key] or arms

    @property
    def leader(self) -> ArmResult:
        return self.contenders[0]

    @cached_property
    def gaps(self) -> dict[tuple[str, str], Gap]:
        """The first arm less the second, either way round."""
        gaps = {}
        for pair in self.comparison.pairs:
            gap, (low, high) = pair.gap, pair.gap.interval
            gaps[pair.a, pair.b] = gap
            gaps[pair.b, pair.a] = replace(gap, difference=-gap.difference, interval=Interval(-high, -low))
        return gaps

    @cached_property
    def against_leader(self) -> list[tuple[ArmResult, Gap]]:
        """Each contender less the leader, if they share a scenario."""
        return [(arm, gap) for arm in self.contenders if (gap := self.gaps.get((arm.name, self.leader.name)))]

    @property
    def clearly_behind(self) -> int:
        return sum(gap.significant and gap.difference < 0 for _, gap in self.against_leader)

    @property
    def bargain(self) -> tuple[ArmResult, Gap] | None:
        """The cheapest arm that costs less than the leader on the same scenarios, and whose interval reaches it.

        With few scenarios every interval does, so the arm must also beat the constant answer.
        """
        best, constant = self.leader.figures, self.comparison.constant.score
        cheaper = [
            (cost, self.numbers[arm.name], arm, gap)
            for arm, gap in self.against_leader
            if (cost := arm.figures.cost_usd) is not None and cost < (best.cost_usd or 0)
            if gap.cases == best.scenarios == arm.figures.scenarios
            if gap.interval.high >= 0 and arm.figures.score > constant
        ]
        return min(cheaper)[2:] if cheaper else None

    @cached_property
    def varied(self) -> list[str]:
        """The design settings in which the arms differ."""
        arms = self.designed
        return [name for name in arms[0].settings if len({arm.settings[name] for arm in arms}) > 1] if arms else []

    @cached_property
    def designs(self) -> dict[tuple[str, ...], dict[str, list[ArmResult]]]:
        """The design matrix: by the values of the varied settings, plainest first, and then by agent."""
        matrix: dict[tuple[str, ...], dict[str, list[ArmResult]]] = {}
        for arm in sorted(self.designed, key=lambda arm: (len(arm.arm.design.label().split()), arm.arm.design.label())):
            values = tuple(arm.settings[name] for name in self.varied)
            matrix.setdefault(values, {}).setdefault(arm.arm.agent, []).append(arm)
        return matrix

    @property
    def designed(self) -> list[ArmResult]:
        """No design binds a baseline."""
        return [arm for arm in self.comparison.arms if arm.arm.runs_commands]

    @property
    def has_designs(self) -> bool:
        """The oracle's design is of interest only where it varies."""
        return bool(self.varied) or any(not arm.reads_the_key for arm in self.designed)

    def short_name(self, arm: ArmResult) -> str:
        """Without the provider, unless that alone tells two arms apart."""
        short = arm.name.removeprefix(f"{arm.arm.model.provider}/") if arm.arm.model else arm.name
        alike = sum(short in (name, name.partition("/")[2]) for name in self.numbers)
        return self.shown(short if alike == 1 else arm.name)

    @staticmethod
    def reach(gaps: Iterable[Gap]) -> float:
        """A round end for a scale that holds these intervals on either side of 0."""
        return max(ceil(10 * abs(end)) for gap in gaps for end in (*gap.interval, 0.1)) / 10

    def charts(self) -> list[Chart]:
        arms, constant = self.comparison.arms, self.comparison.constant.score
        costs = [self._point(arm, arm.figures.cost_usd) for arm in arms if arm.figures.cost_usd is not None]
        turns = [self._point(arm, arm.figures.turns) for arm in arms]
        by_cost = Chart("cost", "Mean cost of an episode (log scale)", costs, True, constant)
        by_turns = Chart("turns", "Mean turns in an episode", turns, False, constant)
        # With no cost above zero, the dots' places along the axis would mean nothing.
        if not any(point.x for point in costs):
            by_cost = replace(by_cost, points=[])
        return [by_turns] if self.comparison.all_free else [by_cost, by_turns]

    def _point(self, arm: ArmResult, x: float) -> Point:
        figures, name = arm.figures, self.shown(arm.name)
        description = f"{name}: {percent(figures.score)}, cost {dollars(figures.cost_usd)}, {figures.turns:.1f} turns"
        short, on_frontier = self.short_name(arm), arm.name in self.comparison.frontier
        return Point(self.numbers[arm.name], short, x, figures.score, figures.score_interval, on_frontier, description)
