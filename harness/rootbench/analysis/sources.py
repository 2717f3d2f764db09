"""Open stored runs for analysis: rescored, repriced and narrowed to some scenarios, with nothing written."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rootbench.errors import UsageError
from rootbench.models.spec import Price
from rootbench.runs.arms import Arm
from rootbench.runs.casting import ORACLE
from rootbench.runs.pricing import apply_prices
from rootbench.runs.records import Episode, Session
from rootbench.runs.results import Row, Run, scenario_means
from rootbench.scoring.precision import Score
from rootbench.suites.suite import Marking, Suite, markings


class Case(NamedTuple):
    """Two runs share a scenario only if its page, key and evidence were the same in both."""

    scenario: str
    fingerprint: str


@dataclass(frozen=True)
class View:
    """Which episodes count, and by which prices and keys."""

    split: str | None = None
    scenarios: Sequence[str] = ()
    """Globs."""
    prices: Mapping[str, Price] = field(default_factory=dict)
    suite: Suite | None = None
    """Its keys take the place of those that the runs stored."""
    errata: bool = True


@dataclass(frozen=True, eq=False)
class Entrant:
    """One arm of one run."""

    name: str
    """The arm's label, with its run where another run has that label too."""
    run: Run
    arm: Arm
    rows: list[Row]
    planned: dict[str, int]
    """Repeats by scenario."""

    @property
    def pending(self) -> int:
        return sum(self.planned.values()) - len(self.rows)

    @property
    def reads_the_key(self) -> bool:
        return self.arm.model is None and self.arm.agent == ORACLE

    @property
    def outside(self) -> bool:
        """Whether it is the user's own program, whose turns are tool calls."""
        return self.arm.is_outside

    @property
    def keys_exposed(self) -> bool:
        return any(row.keys_hidden is False for row in self.rows)

    @property
    def met_probes(self) -> bool:
        return any(row.expected_status != "diagnosed" for row in self.rows)

    @property
    def met_a_cause(self) -> bool:
        return any(row.expected_status == "diagnosed" for row in self.rows)

    @cached_property
    def scores(self) -> dict[Case, float]:
        return self.by_case([row.score for row in self.rows])

    @cached_property
    def turns(self) -> dict[Case, float]:
        return self.by_case([row.turns for row in self.rows])

    @cached_property
    def costs(self) -> dict[Case, float] | None:
        """None if any episode's cost is unknown."""
        known = [row.cost_usd for row in self.rows if row.cost_usd is not None]
        return self.by_case(known) if len(known) == len(self.rows) else None

    def sessions(self) -> list[Session]:
        """Those that played its episodes."""
        label = self.arm.label
        numbers = {e.session for e in self.run.episodes if e.arm == label and e.scenario in self.planned}
        return [self.run.manifest.sessions[number] for number in sorted(numbers)]

    def case(self, scenario: str) -> Case:
        return Case(scenario, self.run.manifest.scenarios[scenario].fingerprint)

    def on(self, cases: Container[Case]) -> "Entrant":
        planned = {id: repeats for id, repeats in self.planned.items() if self.case(id) in cases}
        return replace(self, rows=[row for row in self.rows if row.scenario in planned], planned=planned)

    def with_causes(self) -> "Entrant":
        """Without the cases that have no cause to find, unless it finished no other."""
        if not self.met_probes or not self.met_a_cause:
            return self
        return self.on({self.case(id) for id in self.planned if self.run.marking(id).key.root_causes})

    def by_case(self, values: Sequence[float]) -> dict[Case, float]:
        """One value a row, averaged over repeats."""
        means = scenario_means(zip((row.scenario for row in self.rows), values, strict=True))
        return {self.case(scenario): value for scenario, value in means.items()}


class _Viewed(Run):
    def __init__(self, path: Path, view: View) -> None:
        super().__init__(path)
        self._view = view
        self._keys: dict[str, Marking] = {}
        self._scores: dict[Hashable, Score] = {}

    def rekey(self, suite: Suite) -> None:
        self._keys = markings(suite, (episode.scenario for episode in self.episodes))

    def marking(self, scenario: str) -> Marking:
        return self._keys.get(scenario) or super().marking(scenario)

    def score(self, episode: Episode, errata: bool = True) -> Score:
        """Most answers to a scenario are among a few, so each is matched once."""
        answer = episode.answer
        alike = (episode.scenario, errata, answer and (answer.status, *answer.names))
        if alike not in self._scores:
            self._scores[alike] = super().score(episode, errata and self._view.errata)
        return self._scores[alike]


def open_entrants(paths: Sequence[str | Path], view: View) -> list[Entrant]:
    """Every arm that was planned on a chosen scenario. A run that is named twice counts once."""
    if not paths:
        raise UsageError("give at least one run")
    distinct: dict[Path, Path] = {}
    for path in map(Path, paths):
        distinct.setdefault(path.resolve(), path)
    runs = [_Viewed(path, view) for path in distinct.values()]
    priced = iter(apply_prices([arm for run in runs for arm in run.arms.values()], view.prices))
    labels = Counter(label for run in runs for label in run.arms)
    entrants = []
    for run, chosen in zip(runs, _chosen(runs, view), strict=True):
        run.arms = {label: next(priced) for label in run.arms}
        rows = defaultdict(list)
        if view.suite:
            run.rekey(view.suite)
        for row in run.rows:
            if row.scenario in chosen:
                rows[row.arm].append(row)
        for label, arm in run.arms.items():
            if planned := {id: n for id, n in run.manifest.planned.get(label, {}).items() if id in chosen}:
                name = label if labels[label] == 1 else f"{run.path}:{label}"
                entrants.append(Entrant(name, run, arm, rows[label], planned))
    return entrants


def _chosen(runs: Sequence[Run], view: View) -> list[set[str]]:
    ids = list(dict.fromkeys(id for run in runs for id in run.manifest.scenarios))
    named = set() if view.scenarios else set(ids)
    for glob in view.scenarios:
        if not (fitting := {id for id in ids if fnmatchcase(id.lower(), glob.lower())}):
            raise UsageError(f"no scenario of these runs fits {glob!r}" + "".join(f"; one is {id!r}" for id in ids[:1]))
        named |= fitting
    chosen = [
        {id for id, pin in run.manifest.scenarios.items() if id in named and view.split in (None, pin.split)}
        for run in runs
    ]
    if view.split and not any(chosen):
        raise UsageError(f"none of these scenarios is in the split {view.split!r}")
    return chosen
