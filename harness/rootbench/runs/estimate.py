"""What an arm's episodes will cost: as measured where some have finished, and by assumption until then."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean

from rootbench.models.model import Bill, Usage
from rootbench.models.prices import ListPrice
from rootbench.runs.arms import Arm
from rootbench.runs.records import Episode

TYPICAL_TURNS = 31
PROMPT_TOKENS, RESULT_TOKENS, REPLY_TOKENS = 1500, 2000, 600
ASSUMPTION = (
    f"{TYPICAL_TURNS} turns that each add {RESULT_TOKENS:,} tokens of command output and {REPLY_TOKENS} of reply, "
    "with the history read from the cache"
)


class Forecast:
    def __init__(self, arms: Mapping[str, Arm], finished: Iterable[Episode]) -> None:
        self._arms = arms
        self._assumed = {label: assumed_usd(arm, TYPICAL_TURNS) for label, arm in arms.items()}
        self._measured: dict[str, list[float]] = defaultdict(list)
        for episode in finished:
            self.learn(episode)

    def learn(self, episode: Episode) -> None:
        if episode.arm in self._arms and (usd := episode.spend.usd(self._arms[episode.arm].price)) is not None:
            self._measured[episode.arm].append(usd)

    def is_measured(self, arm: str) -> bool:
        return arm in self._measured

    def episode_usd(self, arm: str) -> float | None:
        return fmean(self._measured[arm][-50:]) if self.is_measured(arm) else self._assumed[arm]


def assumed_usd(arm: Arm, turns: int) -> float | None:
    """None if the model has no known price, or the loop is another's."""
    if arm.model is None:
        return None if arm.is_outside else 0
    listed = ListPrice(arm.model)
    total, history, fresh = 0.0, 0, PROMPT_TOKENS
    for _ in range(1 if arm.routes else min(turns, arm.design.max_turns)):
        usage = Usage(cache_read=history, cache_write=fresh, output=REPLY_TOKENS)
        if (usd := arm.price.of(usage) if arm.price else listed.of(Bill(usage))) is None:
            return None
        total, history, fresh = total + usd, history + fresh, RESULT_TOKENS + REPLY_TOKENS
    return total
