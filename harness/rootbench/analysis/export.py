"""Comparisons and scorecards as JSON values."""

from collections.abc import Sequence
from typing import Any

from rootbench.analysis.comparison import ArmResult, Breakdown, Comparison, Pair
from rootbench.analysis.effects import Effect
from rootbench.analysis.paired import Gap
from rootbench.analysis.swap import Scorecard, Side
from rootbench.scoring.precision import SCORING_VERSION

Json = dict[str, Any]


def comparison_json(comparison: Comparison) -> Json:
    return {
        "arms": [_arm(arm) for arm in comparison.arms],
        "probes": [vars(arm) | {"axes": {axis: vars(r) for axis, r in arm.axes.items()}} for arm in comparison.probes],
        "probes_leader": comparison.probes_leader,
        "pairs": _gaps(comparison.pairs),
        "effects": _gaps(comparison.effects),
        "frontier": comparison.frontier,
        "constant": vars(comparison.constant),
        "breakdowns": [_breakdown(breakdown) for breakdown in comparison.breakdowns],
        "caveats": comparison.caveats,
        "runs": [
            {"run": str(run.path), "suite": run.manifest.suite, "revision": run.manifest.revision}
            for run in comparison.runs
        ],
        "scoring_version": SCORING_VERSION,
    }


def scorecard_json(card: Scorecard) -> Json:
    verdict = card.verdict
    return {
        "verdict": "swap" if verdict.swap else "keep",
        "reason": verdict.reason,
        "conditions": [vars(condition) for condition in verdict.conditions],
        "by": card.by,
        "tolerance": verdict.tolerance,
        "conclusive": verdict.conclusive,
        **_gap(verdict.gap),
        "incumbent": _side(card.incumbent),
        "candidate": _side(card.candidate),
        "caveats": card.caveats,
    }


def _arm(arm: ArmResult) -> Json:
    return {
        "arm": arm.name,
        "label": arm.arm.label,
        "run": str(arm.run.path),
        **vars(arm.figures),
        **{name: getattr(arm, name) for name in ("pending", "settings", "outside", "keys_exposed")},
    }


def _gap(gap: Gap) -> Json:
    return {**vars(gap), "significant": gap.significant, "strength": gap.strength}


def _gaps(tested: Sequence[Pair | Effect]) -> list[Json]:
    return [{name: value for name, value in vars(each).items() if name != "gap"} | _gap(each.gap) for each in tested]


def _breakdown(breakdown: Breakdown) -> Json:
    return vars(breakdown) | {
        "arms": [{"arm": name, **vars(figures)} for name, figures in breakdown.arms.items()],
        "pairs": _gaps(breakdown.pairs),
        "effects": _gaps(breakdown.effects),
        "constant": vars(breakdown.constant),
    }


def _side(side: Side) -> Json:
    return {name: value for name, value in vars(side).items() if name != "figures"} | vars(side.figures)
