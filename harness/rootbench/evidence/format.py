"""The snapshot format: ITBench's files, plus a manifest, a topology and the cluster's API discovery."""

from datetime import UTC, datetime
from typing import Literal

KEY_FILE = "scenario.yaml"
"""Lies beside a captured snapshot's evidence, and is no part of it."""

MANIFEST = "snapshot.json"
TOPOLOGY = "topology.json"
DISCOVERY = "kubernetes/discovery.json"
ALERTS = "alerts"
METRICS = "metrics"
EVENTS = "k8s_events_raw.tsv"
OBJECTS = "k8s_objects_raw.tsv"
LOGS = "otel_logs_raw.tsv"
TRACES = "otel_traces_raw.tsv"

EVIDENCE = (
    MANIFEST,
    TOPOLOGY,
    DISCOVERY,
    EVENTS,
    OBJECTS,
    LOGS,
    TRACES,
    f"{ALERTS}/alerts_*.json",
    "alerts_*.json",
    f"{METRICS}/*_raw.tsv",
)
"""Glob patterns for all that an agent may see. It is an allow-list because keys lie beside the evidence."""

LOG_COLUMNS = (
    "Timestamp",
    "TimestampTime",
    "TraceId",
    "SpanId",
    "TraceFlags",
    "SeverityText",
    "SeverityNumber",
    "ServiceName",
    "Body",
    "ResourceSchemaUrl",
    "ResourceAttributes",
    "ScopeSchemaUrl",
    "ScopeName",
    "ScopeVersion",
    "ScopeAttributes",
    "LogAttributes",
)
EVENT_COLUMNS = OBJECT_COLUMNS = (*LOG_COLUMNS, "EventName")
TRACE_COLUMNS = (
    "Timestamp",
    "TraceId",
    "SpanId",
    "ParentSpanId",
    "TraceState",
    "SpanName",
    "SpanKind",
    "ServiceName",
    "ResourceAttributes",
    "ScopeName",
    "ScopeVersion",
    "SpanAttributes",
    "Duration",
    "StatusCode",
    "StatusMessage",
    "Events.Timestamp",
    "Events.Name",
    "Events.Attributes",
    "Links.TraceId",
    "Links.SpanId",
    "Links.TraceState",
    "Links.Attributes",
)
SERVICE_METRIC_COLUMNS = (
    "metric_name",
    "timestamp",
    "value",
    "service_name",
    "namespace",
    "bucket_le",
    "tags",
    "metric_type",
    "status_code",
)
POD_METRIC_COLUMNS = ("metric_name", "timestamp", "value", "pod_name", "namespace", "tags")
NODE_METRIC_COLUMNS = ("metric_name", "timestamp", "value", "node_name", "namespace", "tags")


def metrics_file(subject: Literal["pod", "service", "node"], name: str) -> str:
    return f"{METRICS}/{subject}_{name}_raw.tsv"


def parse_time(text: str) -> datetime:
    """A time as the tables or Kubernetes write it; one without a zone is in UTC. Raises ValueError."""
    moment = datetime.fromisoformat(text)
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError as error:
        raise ValueError(f"{text} is out of range") from error
