"""An OTLP/HTTP receiver that appends each request to a file, as one line of OTLP/JSON."""

import base64
import json
import os
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from ..runtime.logs import log

IDS = ("traceId", "spanId", "parentSpanId")


def to_json(body: bytes) -> dict[str, Any]:
    request: dict[str, Any] = MessageToDict(ExportTraceServiceRequest.FromString(body), use_integers_for_enums=True)
    # OTLP/JSON departs from protobuf's mapping: its ids are hexadecimal.
    for resource in request["resourceSpans"]:
        for scope in resource["scopeSpans"]:
            for span in scope["spans"]:
                span.update({name: base64.b64decode(span[name]).hex() for name in IDS if name in span})
    return request


class Receiver(BaseHTTPRequestHandler):
    timeout = 2

    def do_POST(self) -> None:
        request = to_json(self.rfile.read(int(self.headers["Content-Length"])))
        with open(os.environ["TRACES_FILE"], "ab", buffering=0) as file:
            file.write(json.dumps(request).encode() + b"\n")
        self.send_response_only(200)
        self.send_header("Content-Length", "0")
        self.end_headers()


class Server(HTTPServer):
    request_queue_size = 128


def main() -> None:
    log.info("receiving OTLP on :4318")
    Server(("", 4318), Receiver).serve_forever()
