"""A comparison and a scorecard as headings, sentences and tables."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rootbench.analysis.calibration import TITLES, Calibration
from rootbench.analysis.comparison import ArmResult, Breakdown, Comparison
from rootbench.analysis.figures import Figures
from rootbench.analysis.intervals import Interval
from rootbench.analysis.swap import Scorecard, Side
from rootbench.cli.differences_text import effect_blocks, pair_blocks
from rootbench.cli.printing import Block, Heading, Table
from rootbench.wording import dollars, percent, percent_range, points, points_range, seconds

_MOST_COLUMNS = 5


def comparison_blocks(comparison: Comparison) -> Iterator[Block]:
    yield from (f"Note: {caveat}" for caveat in comparison.caveats)
    yield from _probes(comparison)
    yield from _scores(comparison)
    yield from _costs(comparison)
    yield from _work(comparison.arms)
    yield from _failures(comparison.arms)
    yield from pair_blocks(comparison)
    yield from effect_blocks(comparison)
    for by, parts in groupby(comparison.breakdowns, lambda part: part.by):
        yield from _breakdowns(by, list(parts), comparison.arms)


def scorecard_blocks(card: Scorecard) -> Iterator[Block]:
    verdict, gap = card.verdict, card.verdict.gap
    yield Heading(f"Verdict: {'swap' if verdict.swap else 'keep'}")
    yield f"Because {verdict.reason}."
    yield (
        f"Candidate less incumbent: {points(gap.difference)} points, 95% interval {points_range(*gap.interval)}, "
        f"paired on {gap.cases} scenario{'s' * (gap.cases > 1)}."
    )
    if not verdict.conclusive:
        yield (
            f"The data cannot tell whether the candidate is within {verdict.tolerance * 100:g} points of the "
            "incumbent: the interval reaches both sides of that."
        )
    old, new = _facts(card.incumbent), _facts(card.candidate)
    yield Table(["", "incumbent", "candidate"], [[name, old[name], new[name]] for name in old])
    yield "The verdict holds for these two integrations, on these dates."
    yield from (f"Note: {caveat}" for caveat in card.caveats)


def probe_blocks(arms: Sequence[Calibration]) -> Iterator[Block]:
    yield Heading("Knowing when it does not know, with 95% intervals over cases")
    for axes in (list(TITLES)[:3], list(TITLES)[3:]):
        rows = [
            [arm.arm, *(_share(r.share, r.interval) if (r := arm.axes.get(axis)) else "-" for axis in axes)]
            for arm in arms
        ]
        yield Table(["arm", *(f">{TITLES[axis]}" for axis in axes)], rows)
    costs = [
        [arm.arm, "unknown" if arm.cost_usd is None else _amount(arm.cost_per_correct, arm.cost_per_correct_interval)]
        for arm in arms
    ]
    yield Table(["arm", ">cost of a correct answer"], costs)


def _probes(comparison: Comparison) -> Iterator[Block]:
    if comparison.probes:
        yield from probe_blocks(comparison.probes)
    if len(comparison.probes) > 1:
        yield f"{comparison.probes_leader or 'No arm, the oracle aside,'} leads on every axis."


def _scores(comparison: Comparison) -> Iterator[Block]:
    yield Heading("Scores on the cases with a cause" if comparison.probes else "Scores")
    rows = [
        [
            arm.name + " (keys not hidden)" * arm.keys_exposed,
            *(percent(f.score), percent_range(*f.score_interval), percent(f.solved)),
            *(f.scenarios, f"{f.episodes}/{arm.planned}"),
        ]
        for arm in comparison.arms
        for f in [arm.figures]
    ]
    yield Table(["arm", ">score", ">95% interval", ">solved", ">scenarios", ">episodes"], rows)
    if (constant := comparison.constant).entities:
        yield f"The best constant answer, {' with '.join(constant.entities)}, scores {percent(constant.score)}."


def _costs(comparison: Comparison) -> Iterator[Block]:
    if comparison.all_free:
        yield "No arm cost anything."
        return
    yield Heading("Cost, with 95% intervals")

    def cells(f: Figures) -> list[str]:
        if f.cost_usd is None:
            return ["unknown"] * 3
        return [
            _amount(f.cost_usd, f.cost_interval),
            _amount(f.cost_per_point, f.cost_per_point_interval),
            _amount(f.cost_per_solved, f.cost_per_solved_interval),
        ]

    rows = [[arm.name, *cells(arm.figures)] for arm in comparison.arms]
    yield Table(["arm", ">an episode", ">a point", ">a solved incident"], rows)
    if comparison.frontier:
        yield f"On the score-cost frontier, cheapest first: {'; '.join(comparison.frontier)}."


def _work(arms: Sequence[ArmResult]) -> Iterator[Block]:
    yield Heading("Work in an episode")
    rows = [
        [
            *(arm.name, f"{f.turns:.1f}", f"{f.tool_calls:.1f}"),
            f"{sum(f.tokens.values()):,.0f}" if f.tokens else "unknown",
            *(seconds(f.p50_seconds), seconds(f.p95_seconds)),
        ]
        for arm in arms
        for f in [arm.figures]
    ]
    yield Table(["arm", ">turns", ">tool calls", ">tokens", ">p50", ">p95"], rows)


def _failures(arms: Sequence[ArmResult]) -> Iterator[Block]:
    yield Heading("Failures, summed over the scored episodes")
    rows = [
        [a.name, f.format_failures, f.fabrications, f.denied_commands, f.retries] for a in arms for f in [a.figures]
    ]
    yield Table(["arm", ">format failures", ">fabrications", ">refused commands", ">retries"], rows)
    losses = [[arm.name, ", ".join(f"{kind} {n}" for kind, n in arm.figures.losses.items()) or "-"] for arm in arms]
    yield Table(["arm", "lost by"], losses)


def _breakdowns(by: str, parts: Sequence[Breakdown], arms: Sequence[ArmResult]) -> Iterator[Block]:
    yield Heading(f"Score by {by}, with 95% intervals")
    for start in range(0, len(parts), _MOST_COLUMNS):
        some = parts[start : start + _MOST_COLUMNS]
        rows = [[arm.name, *(_short(part.arms.get(arm.name)) for part in some)] for arm in arms]
        rows.append(["best constant answer", *(f"{part.constant.score:.0%}" for part in some)])
        yield Table(["arm", *(f">{part.value} ({part.scenarios})" for part in some)], rows)


def _facts(side: Side) -> dict[str, str]:
    figures = side.figures
    return {
        "arm": side.arm,
        "run": side.run,
        "date": ", ".join(side.dates),
        "protocol": (side.protocol or "no model") + (f" at {side.host}" if side.host else ""),
        "reasoning effort": side.reasoning_effort or ("default" if side.protocol else "-"),
        "sandbox": ", ".join(side.sandboxes) or "-",
        "score": percent(figures.score),
        "p50 latency": seconds(figures.p50_seconds),
        "p95 latency": seconds(figures.p95_seconds),
        "cost an episode": dollars(figures.cost_usd),
        "errors": ", ".join(side.errors) or "none",
    }


def _short(figures: Figures | None) -> str:
    return _share(figures.score, figures.score_interval) if figures else "-"


def _share(share: float, interval: Interval) -> str:
    return f"{share:.0%} ({interval.low * 100:.0f}-{interval.high * 100:.0f})"


def _amount(value: float | None, interval: Interval | None) -> str:
    if value is None:
        return "-"
    return dollars(value) + (f" ({dollars(interval.low)} to {dollars(interval.high)})" if interval and value else "")
