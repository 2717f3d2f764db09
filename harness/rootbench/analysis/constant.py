"""The best score that one answer, given to every scenario, would get. An arm below it has shown nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from statistics import fmean

from rootbench.scoring.precision import score_names
from rootbench.suites.suite import Marking


@dataclass(frozen=True)
class ConstantAnswer:
    entities: list[str]
    score: float


class Constants:
    """Tries each root cause alone and each key's causes together, on any subset of some scenarios."""

    def __init__(self, markings: Sequence[Marking], errata: bool = True) -> None:
        keys = {tuple(sorted(group.name for group in marking.key.root_causes)) for marking in markings}
        alone = {name: [_fits(name, marking) for marking in markings] for name in {n for key in keys for n in key}}
        self._scores = {
            answer: [
                score_names(answer, marking.key, marking.inventory, errata).value if any(fits) else 0.0
                for marking, *fits in zip(markings, *(alone[name] for name in answer), strict=True)
            ]
            for answer in sorted(keys | {(name,) for name in alone}, key=lambda answer: (len(answer) or inf, answer))
        }

    def best(self, positions: Sequence[int]) -> ConstantAnswer:
        """On the scenarios at these positions of `markings`."""
        means = {answer: fmean([scores[n] for n in positions]) for answer, scores in self._scores.items()}
        best = max(means, key=means.__getitem__)
        return ConstantAnswer(list(best), means[best])


def _fits(name: str, marking: Marking) -> bool:
    causes = marking.key.model_copy(update={"groups": tuple(marking.key.root_causes)})
    return any(match.verdict == "true" for match in score_names([name], causes, marking.inventory).matches)
