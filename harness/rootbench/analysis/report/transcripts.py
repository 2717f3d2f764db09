"""Turn a stored transcript into the steps that the page shows."""

import json
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from rootbench.analysis.report.privacy import Censor
from rootbench.models.model import Json


class Step(NamedTuple):
    kind: Literal["told", "aside", "reply", "reasoning", "command", "call", "notice"]
    title: str
    body: str


def steps(events: Iterable[Json], censor: Censor) -> Iterator[Step]:
    """Only what is named here reaches the page, which leaves out signatures, bills and a provider's own fields."""
    for event in events:
        if event["type"] == "setback":
            yield Step("notice", "A request failed", censor.host(event["reason"]))
        elif event["type"] == "message" and event["role"] not in ("system", "user"):
            # Notes, and what an outside agent printed: a traceback is full of the host's paths.
            yield Step("aside", event["role"], censor.host(event["text"]))
        else:
            yield from (Step(kind, censor.evidence(title), censor.evidence(body)) for kind, title, body in _of(event))


def _of(event: Json) -> Iterator[Step]:
    match event:
        case {"type": "message", "role": role, "text": text}:
            yield Step("told", role, text)
        case {"type": "reply", "text": text, "ending": ending}:
            yield Step("reply", f"{event['seconds']:.1f} s" + f", {ending}" * (ending != "complete"), text)
            if thoughts := "\n\n".join(part for item in event.get("items", ()) for part in _reasoning(item)):
                yield Step("reasoning", "", thoughts)
        case {"type": "tool", "name": "shell", "arguments": {"command": str(command)}, "result": result}:
            yield Step("command", command, result)
        case {"type": "tool", "name": name, "arguments": arguments, "result": result}:
            yield Step("call", f"{name} {json.dumps(arguments, indent=2, ensure_ascii=False)}", result)


def _reasoning(item: Json) -> list[str]:
    """The reasoning that a provider let us read, wherever its protocol puts it."""
    parts = [item.get(name) for name in ("thinking", "reasoning_content", "reasoning")]
    if item.get("type") == "reasoning":
        parts += [part.get("text") for name in ("summary", "content") for part in item.get(name) or ()]
    return list(dict.fromkeys(part for part in parts if isinstance(part, str) and part.strip()))
