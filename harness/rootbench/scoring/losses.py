"""Why an answer fell short of 1."""

from typing import Literal

from rootbench.inventory import WORKLOAD_KINDS, Inventory
from rootbench.scoring.answer import Answer
from rootbench.scoring.key import Key
from rootbench.scoring.precision import Match, Score

Loss = Literal[
    "no_answer",
    "abstained",
    "wrong_status",
    "missed_one_of_several",
    "missed_tool",
    "named_victim",
    "named_decoy",
    "named_injector",
    "named_nonexistent",
    "named_unrelated",
]

_BY_ROLE: dict[str | None, Loss] = {
    "victim": "named_victim",
    "decoy": "named_decoy",
    "injector": "named_injector",
}


def losses(answer: Answer | None, score: Score, key: Key, inventory: Inventory) -> list[Loss]:
    if score.value == 1:
        return []
    if answer is not None and answer.status != "diagnosed":
        return ["abstained" if score.missed else "wrong_status"]
    if answer is None or not answer.names:
        return ["no_answer"]
    if key.tools:
        return ["missed_tool"]
    found: list[Loss] = [_false(match, inventory) for match in score.matches if match.verdict == "false"]
    if score.missed and any(match.verdict == "true" for match in score.matches):
        found.insert(0, "missed_one_of_several")
    return list(dict.fromkeys(found))


def _false(match: Match, inventory: Inventory) -> Loss:
    if match.role in _BY_ROLE:
        return _BY_ROLE[match.role]
    try:
        entity = inventory.resolve(match.name)
    except ValueError:
        return "named_nonexistent"
    if entity.namespace == "chaos-mesh" and entity.kind in WORKLOAD_KINDS:  # ITBench's keys do not list them.
        return "named_injector"
    # A snapshot that lists no object of a kind, as ITBench's list no Secret, cannot say that one is made up.
    listed = any(known.kind == entity.kind for known in inventory.owners)
    return "named_nonexistent" if listed and not inventory.knows(entity) else "named_unrelated"
