"""Whether new episodes may stand beside those of a stored run, and what they take over from it."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence

from rootbench.errors import RootbenchError
from rootbench.runs.arms import Arm
from rootbench.runs.records import Manifest
from rootbench.runs.results import Run
from rootbench.suites.suite import Scenario, Suite


def reconciled(stored: Run, arms: Sequence[Arm], notify: Callable[[str], None]) -> tuple[Manifest, list[Arm]]:
    """What stays of the stored manifest, and the arms. A model keeps one price, whichever side has it."""
    kept = _without_false_starts(stored, arms, notify)
    for arm in arms:
        prices = {other.price for other in kept.arms.values() if other.price and other.seller == arm.seller}
        changed = arm.differences(kept.arms[arm.label]) if arm.label in kept.arms else []
        if changed := changed + ["price"] * bool(arm.price and prices and arm.price not in prices):
            raise RootbenchError(
                f"cannot resume {stored.path}: {' and '.join(changed)} changed for {arm.label}, so new episodes would "
                "not compare with the stored ones. Undo that, or choose another --out"
            )
    arms = [_priced_as(arm, [kept.arms[arm.label]] if arm.label in kept.arms else kept.arms.values()) for arm in arms]
    asked = {arm.label: arm for arm in arms}
    own = {label: asked.get(label) or _priced_as(arm, arms) for label, arm in kept.arms.items()}
    repriced = {label: kept.arms[label].at_price(arm.price) for label, arm in own.items()}
    return kept.model_copy(update={"arms": repriced}), arms


def _priced_as(arm: Arm, others: Iterable[Arm]) -> Arm:
    return arm.at_price(arm.price or next((o.price for o in others if o.price and o.seller == arm.seller), None))


def _without_false_starts(stored: Run, arms: Sequence[Arm], notify: Callable[[str], None]) -> Manifest:
    """A mistyped name or address has left nothing to compare with, so the corrected command replaces it."""
    asked = {arm.label: arm for arm in arms}
    changed = {label for label, arm in stored.arms.items() if label not in asked or _differs(asked[label], arm)}
    dropped = changed and changed & stored.false_starts
    for label in sorted(dropped - asked.keys()):
        notify(f"{label} never had a reply, and is taken out of the run.")
    return stored.manifest.without(dropped)


def _differs(arm: Arm, stored: Arm) -> bool:
    return bool(arm.differences(stored)) or arm.price not in (None, stored.price)


def fingerprint(scenario: Scenario) -> str:
    facts = [scenario.page, scenario.marking.key.model_dump(), scenario.staged.sizes()]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]


def has_changed(suite: Suite, id: str, manifest: Manifest) -> bool:
    """Since the run met it. Nothing is downloaded only to find that out."""
    if id not in manifest.scenarios or suite.size_to_fetch([id], "scenario"):
        return False
    return fingerprint(suite.scenario(id)) != manifest.scenarios[id].fingerprint


def refuse_change(id: str) -> RootbenchError:
    return RootbenchError(f"cannot resume: the page, key or evidence of {id} changed; choose another --out")
