"""Whether a stored arm should take the place of another, and the scorecard that the verdict belongs to."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rootbench.analysis import TOLERANCE
from rootbench.analysis.caveats import caveats_of
from rootbench.analysis.figures import Figures, figures_of
from rootbench.analysis.paired import differences
from rootbench.analysis.sources import Entrant, View, open_entrants
from rootbench.analysis.verdict import Measure, Verdict, judge
from rootbench.errors import RootbenchError, UsageError
from rootbench.runs.continuity import has_changed
from rootbench.runs.ledger import failed_requests
from rootbench.runs.plan import Plan
from rootbench.runs.store import RunFolder

_PROTOCOLS = {"anthropic": "Anthropic Messages", "openai": "OpenAI Responses", "compatible": "Chat Completions"}
_NOT_ERRORS = {"submitted", "max_turns", "context_overflow", "empty_replies", "refusal", "gave_up"}
"""These endings are bad answers, which the score already counts."""


@dataclass(frozen=True)
class Side:
    """One integration as it was measured, on the scenarios that both sides finished."""

    arm: str
    run: str
    dates: list[str]
    """The days, in UTC, on which the sessions that played it started."""
    protocol: str | None
    host: str | None
    reasoning_effort: str | None
    """None is the provider's default."""
    sandboxes: list[str]
    errors: list[str]
    figures: Figures


@dataclass(frozen=True)
class Scorecard:
    verdict: Verdict
    by: str
    incumbent: Side
    candidate: Side
    caveats: list[str]


def swap_scorecard(
    incumbent: str | Path, candidate: str | Path, view: View, tolerance: float = TOLERANCE, by: str = "latency"
) -> Scorecard:
    """Each is RUN, or RUN:ARM."""
    places = [_locate(incumbent), _locate(candidate)]
    entrants = open_entrants([path for path, _ in places], view)
    old, new = (_pick(entrants, *place) for place in places)
    if old is new:
        raise UsageError(f"the incumbent and the candidate are the same arm, {old.name}")
    return _scorecard(old, new, view, tolerance, by)


def check_baseline(baseline: str, plan: Plan, notify: Callable[[str], None]) -> None:
    """Refuse, before anything is spent, a baseline that could give no verdict."""
    path, label = _locate(baseline)
    old = _pick(open_entrants([path], View()), path, label)
    shared = {row.scenario for row in old.rows} & {slot.scenario for slot in plan.slots}
    if all(has_changed(plan.suite, id, old.run.manifest) for id in sorted(shared)):
        raise UsageError(f"the baseline {baseline} has finished none of the scenarios of this run, as they are now")
    if _same(path, plan.folder.path) and label is None and set(plan.arms) != {old.arm.label}:
        raise UsageError(f"this run adds arms to the baseline's, so name the incumbent: {path}:{old.arm.label}")
    if _same(path, plan.folder.path) and set(plan.arms) == {old.arm.label}:
        raise UsageError(f"the baseline {baseline} is the only arm of this run")
    if (revision := old.run.manifest.revision) != plan.suite.revision:
        notify(
            f"The baseline was run on suite version {revision or 'unknown'}, and this is "
            f"{plan.suite.revision or 'unknown'}. The verdict will rest on the scenarios that have not changed."
        )


def against_baseline(baseline: str, plan: Plan) -> list[Scorecard]:
    """A scorecard for each arm of a plan that has been played."""
    path, label = _locate(baseline)
    entrants = open_entrants([path, plan.folder.path], View())
    old = _pick(entrants, path, label)
    candidates = (_pick(entrants, plan.folder.path, label) for label in plan.arms)
    return [_scorecard(old, new, View(), TOLERANCE, "latency") for new in candidates if new is not old]


def _scorecard(old: Entrant, new: Entrant, view: View, tolerance: float, by: str) -> Scorecard:
    if not (shared := differences(new.with_causes().scores, old.with_causes().scores)):
        raise RootbenchError(f"{old.name} and {new.name} have finished no scenario in common, in the same version")
    if not new.on(shared).met_a_cause:
        raise RootbenchError(f"{old.name} and {new.name} share no case that has a cause, so abstaining would win")
    before, after = (_side(entrant.on(shared), _errors(entrant)) for entrant in (old, new))
    if by == "latency":
        measure = Measure("p50 latency", before.figures.p50_seconds, after.figures.p50_seconds, "{:.4g} s")
    elif by == "cost":
        measure = Measure("cost", before.figures.cost_usd, after.figures.cost_usd, "${:.4f}")
    else:
        raise UsageError(f"a swap is judged by latency or cost, not by {by!r}")
    verdict = judge(list(shared.values()), after.errors, measure, tolerance)
    return Scorecard(verdict, by, before, after, caveats_of([old, new], view))


def _locate(text: str | Path) -> tuple[Path, str | None]:
    """Paths and labels may both hold colons, so the run is the longest beginning that is one."""
    parts = str(text).split(":")
    for end in range(len(parts), 0, -1):
        if parts[0] and _is_run(path := Path(":".join(parts[:end]))):
            return path, ":".join(parts[end:]) or None
    raise RootbenchError(f"{text} is not a run, or RUN:ARM")


def _is_run(path: Path) -> bool:
    try:
        return RunFolder(path).exists
    except OSError:  # With a long label in it, the name is too long for a file's.
        return False


def _same(a: Path, b: Path) -> bool:
    return a.resolve() == b.resolve()


def _pick(entrants: list[Entrant], path: Path, label: str | None) -> Entrant:
    arms = {entrant.arm.label: entrant for entrant in entrants if _same(entrant.run.path, path)}
    if not arms:
        raise UsageError(f"{path} has none of these scenarios")
    if label is None and len(arms) == 1:
        return next(iter(arms.values()))
    if label not in arms:
        fault = "has several arms; write RUN:ARM" if label is None else f"has no arm {label!r}; write RUN:ARM"
        raise UsageError(f"{path} {fault} with one of {', '.join(map(repr, arms))}")
    return arms[label]


def abandoned_failures(entrant: Entrant) -> int:
    """The requests that failed in attempts that never finished. A resume does not undo them."""
    return sum(
        failed_requests(events)
        for events in entrant.run.unfinished()
        if events[0]["arm"] == entrant.arm.label and events[0]["scenario"] in entrant.planned
    )


def _errors(entrant: Entrant) -> list[str]:
    endings = Counter(row.stop_reason for row in entrant.rows if row.stop_reason not in _NOT_ERRORS)
    counts = {
        "retried request{s}": sum(row.retries for row in entrant.rows),
        "failed request{s} in abandoned attempts": abandoned_failures(entrant),
        "unfinished episode{s}": entrant.pending,
        **{f"episode{{s}} that ended as {ending}": count for ending, count in endings.items()},
    }
    return [f"{count} {what.format(s='s' * (count > 1))}" for what, count in counts.items() if count]


def _side(entrant: Entrant, errors: list[str]) -> Side:
    run, arm, model = entrant.run, entrant.arm, entrant.arm.model
    return Side(
        arm=arm.label,
        run=str(run.path),
        dates=sorted({session.started.date().isoformat() for session in entrant.sessions()}),
        protocol=_PROTOCOLS[model.provider] if model else "outside agent" if entrant.outside else None,
        host=arm.host,
        reasoning_effort=arm.design.reasoning_effort,
        sandboxes=sorted({row.sandbox for row in entrant.rows if row.sandbox}),
        errors=errors,
        figures=figures_of(entrant),
    )
