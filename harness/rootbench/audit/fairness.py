"""Faults that make a scenario's score wrong: a key that fits nothing, an answer given away, a missing proof."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from rootbench.audit.findings import Finding, none_of
from rootbench.evidence.objects import entity_of, mapping, read_objects
from rootbench.evidence.tables import open_tables
from rootbench.suites.members import members, unmatched_causes
from rootbench.suites.proofs import Recordings
from rootbench.suites.suite import Scenario

_TELLING_NAME = re.compile(r"(?<![a-z])(fault|inject|decoy|culprit|broken|bad(?![a-z])|wrong|block|misconfig)", re.I)
_TELLING_LOG = re.compile(r"fault.?inject|inject(ed|ing) (a |an )?(fault|failure|error|delay)|simulat(ed|ing) ", re.I)


def check_fairness(scenarios: Sequence[Scenario]) -> Iterator[Finding]:
    yield none_of("keys that match nothing in their snapshot", unmatched_causes(scenarios))
    yield none_of("words that give an answer away", [f"{s.id}: {word}" for s in scenarios for word in _giveaways(s)])


def check_proofs(root: Path, recordings: Mapping[str, str]) -> Finding:
    """`recordings` has the name of each scenario's archive."""
    shelf = Recordings(root)
    unproven = [id for id, recording in recordings.items() if not shelf.proof(recording)]
    packed = (root / "scenarios").is_dir()
    return none_of("scenarios with no proof of their archive", unproven, "failed" if packed else "note")


def _giveaways(scenario: Scenario) -> Iterator[str]:
    causes = {entity for group in scenario.marking.key.root_causes for entity in members(scenario, group)}
    yield from (f"the name {entity}" for entity in sorted(causes) if _TELLING_NAME.search(entity.name))
    with open_tables() as tables:
        objects = [item for item in read_objects(tables, scenario.staged.snapshot).ever if entity_of(item) in causes]
    for item in objects:
        marks = mapping(item, "metadata", "labels") | mapping(item, "metadata", "annotations")
        marks.pop("kubectl.kubernetes.io/last-applied-configuration", None)
        telling = (name for name, value in marks.items() if _TELLING_NAME.search(f"{name}={value}"))
        yield from (f"{name} on {entity_of(item)}" for name in telling)
    for path in sorted(scenario.staged.logs.glob("*/*.log")):
        with open(path, encoding="utf-8", errors="replace") as file:
            if found := next(filter(None, map(_TELLING_LOG.search, file)), None):
                yield f"{found[0].strip()!r} in the logs of {path.parent.name}"
