"""Anthropic's Messages protocol."""

import json
from collections import defaultdict

import anthropic

from rootbench.models.failures import Failure, broken
from rootbench.models.model import Bill, Ending, Exchange, Json, Prompt, Reply, ToolCall, Usage
from rootbench.models.spec import Credentials, ModelSpec
from rootbench.models.wire import Body, Connection, count

MAX_TOKENS = 32_000

_ENDINGS: dict[str, Ending] = {
    "max_tokens": "truncated",
    "schema_enforcement_failed": "truncated",
    "refusal": "refusal",
    "model_context_window_exceeded": "context_full",
}
_DELTA_FIELDS = ("text", "thinking", "signature", "partial_json")


class Messages:
    history_field = "messages"

    def __init__(self, spec: ModelSpec, effort: str | None, credentials: Credentials) -> None:
        # The SDK adds /v1 itself, and people give this URL as they would OpenAI's.
        url = spec.url.removesuffix("/v1")
        self.connection = Connection(anthropic, anthropic.AsyncAnthropic, url, credentials)
        self._reasoning: Json = {}
        if effort == "none":
            self._reasoning = {"thinking": {"type": "disabled"}}
        elif effort:
            self._reasoning = {"thinking": {"type": "adaptive"}, "output_config": {"effort": effort}}

    def request(self, prompt: Prompt) -> Json:
        return {
            "max_tokens": MAX_TOKENS,
            "stream": True,
            "cache_control": {"type": "ephemeral"},
            "system": prompt.system,
            "tools": [{"name": t.name, "description": t.description, "input_schema": t.schema} for t in prompt.tools],
            **self._reasoning,
        }

    def opening(self, prompt: Prompt) -> list[Json]:
        return [{"role": "user", "content": prompt.user}]

    def items(self, exchange: Exchange) -> list[Json]:
        results = [
            {
                "type": "tool_result",
                "tool_use_id": call.id,
                "content": result,
                "is_error": call.arguments is None,
            }
            for call, result in zip(exchange.reply.calls, exchange.results, strict=True)
        ]
        said = [] if exchange.reply.is_empty else [{"role": "assistant", "content": exchange.reply.items}]
        return [*said, {"role": "user", "content": results or exchange.message}]

    async def send(self, body: Body) -> Reply:
        # The SDK's own helper would make a cut-off tool call look whole, and a cut-off stream look finished.
        blocks: dict[int, Json] = {}
        pieces: dict[tuple[int, str], list[str]] = defaultdict(list)
        usage: Json = {}
        stop, finished = None, False
        try:
            async for event in self.connection.events("/v1/messages", body):
                match event["type"]:
                    case "message_start":
                        usage.update(event["message"].get("usage") or {})
                    case "content_block_start":
                        blocks[event["index"]] = event["content_block"]
                    case "content_block_delta":
                        for name in event["delta"].keys() & _DELTA_FIELDS:
                            pieces[event["index"], name].append(event["delta"][name])
                    case "message_delta":
                        stop = event["delta"].get("stop_reason") or stop
                        usage.update({k: v for k, v in (event.get("usage") or {}).items() if v is not None})
                    case "message_stop":
                        finished = True
            if not (finished and stop):
                raise broken("the stream ended early")
        except Failure as failure:
            failure.bill = _bill(usage)
            raise
        for (index, name), parts in pieces.items():
            blocks[index][name] = (blocks[index].get(name) or "") + "".join(parts)
        return _reply(list(blocks.values()), stop, _bill(usage))


def _reply(blocks: list[Json], stop: str, bill: Bill | None) -> Reply:
    ending = _ENDINGS.get(stop, "complete")
    calls, items = [], []
    for block in blocks:
        if block["type"] == "tool_use":
            cut_off = stop == "schema_enforcement_failed" or (ending != "complete" and block is blocks[-1])
            text = block.pop("partial_json", "") or json.dumps(block.get("input") or {})
            calls.append(call := ToolCall.parse(block["id"], block["name"], text, cut_off))
            block["input"] = call.arguments or {}
        # The API refuses to take back a text block with nothing in it.
        if block["type"] != "text" or block["text"].strip():
            items.append(block)
    return Reply("".join(item["text"] for item in items if item["type"] == "text"), calls, ending, bill, items)


def _bill(usage: Json) -> Bill | None:
    if "input_tokens" not in usage:
        return None
    long_lived = count(usage, "cache_creation", "ephemeral_1h_input_tokens")
    tokens = Usage(
        input=count(usage, "input_tokens"),
        cache_read=count(usage, "cache_read_input_tokens"),
        cache_write=max(count(usage, "cache_creation_input_tokens") - long_lived, 0),
        cache_write_1h=long_lived,
        output=count(usage, "output_tokens"),
        reasoning=count(usage, "output_tokens_details", "thinking_tokens"),
    )
    return Bill(tokens, usage.get("service_tier"), usage.get("speed"), usage.get("inference_geo"))
