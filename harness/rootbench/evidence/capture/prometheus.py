"""Prometheus's HTTP API, by GET alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import httpx2
from pydantic import BaseModel, TypeAdapter, ValidationError

from rootbench.errors import UsageError
from rootbench.evidence.capture.sources import Sources, Unavailable
from rootbench.evidence.secrecy import Scrubber

T = TypeVar("T")


class Series(BaseModel):
    metric: dict[str, str]
    values: list[tuple[float, str]] = []
    histograms: list[Any] = []


class Matrix(BaseModel):
    result: list[Series]


class Unreachable(Unavailable):
    """No later request would fare better."""


class Prometheus:
    def __init__(self, client: httpx2.Client, scrubber: Scrubber) -> None:
        self._client = client
        self._scrubber = scrubber

    def get(self, path: str, shape: type[T], query: dict[str, str | float] | None = None) -> T:
        """The reply's `data`. Raises Unavailable."""
        try:
            response = self._client.get(f"api/v1/{path}", params=query)
        except httpx2.HTTPError as error:
            raise Unreachable(self._scrubber.output(f"Prometheus did not answer: {error}")) from None
        try:
            reply = response.json()
            if reply["status"] != "success":
                raise Unavailable(self._scrubber.output(f"Prometheus answered: {reply['error']}"))
            return TypeAdapter(shape).validate_python(reply["data"])
        except (ValidationError, ValueError, KeyError, TypeError) as error:
            raise Unavailable(f"the reply, HTTP {response.status_code}, is not that of Prometheus") from error


@contextmanager
def connect_prometheus(sources: Sources) -> Iterator[Prometheus | None]:
    if not sources.prometheus:
        yield None
        return
    try:
        url = httpx2.URL(sources.prometheus)
    except httpx2.InvalidURL:
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise UsageError("--prometheus takes a URL such as http://localhost:9090")
    token = sources.prometheus_token
    if token and not (token.isascii() and token.isprintable()):
        raise UsageError("the Prometheus token must be one line of ASCII")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    with httpx2.Client(base_url=url, headers=headers, timeout=httpx2.Timeout(120, connect=5)) as client:
        yield Prometheus(client, Scrubber(token, url.password, *url.params.values()))


def namespace_matcher(sources: Sources) -> str:
    """To go after other matchers in a selector. Series without a namespace match too."""
    return f',namespace=~"{"|".join(sources.namespaces)}|"' if sources.namespaces else ""
