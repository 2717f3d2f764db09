"""Which of a snapshot's objects a key speaks of."""

from collections.abc import Iterable, Iterator

from rootbench.entity import Entity
from rootbench.evidence.triage import triage
from rootbench.scoring.key import Group
from rootbench.scoring.matching import rule_that_fits
from rootbench.suites.suite import Scenario


def members(scenario: Scenario, group: Group) -> Iterator[Entity]:
    """The objects that count as `group`, among those that the snapshot holds or that its objects name."""
    inventory = scenario.marking.inventory
    return (e for e in _named(scenario) if any(rule_that_fits(e, pattern, inventory) for pattern in group.patterns))


def unmatched_causes(scenarios: Iterable[Scenario]) -> list[str]:
    causes = ((scenario, group) for scenario in scenarios for group in scenario.marking.key.root_causes)
    return [f"{scenario.id}: {group.name}" for scenario, group in causes if not any(members(scenario, group))]


def _named(scenario: Scenario) -> Iterator[Entity]:
    yield from scenario.marking.inventory.owners
    yield from (target for _, target, _ in triage(scenario.staged).links)
