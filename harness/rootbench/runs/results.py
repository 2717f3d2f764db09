"""A stored run, with its scores and dollars worked out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean

from rootbench.models.model import Json
from rootbench.runs.ledger import Purse, spend_of
from rootbench.runs.records import Episode, Slot, Spend
from rootbench.runs.store import RunFolder
from rootbench.scoring.axes import Axis, axes
from rootbench.scoring.losses import Loss, losses
from rootbench.scoring.precision import Score, score_answer
from rootbench.suites.suite import Marking, natural_order


@dataclass(frozen=True)
class Row:
    """One finished episode."""

    scenario: str
    repeat: int
    arm: str
    score: float
    turns: int
    tool_calls: int
    cost_usd: float | None
    stop_reason: str
    status: str | None
    submitted: list[str]
    format_valid: bool
    denied_commands: int
    rejected_submissions: int
    invented_specifics: list[str]
    unseen_citations: list[str]
    expected_status: str
    axes: list[Axis]
    losses: list[Loss]
    decisive_share: float | None
    """How many of the scenario's decisive lines its commands printed. None where the scenario names none."""
    seconds: float
    input_tokens: int
    """Those that were neither read from the cache nor written to it."""
    cache_read_tokens: int
    cache_write_tokens: int
    output_tokens: int
    retries: int
    errata: list[str]
    sandbox: str | None
    transcript: str
    keys_hidden: bool | None = None
    """Whether an outside agent was kept from the keys on this machine. None for our own agents."""
    format_failure: bool = False
    """It tried to answer, and its first try was malformed."""


@dataclass(frozen=True)
class ArmSummary:
    arm: str
    finished: int
    planned: int
    score: float | None
    """On the scenarios that have a cause to find."""
    turns: float | None
    cost_usd: float | None
    """The mean for an episode. None if any episode's cost is unknown."""
    denied_commands: int
    unanswered: int


class Run:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self.folder = RunFolder(self.path)
        self.manifest = self.folder.manifest()
        self.arms = self.manifest.arms
        order = {label: number for number, label in enumerate(self.arms)}
        self.episodes = sorted(
            self.folder.episodes(), key=lambda e: (order[e.arm], natural_order(e.scenario), e.repeat)
        )
        self.stopped: str | None = None
        """Why the session that returned this run stopped early, if it did."""
        self._markings: dict[str, Marking] = {}

    @cached_property
    def pending(self) -> list[Slot]:
        finished = {episode.slot for episode in self.episodes}
        return [slot for slot in self.manifest.slots() if slot not in finished]

    @cached_property
    def rows(self) -> list[Row]:
        return [self._row(episode) for episode in self.episodes]

    def marking(self, scenario: str) -> Marking:
        if scenario not in self._markings:
            self._markings[scenario] = self.folder.marking(scenario)
        return self._markings[scenario]

    def score(self, episode: Episode, errata: bool = True) -> Score:
        marking = self.marking(episode.scenario)
        return score_answer(episode.answer, marking.key, marking.inventory, errata)

    def summaries(self) -> list[ArmSummary]:
        by_arm = defaultdict(list)
        for row in self.rows:
            by_arm[row.arm].append(row)
        return [_summary(arm, by_arm[arm], sum(plan.values())) for arm, plan in self.manifest.planned.items()]

    def spent(self) -> Purse:
        """Every call of every session."""
        return self._purse([*((episode.arm, episode.spend) for episode in self.episodes), *self._lost])

    def abandoned(self) -> Purse:
        """The part of that which bought no result: unfinished attempts, and requests that broke off."""
        return self._purse(self._lost)

    def unfinished(self) -> Iterator[list[Json]]:
        """The events of each attempt that has no episode. The first names its slot."""
        names = self.folder.transcripts() - {episode.transcript for episode in self.episodes}
        return filter(None, map(self.folder.events, sorted(names)))

    @cached_property
    def false_starts(self) -> set[str]:
        """The arms that never had a reply, of a model that was turned away for a key, a setting or its name."""
        refused = {events[0]["arm"] for events in self.unfinished() if any(event.get("ours") for event in events)}
        agents = {self.arms[label].agent for label in refused & self.arms.keys()}
        return {label for label, arm in self.arms.items() if arm.agent in agents} - {arm for arm, _ in self._lost}

    @cached_property
    def _lost(self) -> list[tuple[str, Spend]]:
        paid = [
            (events[0]["arm"], spend_of(events)) for events in self.unfinished() if any("bill" in e for e in events)
        ]
        return [*((episode.arm, episode.wasted) for episode in self.episodes), *paid]

    def _purse(self, entries: Iterable[tuple[str, Spend]]) -> Purse:
        purse = Purse(self.manifest.budget_usd)
        for arm, spend in entries:
            purse.add(spend, self.arms[arm].price)
        return purse

    def _row(self, episode: Episode) -> Row:
        score, usage, answer = self.score(episode), episode.spend.usage, episode.answer
        marking = self.marking(episode.scenario)
        return Row(
            scenario=episode.scenario,
            repeat=episode.repeat,
            arm=episode.arm,
            score=score.value,
            turns=episode.turns,
            tool_calls=episode.tool_calls,
            cost_usd=episode.spend.usd(self.arms[episode.arm].price),
            stop_reason=episode.stop_reason,
            status=answer.status if answer else None,
            submitted=answer.names if answer else [],
            format_valid=episode.format_valid,
            denied_commands=episode.denied_commands,
            rejected_submissions=episode.rejected_submissions,
            invented_specifics=episode.invented_specifics,
            unseen_citations=episode.unseen_citations,
            expected_status=marking.key.status,
            axes=axes(answer, marking.key.status, score.value, episode.format_valid, episode.fabricated),
            losses=losses(answer, score, marking.key, marking.inventory),
            decisive_share=episode.decisive_share,
            seconds=episode.seconds,
            input_tokens=usage.input,
            cache_read_tokens=usage.cache_read,
            cache_write_tokens=usage.cache_write + usage.cache_write_1h,
            output_tokens=usage.output,
            retries=episode.retries,
            errata=sorted({match.erratum for match in score.matches if match.erratum}),
            sandbox=self.manifest.sessions[episode.session].sandbox,
            transcript=episode.transcript,
            keys_hidden=episode.keys_hidden,
            format_failure=episode.format_failure,
        )


def scenario_means(values: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Repeats are averaged first, so that a scenario weighs the same however many of them have finished."""
    by_scenario = defaultdict(list)
    for scenario, value in values:
        by_scenario[scenario].append(value)
    return {scenario: fmean(repeats) for scenario, repeats in by_scenario.items()}


def mean_of(rows: list[Row], field: str) -> float | None:
    """None if there are no rows, or if any of them does not know."""
    values = [(row.scenario, getattr(row, field)) for row in rows]
    return fmean(scenario_means(values).values()) if rows and all(v is not None for _, v in values) else None


def _summary(arm: str, rows: list[Row], planned: int) -> ArmSummary:
    score = mean_of([row for row in rows if row.expected_status == "diagnosed"], "score")
    turns, cost = mean_of(rows, "turns"), mean_of(rows, "cost_usd")
    denied, unanswered = sum(row.denied_commands for row in rows), sum(row.status is None for row in rows)
    return ArmSummary(arm, len(rows), planned, score, turns, cost, denied, unanswered)
