"""Counts against what a full benchmark needs, so that no habit of answering does well."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import get_args

from rootbench.audit.findings import Finding, at_least, none_of
from rootbench.entity import Entity
from rootbench.evidence.triage import triage
from rootbench.inventory import WORKLOAD_KINDS
from rootbench.suites.members import members
from rootbench.suites.probes import Kind
from rootbench.suites.suite import Scenario, Summary

HARMLESS_CHANGES = 15
MOST_USES = 3


def check_variety(scenarios: Sequence[Scenario], summaries: Sequence[Summary]) -> Iterator[Finding]:
    causes = {name for summary in summaries for name in summary.root_causes}
    dev, test = ([s for s in summaries if s.split == split] for split in ("dev", "test"))
    yield at_least("scenarios", len(summaries), 59)
    yield at_least("in the split dev", len(dev), 19)
    yield at_least("in the split test", len(test), 40)
    yield at_least("mechanisms", len(_mechanisms(summaries)), 40)
    yield at_least("kinds of root cause", len({name.split("/")[1] for name in causes}), 10)
    yield at_least("with several causes", sum(len(summary.root_causes) > 1 for summary in summaries), 10)
    shared = _mechanisms(dev) & _mechanisms(test)
    yield none_of("mechanisms in both splits", sorted(shared), "short")
    uses = Counter(
        entity
        for scenario in scenarios
        for entity in {scenario.marking.inventory.workload(e) for e in _causes(scenario)}
    )
    overused = [f"{entity} in {count}" for entity, count in uses.most_common() if count > MOST_USES]
    yield none_of(f"causes in more than {MOST_USES} scenarios", overused, "short")
    yield from _check_snapshots(scenarios)


def check_probe_counts(summaries: Sequence[Summary]) -> Iterator[Finding]:
    yield at_least("cases", len(summaries), 24)
    for kind in get_args(Kind):
        yield at_least(f"of the kind {kind}", sum(summary.family == kind for summary in summaries), 6)


def _mechanisms(summaries: Sequence[Summary]) -> set[str]:
    """A scenario with several causes joins theirs with a plus."""
    return {part.strip() for summary in summaries if summary.mechanism for part in summary.mechanism.split("+")}


def _check_snapshots(scenarios: Sequence[Scenario]) -> Iterator[Finding]:
    all_ready = old_cause = 0
    quiet, tidy = [], []
    for scenario in scenarios:
        facts, causes = triage(scenario.staged), _causes(scenario)
        standing = {alert.subject for alert in facts.alerts if alert.standing}
        failing = {fact.entity for fact in facts.unhealthy if fact.entity.kind in WORKLOAD_KINDS}
        changed = {change.entity for change in facts.recent_changes}
        all_ready += failing <= standing
        old_cause += bool(changed) and changed.isdisjoint(causes)
        quiet += [scenario.id] * (len(changed - causes) < HARMLESS_CHANGES)
        tidy += [scenario.id] * (not (failing & standing) - causes)
    yield at_least("with no workload newly unhealthy", all_ready, 25)
    yield at_least("with causes that did not change in the window", old_cause, 8)
    yield none_of(f"with fewer than {HARMLESS_CHANGES} harmless changes", quiet, "short")
    yield none_of("with no workload that was already failing and alerting", tidy, "short")


def _causes(scenario: Scenario) -> set[Entity]:
    return {entity for group in scenario.marking.key.root_causes for entity in members(scenario, group)}
