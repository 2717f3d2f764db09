"""Each scenario's episodes as one compressed pack, which the browser opens only when it is asked for.

Arms on one scenario read the same snapshot and the same task, so a pack holds each text once.
"""

import base64
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rootbench.analysis.comparison import ArmResult, Comparison
from rootbench.analysis.report.explanation import describe_key, explain
from rootbench.analysis.report.privacy import Censor
from rootbench.analysis.report.shortening import longest_that_fits, shorten
from rootbench.analysis.report.transcripts import Step, steps
from rootbench.errors import RootbenchError
from rootbench.models.model import Json
from rootbench.runs.records import Episode, Pin, Slot
from rootbench.runs.results import Row

ROOM = 64_000_000
"""Characters of distinct text in a page. Logs compress about fivefold, which leaves a file that mail will carry."""

_SHORTEST_QUOTE = 12


@dataclass(frozen=True)
class Pack:
    scenario: str
    data: str
    """JSON, deflated, in base64."""
    shortened: int
    """How many texts were cut."""
    unreadable: int
    """How many transcripts are missing or damaged."""


@dataclass(frozen=True)
class _Played:
    number: int
    arm: ArmResult
    row: Row
    episode: Episode


def make_packs(comparison: Comparison, censor: Censor) -> list[Pack]:
    episodes = {run: {episode.slot: episode for episode in run.episodes} for run in comparison.runs}
    played = defaultdict(list)
    for number, arm in enumerate(comparison.arms, start=1):
        for row in arm.rows:
            episode = episodes[arm.run][Slot(row.arm, row.scenario, row.repeat)]
            played[row.scenario].append(_Played(number, arm, row, episode))
    calls = {id: sum(each.row.tool_calls + 1 for each in played[id]) for id in comparison.scenarios}
    total = sum(calls.values())
    return [_pack(id, pin, played[id], ROOM * calls[id] // total, censor) for id, pin in comparison.scenarios.items()]


def about(pin: Pin) -> str:
    return " · ".join(filter(None, (pin.split, pin.difficulty, pin.family, pin.mechanism)))


def _pack(scenario: str, pin: Pin, played: Sequence[_Played], room: int, censor: Censor) -> Pack:
    texts: dict[str, int] = {}
    quotes: dict[int, dict[str, None]] = defaultdict(dict)
    arms: dict[int, Json] = {}
    told: set[int] = set()
    unreadable = 0

    def place(text: str) -> int:
        return texts.setdefault(text, len(texts))

    for each in played:
        run = each.arm.run
        if (transcript := _read(each, censor)) is None:
            transcript, unreadable = [Step("notice", "No transcript", "its file is missing or damaged")], unreadable + 1
        shown = [(step.kind, place(step.title), place(step.body)) for step in transcript]
        cited = dict.fromkeys(_quotes(each.episode))
        for kind, _, body in shown:
            if kind == "told":
                told.add(body)
            elif kind == "command":
                quotes[body] |= cited
        if each.number not in arms:
            key = _censored(describe_key(run.marking(scenario).key), censor)
            arms[each.number] = {"name": censor.host(each.arm.name), "key": key, "episodes": []}
        explained = _censored(explain(each.episode, each.row, run.score(each.episode)), censor)
        arms[each.number]["episodes"].append({**explained, "steps": shown})
    most = longest_that_fits([len(text) for text in texts], room)
    # Censoring comes first, since a cut could split a key.
    censored = enumerate(map(censor.evidence, texts))
    kept = [text if n in told else shorten(text, most, quotes.get(n, ())) for n, text in censored]
    content = json.dumps({"about": censor.host(about(pin)), "arms": arms, "texts": kept}, separators=(",", ":"))
    data = base64.b64encode(zlib.compress(content.encode(), 4)).decode()
    return Pack(scenario, data, sum(isinstance(text, list) for text in kept), unreadable)


def _read(played: _Played, censor: Censor) -> list[Step] | None:
    """Scores do not rest on a transcript, so the loss of one is shown in the page and does not stop it."""
    try:
        events = played.arm.run.folder.events(played.row.transcript)
    except RootbenchError:
        return None
    return list(steps(events, censor)) if events else None


def _quotes(episode: Episode) -> Iterator[str]:
    for entry in [*episode.answer.root_causes, *episode.answer.ruled_out] if episode.answer else []:
        if len(quote := entry.evidence.strip().partition("\n")[0].strip()) >= _SHORTEST_QUOTE:
            yield quote


def _censored(value: Any, censor: Censor) -> Any:
    if isinstance(value, dict):
        return {name: _censored(item, censor) for name, item in value.items()}
    if isinstance(value, list):
        return [_censored(item, censor) for item in value]
    return censor.evidence(value) if isinstance(value, str) else value
