"""The submit gate: an answer must rest on evidence that the agent really saw.

It checks that the evidence is real, not that the reasoning is right, and it knows nothing of the key.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum

from rootbench.agents.observations import Observation, Source, sources
from rootbench.entity import Entity
from rootbench.inventory import WORKLOAD_KINDS, Inventory
from rootbench.scoring.answer import Answer, Entry
from rootbench.scoring.quotes import readings, squeeze

SHORTEST_QUOTE = 12
SHORTEST_BESIDE_THE_NAME = 6
MOST_ENTRIES = 50


class Reason(Enum):
    """Each value is the advice that the agent gets."""

    TOO_MANY = f"name at most {MOST_ENTRIES} root causes and {MOST_ENTRIES} ruled-out entities"
    UNREADABLE_NAME = "write the name as namespace/Kind/name"
    NO_QUOTE = "put a line that a command printed about it in `evidence`"
    TOO_SHORT = "the quote is too short to show anything; quote the whole line"
    NOT_SEEN = "no command printed the quote; copy a line exactly, and put your own words in `reasoning`"
    TYPED = "you typed the quote into a command yourself; quote more of what the cluster's own data says"
    ABOUT_ANOTHER = "neither the quote's record nor its command names this entity; quote a line about it"
    REUSED = "the quote already stands for another entity; give each one a quote of its own"
    TOO_FEW_RULED_OUT = "list one more suspect in `ruled_out`: each root cause needs a different one, with a quote"
    NOT_IN_SNAPSHOT = "the snapshot has no such object; rule out one that exists"
    ALREADY_NAMED = "its workload is already in the answer; rule out another"
    NEVER_A_SUSPECT = (
        "it was never a suspect; rule out something that changed, alerts, is unhealthy, or lies next to such an "
        "object in topology.json"
    )


@dataclass(frozen=True)
class Objection:
    reason: Reason
    name: str = ""

    def __str__(self) -> str:
        return f"{self.name[:200]}: {self.reason.value}" if self.name else self.reason.value


@dataclass(frozen=True)
class Gate:
    inventory: Inventory
    suspects: Collection[Entity] | None
    """None under the rule `cited`, which asks for no exclusions."""

    def objections(self, answer: Answer, observations: Sequence[Observation]) -> list[Objection]:
        if answer.status != "diagnosed":
            return []
        if max(len(answer.root_causes), len(answer.ruled_out)) > MOST_ENTRIES:
            return [Objection(Reason.TOO_MANY)]
        review = _Review(self.inventory, observations)
        found = [Objection(reason, entry.name) for entry in answer.root_causes if (reason := review.cause(entry))]
        if self.suspects is None:
            return found
        wanted = len(review.named)
        reasons = [(review.exclusion(entry, self.suspects), entry.name) for entry in answer.ruled_out]
        if sum(reason is None for reason, _ in reasons) < wanted:
            found += [Objection(reason, name) for reason, name in reasons if reason]
            found += [Objection(Reason.TOO_FEW_RULED_OUT)] * (len(reasons) < wanted)
        return found


class _Review:
    """Goes through one answer's entries, and remembers which workloads and quotes are taken."""

    def __init__(self, inventory: Inventory, observations: Sequence[Observation]) -> None:
        self._inventory = inventory
        self._observations = observations
        self._quotes: set[str] = set()
        self._lines: set[tuple[str, ...]] = set()
        self.named: set[Entity] = set()

    def cause(self, entry: Entry) -> Reason | None:
        if (entity := self._resolve(entry)) is None:
            return Reason.UNREADABLE_NAME
        self.named.add(self._inventory.workload(entity))
        return self._evidence(entity, entry.evidence)

    def exclusion(self, entry: Entry, suspects: Collection[Entity]) -> Reason | None:
        if (entity := self._resolve(entry)) is None:
            return Reason.UNREADABLE_NAME
        if not self._inventory.knows(entity):
            return Reason.NOT_IN_SNAPSHOT
        if (workload := self._inventory.workload(entity)) in self.named:
            return Reason.ALREADY_NAMED
        if workload not in suspects:
            return Reason.NEVER_A_SUSPECT
        if (reason := self._evidence(entity, entry.evidence)) is None:
            self.named.add(workload)
        return reason

    def _resolve(self, entry: Entry) -> Entity | None:
        try:
            return self._inventory.resolve(entry.name)
        except ValueError:
            return None

    def _evidence(self, entity: Entity, quote: str) -> Reason | None:
        if not (forms := readings(quote)):
            return Reason.NO_QUOTE
        text = "".join(forms[-1])
        beside = re.sub(rf"(?i)(\S*/)?{re.escape(entity.name)}", "", " ".join(map(squeeze, quote.split())))
        if len(text) < SHORTEST_QUOTE or len(squeeze(beside)) < SHORTEST_BESIDE_THE_NAME:
            return Reason.TOO_SHORT
        if not (found := list(sources(quote, self._observations))):
            return Reason.NOT_SEEN
        if not (found := [source for source in found if not source.typed]):
            return Reason.TYPED
        if text in self._quotes:
            return Reason.REUSED
        if not (found := [source for source in found if self._is_about(entity, source)]):
            return Reason.ABOUT_ANOTHER
        if not (found := [source for source in found if source.lines not in self._lines]):
            return Reason.REUSED
        self._quotes.add(text)
        self._lines.add(found[0].lines)
        return None

    def _is_about(self, entity: Entity, source: Source) -> bool:
        subject, workload = source.subject.lower(), self._inventory.workload(entity)
        if any(re.search(rf"(?<![a-z0-9-]){re.escape(e.name)}(?![a-z0-9-])", subject) for e in (entity, workload)):
            return True
        parts = re.findall(rf"(?<![a-z0-9-]){re.escape(workload.name)}-[a-z0-9-]+", subject)
        pods = (Entity(entity.namespace, "Pod", name) for name in parts)
        return entity.kind in WORKLOAD_KINDS and any(self._inventory.workload(p).name == workload.name for p in pods)
