"""A JSON service over HTTP, and its calls to other services."""

import http.client
import json
import os
import time
from collections.abc import Callable, Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from opentelemetry import propagate
from opentelemetry.trace import SpanKind, StatusCode
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from .client import connect
from .flags import Flags
from .logs import describe, log
from .telemetry import Telemetry, UpstreamError

Json = dict[str, Any]
Handler = Callable[[Json], Json]

PORT = 8080
PREVIEW = "2.5.0"


class Service:
    def __init__(self, name: str, version: str) -> None:
        self.flags = Flags(Path("/etc/flags"))
        self.telemetry = Telemetry(name, version)
        self.preview = version == PREVIEW
        """The next minor release, in which some services behave differently."""
        self._routes: dict[str, Handler] = {}
        log.info("starting %s %s", name, version)

    def route(self, handler: Handler) -> Handler:
        """Serve `handler` at the path that is its name."""
        self._routes[f"/{handler.__name__}"] = handler
        return handler

    def call(self, peer: str, path: str, **request: Any) -> Json:
        for _ in range(self.flags.number("upstream_retries")):
            try:
                return self._call_once(peer, path, request)
            except UpstreamError as error:
                log.warning("retrying %s", error)
        return self._call_once(peer, path, request)

    def _call_once(self, peer: str, path: str, request: Json) -> Json:
        url = os.environ[f"{peer.upper()}_URL"]
        timeout = self.flags.number("upstream_timeout_ms") / 1000
        with self.telemetry.calling(peer, f"POST {urlsplit(url).netloc}{path}"):
            headers = {"Content-Type": "application/json"}
            propagate.inject(headers)
            connection = connect(url, timeout)
            try:
                connection.request("POST", path, json.dumps(request).encode(), headers)
                response = connection.getresponse()
                if response.status != 200:
                    raise http.client.HTTPException(f"{response.status} {response.reason}")
                reply: Json = json.load(response)
                return reply
            finally:
                connection.close()

    def handle(
        self, operation: str, handler: Handler, body: bytes, headers: Mapping[str, str], kind: SpanKind
    ) -> tuple[int, Json]:
        """Run `handler` on one request or message, with its span, its metrics and its log line."""
        started = time.monotonic()
        parent = propagate.extract({name.lower(): value for name, value in headers.items()})
        with self.telemetry.tracer.start_as_current_span(operation, parent, kind) as span:
            trace = f"{span.get_span_context().trace_id:032x}"
            try:
                status, reply = 200, handler(json.loads(body))
            except Exception as error:
                upstream = isinstance(error, UpstreamError)
                status, reason = (502, str(error)) if upstream else (500, describe(error))
                reply = {"error": reason}
                span.set_status(StatusCode.ERROR, reason)
                log.error("%s failed: %s trace_id=%s", operation, reason, trace)
            span.set_attribute("http.response.status_code", status)
        seconds = time.monotonic() - started
        self.telemetry.served.labels(status).observe(seconds)
        log.info("%s %d %.0fms trace_id=%s", operation, status, seconds * 1000, trace)
        log.debug("%s read %d bytes and answered with %s", operation, len(body), ",".join(reply))
        return status, reply

    def serve(self) -> None:
        service = self

        class Exchange(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                if self.path == "/metrics":
                    self.reply(200, generate_latest(service.telemetry.registry), CONTENT_TYPE_LATEST)
                else:
                    self.reply(200 if self.path == "/healthz" else 404, b"{}")

            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                if (handler := service._routes.get(self.path)) is None:
                    return self.reply(404, b"{}")
                headers = dict(self.headers)
                status, reply = service.handle(f"POST {self.path}", handler, body, headers, SpanKind.SERVER)
                return self.reply(status, json.dumps(reply).encode())

            def reply(self, status: int, body: bytes, media: str = "application/json") -> None:
                try:
                    self.send_response_only(status)
                    self.send_header("Content-Type", media)
                    self.send_header("Content-Length", str(len(body)))
                    self.end_headers()
                    self.wfile.write(body)
                except ConnectionError:
                    log.warning("%s left before the reply to %s", self.client_address[0], self.path)

        class Server(ThreadingHTTPServer):
            request_queue_size = 128

        server = Server(("", PORT), Exchange)
        log.info("listening on :%d", PORT)
        server.serve_forever()
