"""What a reader must know before setting arms side by side, as sentences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from rootbench.analysis.sources import Entrant, View
from rootbench.runs.results import Run
from rootbench.scoring.precision import SCORING_VERSION
from rootbench.suites.suite import natural_order
from rootbench.wording import some

_some = partial(some, most=5)


def caveats_of(entrants: Sequence[Entrant], view: View) -> list[str]:
    runs = list(dict.fromkeys(entrant.run for entrant in entrants))
    played = [entrant for entrant in entrants if entrant.rows]
    return [
        *_incomplete(entrants),
        *_probes(played),
        *_scenarios(played),
        *_versions(runs),
        *_programs(played),
        *_costs(played),
        *_agents(played),
        *_restated(view),
    ]


def _incomplete(entrants: Sequence[Entrant]) -> Iterator[str]:
    for entrant in entrants:
        if entrant.pending:
            left = "" if entrant.rows else ", so it is left out"
            yield (
                f"{entrant.run.path} is incomplete: {entrant.arm.label} has no score for {entrant.pending} of its "
                f"{sum(entrant.planned.values())} episodes{left}."
            )


def _probes(entrants: Sequence[Entrant]) -> Iterator[str]:
    if any(entrant.with_causes() is not entrant for entrant in entrants):
        yield (
            "Scores, differences and verdicts count only the cases that have a cause to find. "
            "The other cases are judged on the probes' axes, which are never added up."
        )
    if abstaining := [entrant.name for entrant in entrants if not entrant.met_a_cause]:
        yield (
            f"No case with a cause was finished by {_some(abstaining)}. Its score is the share of right abstentions, "
            "on which an agent that never answers does best."
        )


def _scenarios(entrants: Sequence[Entrant]) -> Iterator[str]:
    versions = defaultdict(set)
    for entrant in entrants:
        for case in entrant.scores:
            versions[case.scenario].add(case.fingerprint)
    lacking = defaultdict(list)
    for entrant in entrants:
        if missing := versions.keys() - {case.scenario for case in entrant.scores}:
            lacking[tuple(sorted(missing, key=natural_order))].append(entrant.name)
    if lacking:
        gaps = "; ".join(f"{_some(names)}: no {_some(ids)}" for ids, names in lacking.items())
        yield (
            f"The arms ran different scenarios, so their means do not compare ({gaps}). "
            "A difference between two arms uses only the scenarios that they share, and the frontier those that "
            "all its contenders do."
        )
    if changed := [id for id, fingerprints in versions.items() if len(fingerprints) > 1]:
        yield (
            f"The page, key or evidence differs between the runs for {_some(changed)}. "
            "Different versions of a scenario are never paired."
        )


def _versions(runs: Sequence[Run]) -> Iterator[str]:
    if len({(run.manifest.suite, run.manifest.revision) for run in runs}) > 1:
        each = (f"{run.path} on {run.manifest.suite} at {run.manifest.revision or 'no version'}" for run in runs)
        yield f"The runs differ in suite or suite version: {'; '.join(each)}."
    for run in runs:
        if run.manifest.scoring_version != SCORING_VERSION:
            yield (
                f"{run.path} was made under scoring version {run.manifest.scoring_version}. Every answer here is "
                f"scored by version {SCORING_VERSION}, so its scores may differ from those reported then."
            )


def _programs(entrants: Sequence[Entrant]) -> Iterator[str]:
    """One whitelist offers other programs on another machine or back end."""
    offered: dict[str, dict[str, set[frozenset[str]]]] = defaultdict(lambda: defaultdict(set))
    for entrant in (entrant for entrant in entrants if entrant.arm.runs_commands):
        whitelist, run = entrant.arm.design.whitelist, entrant.run
        for session in entrant.sessions():
            if offer := session.offers.get(whitelist):
                offered[whitelist][str(run.path)].add(frozenset(offer.programs))
    for whitelist, by_run in offered.items():
        everything = frozenset[str]().union(*(programs for sets in by_run.values() for programs in sets))
        gaps = [
            f"{'part of ' * (len(sets) > 1)}{path} had no {_some(sorted(missing))}"
            for path, sets in by_run.items()
            if (missing := everything - frozenset.intersection(*sets))
        ]
        if gaps:
            yield f"The programs offered under the whitelist {whitelist} differ: {'; '.join(gaps)}."


def _costs(entrants: Sequence[Entrant]) -> Iterator[str]:
    for entrant in entrants:
        if unknown := sum(row.cost_usd is None for row in entrant.rows):
            remedy = " Give --price." if entrant.arm.model and not entrant.arm.price else ""
            yield (
                f"The cost of {entrant.name} is unknown in {unknown} of {len(entrant.rows)} episodes, "
                f"so it has no mean cost and no place on the frontier.{remedy}"
            )


def _agents(entrants: Sequence[Entrant]) -> Iterator[str]:
    outside = [entrant.name for entrant in entrants if entrant.outside]
    if outside and any(entrant.arm.model for entrant in entrants):
        yield (
            f"For an outside agent ({_some(outside)}) each tool call is a turn, while in rootbench's loop a turn is "
            "a reply with any number of calls. Compare tool calls, not turns."
        )
    for entrant in entrants:
        if entrant.keys_exposed:
            yield f"The keys were not hidden from {entrant.name}: its score holds only if it did not read them."


def _restated(view: View) -> Iterator[str]:
    if view.prices:
        yield f"Costs are at the prices given for {_some(name or 'every model' for name in view.prices)}."
    if view.suite:
        yield f"Answers are scored by the present keys of {view.suite.name}, not by those that the runs stored."
    if not view.errata:
        yield "Answers are scored without errata."
