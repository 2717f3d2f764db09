"""Traces for the collector, and metrics for Prometheus."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

import prometheus_client as prometheus
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import SpanKind, StatusCode

from .logs import describe

BUCKETS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)


class UpstreamError(Exception):
    """A dependency failed; the message names it."""


class Telemetry:
    def __init__(self, name: str, version: str) -> None:
        resource = {
            "service.name": name,
            "service.version": version,
            "k8s.namespace.name": os.environ["POD_NAMESPACE"],
            "k8s.pod.name": os.environ["POD_NAME"],
            "k8s.node.name": os.environ["NODE_NAME"],
        }
        provider = TracerProvider(resource=Resource(resource))
        provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(), schedule_delay_millis=3000))
        self.tracer = provider.get_tracer("shop")
        prometheus.disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = prometheus.CollectorRegistry()
        self.served = prometheus.Histogram(
            "request_duration_seconds",
            "Requests and messages handled",
            ["status_code"],
            buckets=BUCKETS,
            registry=self.registry,
        )
        # A series that starts at zero shows its first failure in a rate.
        for status in (200, 500, 502):
            self.served.labels(status)
        self._called = prometheus.Summary(
            "upstream_duration_seconds", "Calls to dependencies", ["peer", "outcome"], registry=self.registry
        )

    @contextmanager
    def calling(self, peer: str, operation: str, kind: SpanKind = SpanKind.CLIENT) -> Iterator[None]:
        """Trace and time a call to a dependency. Any failure becomes an UpstreamError."""
        started, outcome = time.monotonic(), "ok"
        with self.tracer.start_as_current_span(
            operation,
            kind=kind,
            attributes={"peer.service": peer},
            record_exception=False,
            set_status_on_exception=False,
        ) as span:
            try:
                yield
            except Exception as error:
                outcome = "error"
                span.set_status(StatusCode.ERROR, describe(error))
                raise UpstreamError(f"{peer} {operation}: {describe(error)}") from error
            finally:
                self._called.labels(peer, outcome).observe(time.monotonic() - started)
