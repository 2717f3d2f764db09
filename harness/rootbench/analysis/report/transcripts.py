"""Turn a stored transcript into the steps that the page shows."""

import json
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from rootbench.analysis.report.privacy import Censor
from rootbench.models.model import Json
from rootbench.models.reasoning import readable_reasoning


class Step(NamedTuple):
    kind: Literal["told", "aside", "reply", "reasoning", "command", "call", "notice"]
    title: str
    body: str


def steps(events: Iterable[Json], censor: Censor) -> Iterator[Step]:
    """Only what is named here reaches the page, which leaves out signatures, bills and a provider's own fields.

    What arose on the host is censored here. The rest is censored in its pack, where each text occurs once.
    """
    for event in events:
        match event["type"]:
            case "setback":
                yield Step("notice", "A request failed", censor.host(event["reason"]))
            case "interruption":
                yield Step("notice", "A pause", "the run stopped here")
            case "resume":
                yield Step("notice", "The end of a pause", "the run was resumed here")
            case "message" if event["role"] in ("system", "user"):
                yield Step("told", event["role"], event["text"])
            case "message":
                # Notes, and what an outside agent printed: a traceback is full of the host's paths.
                yield Step("aside", event["role"], censor.host(event["text"]))
            case "reply":
                ending = "" if event["ending"] == "complete" else f", {event['ending']}"
                yield Step("reply", f"{event['seconds']:.1f} s{ending}", event["text"])
                if thoughts := readable_reasoning(event["items"]):
                    yield Step("reasoning", "", thoughts)
            case "tool":
                name, arguments = event["name"], event["arguments"]
                if name == "shell" and isinstance(command := (arguments or {}).get("command"), str):
                    yield Step("command", command, event["result"])
                else:
                    yield Step("call", f"{name} {json.dumps(arguments, indent=2, ensure_ascii=False)}", event["result"])
