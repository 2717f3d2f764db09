"""What a routing run shows of each arm."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from rootbench.analysis.figures import Figures, figures_of
from rootbench.analysis.sources import Entrant, View, open_entrants
from rootbench.analysis.swap import abandoned_failures
from rootbench.runs.results import Row


@dataclass(frozen=True)
class Asked:
    id: str
    category: str | None
    expected: list[str]
    observed: dict[str, int]
    """In how many of the repeats each tool was called."""
    repeats: int
    recall: float


@dataclass(frozen=True)
class Routed:
    arm: str
    run: str
    asks: list[Asked]
    categories: dict[str, float]
    figures: Figures | None
    """Its score is the mean recall, and `solved` the share of asks with every expected tool. None if none finished."""
    requests: int
    failed_requests: int
    """Those that a retry or a resume made good too."""
    error_rate: float | None
    pending: int


def scorecards(run: Path) -> list[Routed]:
    return [_routed(entrant) for entrant in open_entrants([run], View())]


def _routed(entrant: Entrant) -> Routed:
    by_ask, by_category = defaultdict(list), defaultdict(list)
    for row in entrant.rows:
        by_ask[row.scenario].append(row)
    asks = [_asked(entrant, id, rows) for id, rows in by_ask.items()]
    for ask in (ask for ask in asks if ask.category):
        by_category[str(ask.category)].append(ask.recall)
    retried = sum(row.retries for row in entrant.rows) + abandoned_failures(entrant)
    requests = len(entrant.rows) + retried
    failed = retried + sum(row.stop_reason == "context_overflow" for row in entrant.rows)
    return Routed(
        arm=entrant.name,
        run=str(entrant.run.path),
        asks=asks,
        categories={category: fmean(recalls) for category, recalls in by_category.items()},
        figures=figures_of(entrant) if entrant.rows else None,
        requests=requests,
        failed_requests=failed,
        error_rate=failed / requests if requests else None,
        pending=entrant.pending,
    )


def _asked(entrant: Entrant, id: str, rows: list[Row]) -> Asked:
    observed = Counter(name for row in rows for name in row.submitted)
    category, expected = entrant.run.manifest.scenarios[id].family, list(entrant.run.marking(id).key.tools)
    return Asked(id, category, expected, dict(observed.most_common()), len(rows), fmean([row.score for row in rows]))
