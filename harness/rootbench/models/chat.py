"""The Chat Completions protocol, as OpenAI-compatible servers speak it."""

import json
import uuid
from urllib.parse import urlsplit

import openai

from rootbench.models.failures import broken, rejection
from rootbench.models.model import Bill, Ending, Exchange, Json, Prompt, Reply, ToolCall
from rootbench.models.spec import Credentials, ModelSpec
from rootbench.models.wire import Body, Connection, count, split_input

_ENDINGS: dict[str, Ending] = {"length": "truncated", "content_filter": "refusal"}
_SERVER_FAILED = ("error", "aborted", "abort", "insufficient_system_resource")


class Chat:
    """Not streamed: servers split reasoning and its signatures over chunks in ways that no rule rejoins."""

    history_field = "messages"

    def __init__(self, spec: ModelSpec, effort: str | None, credentials: Credentials) -> None:
        self.connection = Connection(openai, openai.AsyncOpenAI, spec.url, credentials)
        self._cap = count(spec.extra, "max_completion_tokens") or count(spec.extra, "max_tokens")
        self._fields: Json = {"reasoning_effort": effort} if effort else {}
        if urlsplit(spec.url).hostname == "openrouter.ai":
            self._fields = {"reasoning": {"effort": effort}} if effort else {}
            if spec.model.startswith("anthropic/"):
                self._fields["cache_control"] = {"type": "ephemeral"}

    def request(self, prompt: Prompt) -> Json:
        functions = [{"name": t.name, "description": t.description, "parameters": t.schema} for t in prompt.tools]
        return {"tools": [{"type": "function", "function": f} for f in functions], **self._fields}

    def opening(self, prompt: Prompt) -> list[Json]:
        return [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}]

    def items(self, exchange: Exchange) -> list[Json]:
        results: list[Json] = [
            {"role": "tool", "tool_call_id": call.id, "content": result}
            for call, result in zip(exchange.reply.calls, exchange.results, strict=True)
        ]
        said = [] if exchange.reply.is_empty else exchange.reply.items
        return [*said, *(results or [{"role": "user", "content": exchange.message}])]

    async def send(self, body: Body) -> Reply:
        completion = await self.connection.post("/chat/completions", body)
        bill = _bill(completion)
        if not completion.get("choices"):
            raise broken("the reply has no choices", bill)
        choice = completion["choices"][0]
        if choice.get("error") or choice.get("finish_reason") in _SERVER_FAILED:
            failure = rejection(200, choice.get("error") or choice["finish_reason"])
            failure.bill = bill
            raise failure
        message = {name: value for name, value in choice["message"].items() if value not in (None, [])}
        ending = "refusal" if message.get("refusal") else _ENDINGS.get(choice.get("finish_reason"), "complete")
        if ending == "complete" and bill and 0 < self._cap <= bill.usage.output:
            ending = "truncated"  # vLLM reports a call that it cut off as finished.
        made = message.get("tool_calls", [])
        calls = [_call(item, cut_off=ending != "complete" and item is made[-1]) for item in made]
        content = message.get("content") or message.get("refusal") or ""
        text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        return Reply(text, calls, ending, bill, [{"role": "assistant", "content": None, **message}])


def _call(item: Json, cut_off: bool) -> ToolCall:
    """Read a call, and mend what would make a server refuse it when it comes back."""
    function = item["function"]
    given = function.get("arguments") or ""
    item["id"] = item.get("id") or f"call_{uuid.uuid4().hex}"
    text = given if isinstance(given, str) else json.dumps(given)
    call = ToolCall.parse(item["id"], function.get("name") or "", text, cut_off)
    function["arguments"] = "{}" if call.arguments is None else text
    return call


def _bill(completion: Json) -> Bill | None:
    usage = completion.get("usage")
    # No prompt is empty, so a server that says so has not counted.
    if not (prompt := count(usage, "prompt_tokens")):
        return None
    tokens = split_input(
        prompt,
        count(usage, "prompt_tokens_details", "cached_tokens") or count(usage, "prompt_cache_hit_tokens"),
        count(usage, "prompt_tokens_details", "cache_write_tokens"),
        # Gemini counts its thinking in the total alone.
        max(count(usage, "completion_tokens"), count(usage, "total_tokens") - prompt),
        count(usage, "completion_tokens_details", "reasoning_tokens"),
    )
    return Bill(tokens, completion.get("service_tier"), charged_usd=_charged(completion["usage"]))


def _charged(usage: Json) -> float | None:
    """OpenRouter's own figure. With the user's own upstream key, its `cost` is only its fee."""
    if not isinstance(cost := usage.get("cost"), int | float):
        return None
    upstream = (usage.get("cost_details") or {}).get("upstream_inference_cost") if usage.get("is_byok") else 0
    return float(cost + (upstream or 0))
