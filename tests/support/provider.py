"""A scripted provider on loopback that speaks all three protocols, and is as strict as the real ones.

A script is a function from a Request to a Say or a Raw. Nothing here is a language model.
"""

import json
import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PROTOCOLS = {"/v1/messages": "anthropic", "/v1/responses": "openai", "/v1/chat/completions": "compatible"}


@dataclass
class Say:
    calls: list = field(default_factory=list)
    """(name, arguments) pairs. Arguments given as a string are sent as they are."""
    text: str = ""
    reasoning: str = ""
    stop: str = "complete"
    tokens: tuple | None = (100, 0, 0, 10)
    """Uncached input, cache reads, cache writes and output."""
    cut_stream: bool = False


@dataclass
class Raw:
    status: int
    body: object
    headers: dict = field(default_factory=dict)


def shell(command, **more):
    return Say([("shell", {"command": command})], **more)


def submit(*names, **more):
    return Say([("submit", {"root_causes": [{"name": name} for name in names]})], **more)


def in_turn(*replies):
    """The same replies in every episode. The last one repeats."""
    return lambda request: replies[min(request.turn, len(replies)) - 1]


def in_order(*replies):
    """One reply a request, whatever the request. The last one repeats."""
    return lambda request: replies[min(request.number, len(replies)) - 1]


@dataclass
class Request:
    protocol: str
    body: dict
    headers: dict
    number: int

    @property
    def history(self):
        return self.body["input" if self.protocol == "openai" else "messages"]

    @property
    def task(self):
        return next(item["content"] for item in self.history if item.get("role") == "user")

    @property
    def system(self):
        return self.body.get("system") or self.body.get("instructions") or self.history[0]["content"]

    @property
    def answers(self):
        """(call id, text) for every tool result, and (None, text) for every user message after the task."""
        found = []
        for item in self.history:
            if item.get("type") == "function_call_output":
                found.append((item["call_id"], item["output"]))
            elif item.get("role") == "tool":
                found.append((item["tool_call_id"], item["content"]))
            elif item.get("role") == "user" and isinstance(item["content"], list):
                found += [(block["tool_use_id"], block["content"]) for block in item["content"]]
            elif item.get("role") == "user":
                found.append((None, item["content"]))
        return found[1:]

    @property
    def last(self):
        return self.answers[-1][1]

    @property
    def turn(self):
        """Call ids carry the number of the request that they answered, which tells the turns apart."""
        return 1 + len({call.split("_")[1] if call else -n for n, (call, _) in enumerate(self.answers)})

    @property
    def calls(self):
        """(id, arguments) for every tool call that came back."""
        found = []
        for item in self.history:
            if item.get("type") == "function_call":
                found.append((item["call_id"], json.loads(item["arguments"])))
            elif item.get("role") == "assistant" and isinstance(item.get("content"), list):
                found += [(b["id"], b["input"]) for b in item["content"] if b["type"] == "tool_use"]
            else:
                found += [(c["id"], json.loads(c["function"]["arguments"])) for c in item.get("tool_calls") or ()]
        return found

    def objection(self):
        try:
            if [call for call, _ in self.calls] != [call for call, _ in self.answers if call]:
                return "every tool call needs one result, in order"
        except ValueError:
            return "a tool call in the history has invalid arguments"
        for item, following in zip(self.history, [*self.history[1:], {"role": "user"}], strict=True):
            if item.get("role") == "assistant" and not (item.get("content") or item.get("tool_calls")):
                return "an assistant message is empty"
            if item.get("type") == "reasoning" and following.get("role") == "user":
                return "a reasoning item has no following item"
        return None


def _calls(say, request):
    for n, (name, arguments) in enumerate(say.calls):
        yield (
            f"call_{request.number}_{n}",
            name,
            arguments if isinstance(arguments, str) else json.dumps(arguments),
        )


