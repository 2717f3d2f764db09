"""The Kubernetes API, as far as reading goes: there is no way to send anything but GET."""

import json
import warnings
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import urllib3
from kubernetes import client

from rootbench.errors import RootbenchError
from rootbench.evidence.capture.kubeconfig import load_kubeconfig
from rootbench.evidence.capture.sources import Sources, Unavailable
from rootbench.evidence.secrecy import Scrubber

_WORKERS = 8
_CONNECT_SECONDS = 5
_READ_SECONDS = 60


class Refused(Unavailable):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"HTTP {status}: {message}")
        self.status = status


class Api:
    def __init__(self, api_client: client.ApiClient, namespace: str) -> None:
        self._client = api_client
        self.namespace = namespace
        """The one that the kubeconfig's context names."""

    def get(self, path: str, query: Mapping[str, object] | None = None, patience: int = _READ_SECONDS) -> Any:
        """Raises Unavailable."""
        with self.stream(path, query, patience) as response:
            try:
                reply = json.loads(response.read())
            except ValueError:
                reply = None
        if not isinstance(reply, dict):
            raise Unavailable("the reply is not that of a Kubernetes API server")
        return reply

    @contextmanager
    def stream(
        self, path: str, query: Mapping[str, object] | None = None, patience: int = _READ_SECONDS
    ) -> Iterator[urllib3.HTTPResponse]:
        """Raises Unavailable, also when the body breaks off."""
        request = self._client.param_serialize(
            "GET",
            path,
            query_params=list((query or {}).items()),
            header_params={"Accept": "application/json, */*"},
            auth_settings=["BearerToken"],
        )
        try:
            response = self._client.call_api(*request, _request_timeout=(_CONNECT_SECONDS, patience)).response
            try:
                if response.status != 200:
                    raise Refused(response.status, self._scrubbed(_message(response)))
                yield response
            finally:
                response.close()
                response.release_conn()
        except (urllib3.exceptions.HTTPError, client.ApiException) as error:
            raise Unavailable(self._scrubbed(_cause(error))) from None

    def version(self) -> dict[str, Any]:
        """Also the test of whether the cluster is there: raises RootbenchError if it is not."""
        host = urllib3.util.parse_url(self._client.configuration.host)._replace(auth=None)
        try:
            version: dict[str, Any] = self.get("/version", patience=_CONNECT_SECONDS * 2)
        except Unavailable as error:
            if isinstance(error, Refused) and error.status in (401, 403):
                raise RootbenchError(f"the cluster at {host} refused the credentials ({error})") from error
            raise RootbenchError(f"cannot reach the cluster at {host}: {error}") from error
        return version

    def _scrubbed(self, said: str) -> str:
        """A plugin may have renewed the token since the start."""
        headers = self._client.configuration.api_key.values()
        return Scrubber(*(word for header in headers for word in header.split())).output(said)


@contextmanager
def connect(sources: Sources) -> Iterator[Api]:
    settings, namespace = load_kubeconfig(sources.kubeconfig, sources.context)
    settings.connection_pool_maxsize = _WORKERS
    # A redirect would take the capture to a host that the user never named.
    settings.retries = urllib3.Retry(
        total=4, connect=0, read=0, other=0, redirect=False, status_forcelist=[429], raise_on_status=False
    )
    with warnings.catch_warnings(), client.ApiClient(settings) as api_client:
        # It comes only where the kubeconfig asks to skip verification, and kubectl is silent about that too.
        warnings.simplefilter("ignore", urllib3.exceptions.InsecureRequestWarning)
        yield Api(api_client, namespace)


@contextmanager
def workers() -> Iterator[ThreadPoolExecutor]:
    """Threads for requests. After an error or an interrupt, those not yet sent are dropped."""
    pool = ThreadPoolExecutor(_WORKERS)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _message(response: urllib3.BaseHTTPResponse) -> str:
    try:
        return str(json.loads(response.read(2**16))["message"])
    except (ValueError, KeyError, TypeError):
        return response.reason or "no reason given"


def _cause(error: BaseException) -> str:
    """The innermost error, since the outer ones describe the connection pool."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return " ".join(str(getattr(error, "strerror", None) or error).split())
