"""What each protocol must supply, and what their SDKs have in common."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Protocol

import httpx2

from rootbench.models.failures import Failure, broken, rejection
from rootbench.models.model import Exchange, Json, Prompt, Reply, Usage
from rootbench.models.spec import Credentials

CONNECT_SECONDS = 15
SILENCE_SECONDS = 1800
"""How long a model may think without sending anything."""


class Wire(Protocol):
    history_field: str
    connection: "Connection"

    def request(self, prompt: Prompt) -> Json:
        """Every field of a request but the history."""

    def opening(self, prompt: Prompt) -> list[Json]: ...

    def items(self, exchange: Exchange) -> list[Json]: ...

    async def send(self, body: bytes) -> Reply:
        """Raises Failure."""


@dataclass(frozen=True)
class Connection:
    """Both SDKs come from one generator, so one class drives either.

    Requests go through `post`, which keeps the SDK's authentication, version headers and errors but does not
    walk the whole history again on every turn.
    """

    sdk: ModuleType
    client: Any
    headers: dict[str, Any]

    @classmethod
    def open(cls, sdk: ModuleType, client_type: Any, url: str, credentials: Credentials) -> "Connection":
        client = client_type(
            api_key=credentials.key or "unused",  # Given none, the SDK would take one from the environment.
            base_url=url,
            max_retries=0,
            timeout=httpx2.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS),
        )
        headers = dict.fromkeys(credentials.foreign_headers, sdk.Omit())
        headers["Authorization"] = f"Bearer {credentials.key}" if credentials.key else sdk.Omit()
        return cls(sdk, client, headers)

    async def get(self, path: str) -> None:
        with self._failures():
            await self.client.get(path, cast_to=object, options={"headers": self.headers, "timeout": 30})

    async def post(self, path: str, body: bytes) -> Json:
        with self._failures():
            options = {"headers": self.headers}
            return _checked(await self.client.post(path, content=body, cast_to=object, options=options))

    async def events(self, path: str, body: bytes) -> AsyncIterator[Json]:
        with self._failures():
            stream = await self.client.post(
                path,
                content=body,
                cast_to=object,
                options={"headers": self.headers},
                stream=True,
                stream_cls=self.sdk.AsyncStream[object],
            )
            async with stream:
                if "json" in stream.response.headers.get("content-type", ""):
                    _checked(json.loads(await stream.response.aread()))
                    raise Failure("invalid", "the server does not stream, which this protocol needs", maybe_billed=True)
                async for event in stream:
                    yield event

    async def close(self) -> None:
        await self.client.close()

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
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
