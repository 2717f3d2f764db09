"""Diagnosis by general rules: follow the symptoms down the calls, then blame the nearest likely change."""

import re
from collections import defaultdict
from datetime import datetime, timedelta

from rootbench.entity import Entity
from rootbench.evidence.triage.facts import Change, Triage

_CLOCK_SLACK = timedelta(seconds=1)
_EACH_STEP_AWAY = 0.6
_BEFORE_THE_SNAPSHOT = 0.3
_UNHEALTHY = 1.5
_QUOTED_IN_AN_ERROR = 4
_ONLY_LABELS = 0.3


def diagnose(facts: Triage) -> list[Entity]:
    """One cause for each separate place where the symptoms end."""
    causes = []
    for origin, failing_callees in _origins(facts).items():
        nearness = _nearness(facts, origin, failing_callees)
        began = _first_symptom(facts, origin)
        early = (change for change in facts.changes if began is None or change.time <= began + _CLOCK_SLACK)
        # Of equally likely changes, the latest comes last.
        weighed = [(_weight(c, nearness, facts), c.time, c.entity) for c in early if c.entity in nearness]
        unhealthy = [fact.entity for fact in facts.unhealthy if fact.entity in nearness]
        causes.append(max(weighed)[2] if weighed else max(unhealthy, key=nearness.__getitem__, default=origin))
    return causes


def _origins(facts: Triage) -> dict[Entity, set[Entity]]:
    """The ailing services that no ailing callee explains, each with the callees that it has trouble reaching."""
    standing = {alert.subject for alert in facts.alerts if alert.standing}
    worse = [shift for shift in facts.shifts if shift.is_worse]
    ailing = {alert.subject for alert in facts.alerts if alert.subject and not alert.standing}
    ailing |= {shift.service for shift in worse if shift.callee is None}
    ailing = ailing or {fact.entity for fact in facts.unhealthy} - standing
    callees = defaultdict(set)
    for shift in worse:
        if shift.callee:
            callees[shift.service].add(shift.callee)
    # Without traces, any call may carry the trouble.
    calls = {(a, b) for a, b, relation in facts.links if relation == "calls" and not worse}
    calls |= {(a, b) for a in callees for b in callees[a]}
    explained = {a for a, b in calls if b in ailing and a != b and callees[a] <= ailing}
    # A proxy that leaves no spans passes on the trouble of services that do.
    traced = {end for a, b, relation in facts.links if relation == "calls" for end in (a, b)}
    origins = (ailing - explained) & traced or ailing - explained or ailing
    return {entity: callees[entity] - ailing for entity in sorted(origins)}


def _first_symptom(facts: Triage, origin: Entity) -> datetime | None:
    """Its own, where it has one: another cause may have set in earlier."""
    errors = (error.first for error in facts.log_errors if error.service == origin.name)
    alerts = (alert.since for alert in facts.alerts if alert.subject == origin)
    return min(filter(None, [*errors, *alerts]), default=None)


def _nearness(facts: Triage, origin: Entity, callees: set[Entity]) -> dict[Entity, float]:
    """Whatever configures, selects or hosts the origin or those callees, up to two steps away."""
    nearness = dict.fromkeys([origin, *callees], 1.0)
    # A Service that has lost its pods, or settings that are read through the API, are linked by name alone.
    named = (
        c.entity for c in facts.changes if any(f"{c.entity.name}-".startswith(f"{e.name}-") for e in (origin, *callees))
    )
    nearness = dict.fromkeys(named, _EACH_STEP_AWAY) | nearness
    for _ in range(2):
        for a, b, relation in facts.links:
            # From a workload to what it uses and runs on, to what selects it, and from a Service to its pods.
            steps = [(b, a)] * (relation == "selects") + [(a, b)] * (relation != "calls" and a.kind != "NetworkPolicy")
            for near, far in steps:
                if near in nearness:
                    step = _EACH_STEP_AWAY**2 if relation == "runs-on" else _EACH_STEP_AWAY
                    nearness[far] = max(nearness.get(far, 0), nearness[near] * step)
    return nearness


def _weight(change: Change, nearness: dict[Entity, float], facts: Triage) -> float:
    weight = nearness[change.entity] * (1 if change in facts.recent_changes else _BEFORE_THE_SNAPSHOT)
    new_values = re.findall(r"-> (?:\w+://)?([^;]{3,})", change.what)
    if any(value in error.example for value in new_values for error in facts.log_errors):
        weight *= _QUOTED_IN_AN_ERROR
    if re.fullmatch(r"[^:]*: (labels\.[^;]*(; |$))+", change.what):
        weight *= _ONLY_LABELS
    return weight * (_UNHEALTHY if any(fact.entity == change.entity for fact in facts.unhealthy) else 1)
