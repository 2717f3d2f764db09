"""Agents that cost nothing and see only the snapshot. A model that does not beat them has diagnosed nothing."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from rootbench.agents.agent import StopReason, Task
from rootbench.agents.rules import diagnose
from rootbench.agents.tools import Toolbox
from rootbench.entity import Entity
from rootbench.evidence.triage import triage
from rootbench.evidence.triage.facts import Triage


def _alerting(facts: Triage) -> Iterable[Entity]:
    fresh = [alert for alert in facts.alerts if not alert.standing] or facts.alerts
    return (alert.subject for alert in fresh if alert.subject)


def _last_change_before_onset(facts: Triage) -> Iterable[Entity]:
    return [change.entity for change in facts.changes if facts.onset is None or change.time <= facts.onset][-1:]


BASELINES: dict[str, Callable[[Triage], Iterable[Entity]]] = {
    "alerting": _alerting,
    "unhealthy": lambda facts: (fact.entity for fact in facts.unhealthy),
    "last-change": lambda facts: (change.entity for change in facts.changes[-1:]),
    "last-change-before-onset": _last_change_before_onset,
    "all-changes": lambda facts: (change.entity for change in facts.recent_changes or facts.changes),
    "rules": diagnose,
}


@dataclass(frozen=True)
class Baseline:
    choose: Callable[[Triage], Iterable[Entity]]

    async def investigate(self, task: Task, tools: Toolbox) -> StopReason:
        facts = triage(task.staged)
        names = list(dict.fromkeys(map(str, self.choose(facts))))
        tools.tell("note", "Triage led to: " + (", ".join(names) or "nothing"))
        return await _submit(names, tools)


@dataclass(frozen=True)
class Constant:
    name: str

    async def investigate(self, task: Task, tools: Toolbox) -> StopReason:
        return await _submit([self.name], tools)


async def _submit(names: list[str], tools: Toolbox) -> StopReason:
    await tools.call("submit", {"root_causes": names, "status": "diagnosed" if names else "insufficient_evidence"})
    return "submitted" if tools.answer else "gave_up"
