"""Episodes as trajectories in ATIF, the interchange format of Harbor."""

from collections.abc import Iterator
from dataclasses import asdict

from rootbench.agents.tools import SHELL, SUBMIT
from rootbench.models.model import Json, ToolCall
from rootbench.models.reasoning import readable_reasoning
from rootbench.runs.arms import Arm
from rootbench.runs.ledger import spend_of
from rootbench.runs.records import Episode, Spend
from rootbench.runs.results import Row, Run

SCHEMA_VERSION = "ATIF-v1.7"


def trajectories(run: Run) -> Iterator[Json]:
    for episode, row in zip(run.episodes, run.rows, strict=True):
        yield _trajectory(run, episode, row)


def _trajectory(run: Run, episode: Episode, row: Row) -> Json:
    arm, session = run.arms[episode.arm], run.manifest.sessions[episode.session]
    steps = _steps(run.folder.events(episode.transcript), arm)
    totals = {f"total_{name}": value for name, value in _metrics(episode.spend, arm).items()}
    tools = [SHELL] if arm.design.answer == "text" else [SHELL, SUBMIT]
    agent = {
        "name": arm.label,
        "version": "unknown" if arm.is_outside else session.version,
        "model_name": arm.model and arm.model.name,
        "tool_definitions": [
            {"type": "function", "function": {"name": t.name, "description": t.description, "parameters": t.schema}}
            for t in tools
        ],
    }
    name = f"{run.manifest.sessions[0].started:%Y%m%dT%H%M%S%f}-{episode.transcript.removesuffix('.jsonl')}"
    return {
        "schema_version": SCHEMA_VERSION,
        "session_id": name,
        "trajectory_id": name,
        "agent": _known(agent),
        "steps": [{"step_id": number, **step} for number, step in enumerate(steps, start=1)],
        "final_metrics": {**totals, "total_steps": len(steps)},
        "extra": {"rootbench": asdict(row)},
    }


def _steps(events: list[Json], arm: Arm) -> list[Json]:
    steps: list[Json] = []
    reply: Json = {}
    unanswered: list[Json] = []
    for event in events:
        if event["type"] == "message":
            shown = event["role"] in ("system", "user")
            step = {"source": event["role"] if shown else "system", "message": event["text"]}
            steps.append(step if shown else {**step, "extra": {"kind": event["role"], "shown_to_agent": False}})
        elif event["type"] == "reply":
            steps.append(reply := _reply(event, arm))
            unanswered = list(reply.get("tool_calls", ()))
        elif event["type"] == "tool":
            if arm.model is None:
                call = _call(f"call_{len(steps) + 1}", event["name"], event["arguments"])
                steps.append(reply := {"source": "agent", "message": "", "tool_calls": [call]})
                unanswered = [call]
            # Results come in the order of the calls, but the loop may have passed over some.
            while (call := unanswered.pop(0))["function_name"] != event["name"]:
                pass
            results = reply.setdefault("observation", {"results": []})["results"]
            results.append({"source_call_id": call["tool_call_id"], "content": event["result"]})
    return steps or [{"source": "system", "message": "The episode has no transcript."}]


def _reply(event: Json, arm: Arm) -> Json:
    calls = []
    for sent in event["calls"]:
        arguments = ToolCall.parse(sent["id"], sent["name"], sent["arguments"], cut_off=False).arguments
        call = _call(sent["id"], sent["name"], arguments)
        calls.append({**call, "extra": {"unreadable_arguments": sent["arguments"]}} if arguments is None else call)
    step = {
        "source": "agent",
        "timestamp": event["at"],
        "message": event["text"],
        "reasoning_effort": arm.design.reasoning_effort,
        "reasoning_content": readable_reasoning(event["items"]) or None,
        "tool_calls": calls or None,
        "metrics": _metrics(spend_of([event]), arm) or None,
        "llm_call_count": 1,
    }
    return _known(step)


def _call(id: str, name: str, arguments: Json | None) -> Json:
    return {"tool_call_id": id, "function_name": name, "arguments": arguments or {}}


def _metrics(spend: Spend, arm: Arm) -> Json:
    """In ATIF the cached tokens are part of the prompt's. What is unknown is left out."""
    usage = spend.usage
    tokens = {"prompt_tokens": usage.all_input, "completion_tokens": usage.output, "cached_tokens": usage.cache_read}
    return _known({**({} if spend.unmetered else tokens), "cost_usd": spend.usd(arm.price)})


def _known(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
