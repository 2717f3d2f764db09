"""Score answers that were made elsewhere, or a stored run's answers against a suite's keys."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator

from rootbench.documents import json_values, read_json, read_text, reading
from rootbench.errors import RootbenchError
from rootbench.runs.results import Run
from rootbench.scoring.answer import Answer
from rootbench.scoring.precision import Match, score_answer
from rootbench.spelling import AnyCase, by_field_name
from rootbench.suites.suite import Marking, Suite, markings, natural_order

AGENT_OUTPUT = "agent_output.json"

_LISTS = ("root_causes", "contributing_factors", "entities")


@dataclass(frozen=True)
class Scored:
    scenario: str
    score: float
    status: str | None
    matches: list[Match]
    missed: list[str]
    source: str
    """Where the answer came from."""
    arm: str | None = None
    """If it came from a run."""


class _Flagged(BaseModel):
    contributing_factor: Annotated[bool | None, BeforeValidator(lambda flag: flag or None), AnyCase] = None


def score_run(run: Run, suite: Suite | None, errata: bool) -> list[Scored]:
    """By the keys that the run stored, unless a suite is given."""
    ids = [episode.scenario for episode in run.episodes]
    keys = markings(suite, ids) if suite else {id: run.marking(id) for id in ids}
    return [
        replace(_scored(f"{e.arm}, repeat {e.repeat}", e.scenario, e.answer, keys[e.scenario], errata), arm=e.arm)
        for e in run.episodes
    ]


def score_file(path: Path, suite: Suite, errata: bool) -> list[Scored]:
    ids = _spellings(suite.ids())
    answers = []
    for source, record, named in _folder(path, ids) if path.is_dir() else _lines(path):
        with reading(source):
            fields = _fields(record)
            answers.append((source, _scenario(fields.get("scenario", named), ids, suite.name), _answer(fields)))
    if not answers:
        raise RootbenchError(f"{path} holds no answers" + f": no {AGENT_OUTPUT} is in it" * path.is_dir())
    keys = markings(suite, (id for _, id, _ in answers))
    return [_scored(source, id, answer, keys[id], errata) for source, id, answer in answers]


def _spellings(ids: Sequence[str]) -> dict[str, str]:
    """Each id, and its lower case too unless another id shares that."""
    uses = Counter(id.lower() for id in ids)
    return {form: id for id in ids for form in ([id, id.lower()] if uses[id.lower()] == 1 else [id])}


def _find(name: str, ids: dict[str, str]) -> str | None:
    return ids.get(name) or ids.get(name.lower())


def _scored(source: str, id: str, answer: Answer | None, marking: Marking, errata: bool) -> Scored:
    score = score_answer(answer, marking.key, marking.inventory, errata)
    return Scored(id, score.value, answer.status if answer else None, score.matches, score.missed, source)


def _lines(path: Path) -> Iterator[tuple[str, object, None]]:
    """JSON values one after another: one a line, or spread over lines, or all in one array."""
    with reading(path):
        values = list(json_values(read_text(path)))
    for line, value in values:
        yield from ((f"{path}, line {line}", each, None) for each in (value if isinstance(value, list) else [value]))


def _folder(path: Path, ids: dict[str, str]) -> Iterator[tuple[str, object, str | None]]:
    """The scenario is named by the nearest folders above each file that spell an id."""
    files = (file for file in path.rglob("*") if file.name.lower() == AGENT_OUTPUT)
    for file in sorted(files, key=lambda file: natural_order(str(file))):
        parts = file.absolute().parent.parts
        names = ("/".join(parts[max(end - n, 0) : end]) for end in range(len(parts), 0, -1) for n in (3, 1))
        yield str(file), read_json(file, object), next((name for name in names if _find(name, ids)), None)


def _fields(record: object) -> dict[str, Any]:
    if not isinstance(record, dict):
        raise ValueError("expected a JSON object")
    return by_field_name(record)


def _scenario(named: object, ids: dict[str, str], suite: str) -> str:
    if named is None:
        raise ValueError("the answer names no `scenario`")
    name = str(named).strip()
    if id := _find(name, ids) or _find(f"scenario-{name}", ids):
        return id
    raise ValueError(f"the suite {suite} has no scenario {str(named)[:100]!r}; choose the suite with --suite")


def _answer(fields: dict[str, Any]) -> Answer:
    given = [name for name in _LISTS if fields.get(name) is not None]
    if len(given) != 1:
        raise ValueError(f"an answer has exactly one of {', '.join(_LISTS)}; this has {len(given)}")
    if not isinstance(entries := fields[given[0]], list):
        raise ValueError(f"{given[0]} must be a list")
    entries = [_fields(entry) if isinstance(entry, dict) else entry for entry in entries]
    if given == ["entities"]:
        entries = [e for e in entries if not isinstance(e, dict) or _Flagged.model_validate(e).contributing_factor]
    status = fields.get("status") if given == ["root_causes"] else None
    return Answer.model_validate({"root_causes": [_name(entry) for entry in entries], "status": status})


def _name(entry: object) -> object:
    """An object has its whole name in `name` or `id`, or in parts."""
    if not isinstance(entry, dict):
        return entry
    name = entry.get("name") or entry.get("id")
    if isinstance(name, str) and "/" not in name and entry.get("kind"):
        return "/".join(str(part) for part in (entry.get("namespace"), entry["kind"], name) if part)
    return {"name": name}