def _messages(say, request):
    fresh, read, written, output = say.tokens
    usage = {"input_tokens": fresh, "cache_read_input_tokens": read, "cache_creation_input_tokens": written}
    yield {"type": "message_start", "message": {"role": "assistant", "usage": {**usage, "output_tokens": 1}}}
    blocks = []
    if say.reasoning:
        signed = [("thinking", say.reasoning), ("signature", f"signed:{say.reasoning}")]
        blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, signed))
    blocks.append(({"type": "text", "text": ""}, [("text", say.text)]))
    for id, name, text in _calls(say, request):
        halves = [("partial_json", text[: len(text) // 2]), ("partial_json", text[len(text) // 2 :])]
        blocks.append(({"type": "tool_use", "id": id, "name": name, "input": {}}, halves))
    for index, (block, deltas) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        for name, piece in deltas:
            kind = "input_json_delta" if name == "partial_json" else f"{name}_delta"
            yield {"type": "content_block_delta", "index": index, "delta": {"type": kind, name: piece}}
        yield {"type": "content_block_stop", "index": index}
    if not say.cut_stream:
        stops = {"truncated": "max_tokens", "complete": "tool_use" if say.calls else "end_turn"}
        delta = {"stop_reason": stops.get(say.stop, say.stop)}
        yield {
            "type": "message_delta",
            "delta": delta,
            "usage": {"output_tokens": output, "input_tokens": None},
        }
        yield {"type": "message_stop"}


def _responses(say, request):
    fresh, read, written, output = say.tokens
    items = []
    if say.reasoning:
        items.append({"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": f"signed:{say.reasoning}"})
    if say.text or say.stop == "refusal":
        part = (
            {"type": "refusal", "refusal": "No."}
            if say.stop == "refusal"
            else {"type": "output_text", "text": say.text}
        )
        items.append({"type": "message", "role": "assistant", "phase": "commentary", "content": [part]})
    items += [{"type": "function_call", "call_id": i, "name": n, "arguments": a} for i, n, a in _calls(say, request)]
    yield {"type": "response.created", "response": {"status": "in_progress"}}
    yield from ({"type": "response.output_item.done", "item": item} for item in items)
    if not say.cut_stream:
        status = "incomplete" if say.stop == "truncated" else "completed"
        details = {"cached_tokens": read, "cache_write_tokens": written}
        usage = {
            "input_tokens": fresh + read + written,
            "input_tokens_details": details,
            "output_tokens": output,
        }
        yield {"type": f"response.{status}", "response": {"status": status, "output": items, "usage": usage}}


def _chat(say, request):
    message = {"role": "assistant", "content": say.text or None, "refusal": None}
    if say.reasoning:
        message["reasoning_content"] = f"signed:{say.reasoning}"
    if say.calls:
        functions = ((id, {"name": name, "arguments": text}) for id, name, text in _calls(say, request))
        message["tool_calls"] = [{"id": id, "type": "function", "function": f} for id, f in functions]
    stops = {"truncated": "length", "refusal": "content_filter"}
    choice = {
        "index": 0,
        "message": message,
        "finish_reason": stops.get(say.stop, "tool_calls" if say.calls else "stop"),
    }
    completion = {
        "id": "c",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [choice],
    }
    if say.tokens:
        fresh, read, written, output = say.tokens
        completion["usage"] = {
            "prompt_tokens": fresh + read + written,
            "prompt_tokens_details": {"cached_tokens": read, "cache_write_tokens": written},
            "completion_tokens": output,
            "total_tokens": fresh + read + written + output,
        }
    text = json.dumps(completion)
    return text[: len(text) // 2] if say.cut_stream else text


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1
    disable_nagle_algorithm = True

    def do_GET(self):
        name = self.path.partition("/models/")[2]
        unknown = {"error": {"type": "not_found_error", "message": f"model: {name}"}}
        self._send(Raw(404, unknown) if name in self.server.unknown_models else Raw(200, {"id": name}))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = self.server.receive(PROTOCOLS[self.path], body, {k.lower(): v for k, v in self.headers.items()})
        if objection := self.server.keep and request.objection():
            return self._send(Raw(400, {"error": {"type": "invalid_request_error", "message": objection}}))
        reply = self.server.script(request)
        if isinstance(reply, Say) and request.protocol == "compatible":
            reply = Raw(200, _chat(reply, request))
        elif isinstance(reply, Say):
            reply = stream((_messages if request.protocol == "anthropic" else _responses)(reply, request))
        return self._send(reply)

    def _send(self, reply):
        data = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(data),
            **reply.headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args):
        pass


def stream(events):
    text = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return Raw(200, text, {"Content-Type": "text/event-stream"})


class Provider(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, script=None, keep=True):
        """Without `keep`, requests are only counted, and not checked."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.keep = script, keep
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.count, self.unknown_models = [], 0, set()
        self._lock = threading.Lock()

    def receive(self, protocol, body, headers):
        with self._lock:
            self.count += 1
            request = Request(protocol, body, headers, self.count)
            if self.keep:
                self.requests.append(request)
        return request

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # Tests kill clients on purpose.
            super().handle_error(request, client_address)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()
