"""A comparison's tested differences, between arms and between design settings, as tables."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from rootbench.analysis.comparison import Comparison
from rootbench.analysis.paired import Gap
from rootbench.cli.printing import Block, Heading, Table
from rootbench.wording import dollars, points, points_range

_MOST_PAIRS = 28
_GAP = [">points", ">95% interval", ">n", ">Holm p", "evidence"]
_EVIDENCE = {"strong": "strong", "suggestive": "suggestive", "none": "cannot tell"}


def pair_blocks(comparison: Comparison) -> Iterator[Block]:
    if not (pairs := comparison.pairs):
        return
    yield Heading("Paired differences")
    names = [arm.name for arm in comparison.arms]
    near = {*pairwise(names), *((names[0], name) for name in names)}
    shown = pairs if len(pairs) <= _MOST_PAIRS else [pair for pair in pairs if (pair.a, pair.b) in near]
    yield Table(["a", "less b", *_GAP], [[pair.a, pair.b, *_gap(pair.gap)] for pair in shown])
    counts = Counter(pair.gap.strength for pair in pairs)
    yield (
        f"Strong: {counts['strong']} of {len(pairs)}. Suggestive, which holds only before correcting for the number "
        f"of pairs: {counts['suggestive']}. n is the scenarios that both arms finished."
    )
    if len(shown) < len(pairs):
        yield "Each arm is shown against the best and the next. --format json has every pair."


def effect_blocks(comparison: Comparison) -> Iterator[Block]:
    if not comparison.effects:
        return
    yield Heading("Design settings, with the others held equal")
    rows = [
        [
            *(e.setting, f"{e.before} -> {e.after}", e.matches, *_gap(e.gap), f"{e.turns:+z.1f}"),
            "unknown" if e.cost_usd is None else f"{'-' if e.cost_usd < 0 else '+'}{dollars(abs(e.cost_usd))}",
        ]
        for e in comparison.effects
    ]
    yield Table(["setting", "change", ">pairs of arms", *_GAP, ">turns", ">cost"], rows)


def _gap(gap: Gap) -> list[object]:
    p = "<0.001" if gap.corrected_p < 0.001 else f"{gap.corrected_p:.3f}"
    return [points(gap.difference), points_range(*gap.interval), gap.cases, p, _EVIDENCE[gap.strength]]
