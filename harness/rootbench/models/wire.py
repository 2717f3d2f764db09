"""What each protocol must supply, and what their SDKs have in common."""

import json
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from types import ModuleType
from typing import Any, Protocol

import httpx2

from rootbench.models.failures import Failure, broken, rejection
from rootbench.models.model import Exchange, Json, Prompt, Reply, Usage
from rootbench.models.spec import Credentials

CONNECT_SECONDS = 15
SILENCE_SECONDS = 1800
"""How long a model may think without sending anything."""

_ABOUT_THIS_MACHINE = [
    f"X-Stainless-{name}" for name in ("Arch", "Async", "Lang", "OS", "Package-Version", "Runtime", "Runtime-Version")
]
"""The SDKs' telemetry, which no server needs and which is slow to send."""

Body = Sequence[bytes]
"""A request, in parts."""

_PARTS_A_WRITE = 64


class Wire(Protocol):
    history_field: str
    connection: "Connection"

    def request(self, prompt: Prompt) -> Json:
        """Every field of a request but the history."""

    def opening(self, prompt: Prompt) -> list[Json]: ...

    def items(self, exchange: Exchange) -> list[Json]: ...

    async def send(self, body: Body) -> Reply:
        """Raises Failure."""


class Connection:
    """Both SDKs come from one generator, so one class drives either.

    Requests go through `post`, which keeps the SDK's authentication, version headers and errors but does not
    walk the whole history again on every turn.
    """

    def __init__(self, sdk: ModuleType, client_type: Any, url: str, credentials: Credentials) -> None:
        self.sdk = sdk
        self._url = url  # The SDK is slow to join a path to it.
        self._tls = httpx2.create_ssl_context()
        self._new_client = partial(
            client_type,
            api_key=credentials.key or "unused",  # Given none, the SDK would take one from the environment.
            base_url=url,
            max_retries=0,
            timeout=httpx2.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS),
        )
        self._idle: list[Any] = []
        headers = dict.fromkeys([*credentials.foreign_headers, *_ABOUT_THIS_MACHINE], sdk.Omit())
        headers["Authorization"] = f"Bearer {credentials.key}" if credentials.key else sdk.Omit()
        self._headers = headers

    async def get(self, path: str) -> None:
        with self._client() as client:
            await client.get(path, cast_to=object, options={"headers": self._headers, "timeout": 30})

    async def post(self, path: str, body: Body) -> Json:
        with self._client() as client:
            return _checked(await client.post(self._url + path, **self._carrying(body)))

    async def events(self, path: str, body: Body) -> AsyncIterator[Json]:
        with self._client() as client:
            streamed = {"stream": True, "stream_cls": self.sdk.AsyncStream[object]}
            async with await client.post(self._url + path, **self._carrying(body), **streamed) as stream:
                if "json" in stream.response.headers.get("content-type", ""):
                    _checked(json.loads(await stream.response.aread()))
                    raise Failure("invalid", "the server does not stream, which this protocol needs", maybe_billed=True)
                async for event in stream:
                    yield event

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().close()

    def _carrying(self, body: Body) -> Json:
        headers = {**self._headers, "Content-Length": str(sum(map(len, body)))}
        content = _in_writes(body) if len(body) > _PARTS_A_WRITE else b"".join(body)
        return {"content": content, "cast_to": object, "options": {"headers": headers}}

    @contextmanager
    def _client(self) -> Iterator[Any]:
        """Each request under way has a client to itself, since a shared pool scans all its connections for each."""
        if not self._idle:
            # A redirect would carry a gateway's own headers to a host that they were not set for.
            http = self.sdk.DefaultAsyncHttpxClient(verify=self._tls, follow_redirects=False)
            self._idle.append(self._new_client(http_client=http))
        client = self._idle.pop()
        try:
            yield client
        except self.sdk.APIStatusError as error:
            raise rejection(error.status_code, error.body, error.response.headers) from error
        except (self.sdk.APIConnectionError, httpx2.TransportError) as error:
            cause = error.__cause__ or error
            reason = f"{type(cause).__name__}: {cause}".rstrip(": ")
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
                raise Failure("unreachable", reason) from error
            raise broken(reason) from error
        except self.sdk.APIError as error:
            raise rejection(200, error.body) from error
        finally:
            self._idle.append(client)


async def _in_writes(body: Body) -> AsyncIterator[bytes]:
    """A whole request is a little larger on each turn, so it would never fit the memory that the last one freed."""
    for start in range(0, len(body), _PARTS_A_WRITE):
        yield b"".join(body[start : start + _PARTS_A_WRITE])


def _checked(body: object) -> Json:
    if not isinstance(body, dict):
        raise broken(f"the reply is no JSON object: {str(body)[:100]!r}")
    if body.get("error"):
        raise rejection(200, body)
    return body


def count(data: Any, *path: str) -> int:
    """A token count. Providers leave out, or send null for, any level of detail."""
    for name in path:
        data = data.get(name) if isinstance(data, dict) else None
    return max(int(data or 0), 0)


def split_input(total: int, read: int, written: int, output: int, reasoning: int) -> Usage:
    """OpenAI's protocols count cache reads and writes inside the input."""
    return Usage(max(total - read - written, 0), read, written, 0, output, reasoning)
