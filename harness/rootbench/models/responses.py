"""OpenAI's Responses protocol, with nothing stored on the provider's side."""

import openai

from rootbench.models.failures import broken, rejection
from rootbench.models.model import Bill, Ending, Exchange, Json, Prompt, Reply, ToolCall
from rootbench.models.spec import Credentials, ModelSpec
from rootbench.models.wire import Body, Connection, count, split_input


class Responses:
    history_field = "input"

    def __init__(self, spec: ModelSpec, effort: str | None, credentials: Credentials) -> None:
        self.connection = Connection(openai, openai.AsyncOpenAI, spec.url, credentials)
        self._reasoning = {"reasoning": {"effort": effort}} if effort else {}

    def request(self, prompt: Prompt) -> Json:
        tools = [
            {
                "type": "function",
                "name": t.name,
                "description": t.description,
                "parameters": t.schema,
                "strict": False,
            }
            for t in prompt.tools
        ]
        return {
            "stream": True,
            "store": False,
            "include": ["reasoning.encrypted_content"],
            "prompt_cache_key": prompt.cache_key,
            "instructions": prompt.system,
            "tools": tools,
            **self._reasoning,
        }

    def opening(self, prompt: Prompt) -> list[Json]:
        return [{"role": "user", "content": prompt.user}]

    def items(self, exchange: Exchange) -> list[Json]:
        results: list[Json] = [
            {"type": "function_call_output", "call_id": call.id, "output": result}
            for call, result in zip(exchange.reply.calls, exchange.results, strict=True)
        ]
        said = [] if exchange.reply.is_empty else exchange.reply.items
        return [*said, *(results or [{"role": "user", "content": exchange.message}])]

    async def send(self, body: Body) -> Reply:
        done: list[Json] = []
        response: Json | None = None
        async for event in self.connection.events("/responses", body):
            match event.get("type"):
                case "response.output_item.done":
                    done.append(event["item"])
                case "response.completed" | "response.incomplete" | "response.failed":
                    response = event["response"]
                case "error":
                    raise rejection(200, event)
        if response is None:
            raise broken("the stream ended early")
        if response.get("error") or response.get("status") in ("failed", "cancelled"):
            failure = rejection(200, response.get("error") or response["status"])
            failure.bill = _bill(response)
            raise failure
        return _reply(response, response.get("output") or done)


def _reply(response: Json, items: list[Json]) -> Reply:
    parts = [part for item in items if item["type"] == "message" for part in item.get("content") or ()]
    ending: Ending = "truncated" if response.get("status") == "incomplete" else "complete"
    filtered = (response.get("incomplete_details") or {}).get("reason") == "content_filter"
    if filtered or any(part["type"] == "refusal" for part in parts):
        ending = "refusal"
    calls = []
    for item in items:
        if item["type"] == "function_call":
            cut_off = item.get("status") == "incomplete" or (ending != "complete" and item is items[-1])
            calls.append(call := ToolCall.parse(item["call_id"], item["name"], item["arguments"] or "", cut_off))
            if call.arguments is None:
                item["arguments"] = "{}"
    while items and items[-1]["type"] == "reasoning":  # The API refuses reasoning that nothing follows.
        items = items[:-1]
    text = "".join(part.get("text") or part.get("refusal") or "" for part in parts)
    return Reply(text, calls, ending, _bill(response), items)


def _bill(response: Json) -> Bill | None:
    if not (usage := response.get("usage")):
        return None
    tokens = split_input(
        count(usage, "input_tokens"),
        count(usage, "input_tokens_details", "cached_tokens"),
        count(usage, "input_tokens_details", "cache_write_tokens"),
        count(usage, "output_tokens"),
        count(usage, "output_tokens_details", "reasoning_tokens"),
    )
    return Bill(tokens, response.get("service_tier"))
