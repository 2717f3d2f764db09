"""Write the table of spans from OTLP files, one export request at a time."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from rootbench.evidence import format
from rootbench.evidence.capture import otlp
from rootbench.evidence.capture.redaction import Redactor
from rootbench.evidence.capture.sources import Sources, Window
from rootbench.evidence.capture.tables import nanoseconds_of, open_table, timestamp

MAX_LINE_BYTES = 64 * 2**20


def write_traces(folder: Path, sources: Sources, window: Window, redactor: Redactor) -> list[str]:
    """Returns what is absent."""
    if not sources.otlp_files:
        return ["Traces are absent: no OTLP file was given."]
    absent: list[str] = []
    first, last = nanoseconds_of(window.start), nanoseconds_of(window.end)
    written = 0
    with open_table(folder / format.TRACES, format.TRACE_COLUMNS) as table:
        for batch in (batch for path in sources.otlp_files for batch in _read(path, absent)):
            if not sources.covers(batch.resource.attributes.get("k8s.namespace.name")):
                continue
            resource = _flat(batch.resource.attributes, redactor)
            shared = {"ServiceName": resource.get("service.name", ""), "ResourceAttributes": repr(resource)}
            for scoped in batch.scope_spans:
                spans = [s for s in scoped.spans if s.end_time_unix_nano >= first and s.start_time_unix_nano <= last]
                scope = redactor.data({"ScopeName": scoped.scope.name, "ScopeVersion": scoped.scope.version})
                table.write((_row(span, redactor) for span in spans), shared | scope)
                written += len(spans)
    if not written:
        (folder / format.TRACES).unlink()
        absent.append("Traces are absent: the OTLP files gave no span in the window.")
    return absent


def _read(path: Path, absent: list[str]) -> Iterator[otlp.ResourceSpans]:
    """A collector may be in the middle of its last line, so a bad line costs that line alone."""
    bad = 0
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            while line := file.readline(MAX_LINE_BYTES):
                try:
                    request = otlp.ExportRequest.model_validate_json(line.strip() or "{}")
                except ValidationError:
                    bad += 1
                else:
                    yield from request.resource_spans
    except (OSError, EOFError, zlib.error) as error:
        absent.append(f"Traces of {path.name} are absent or cut short ({getattr(error, 'strerror', None) or error}).")
    if bad:
        absent.append(f"Traces of {path.name} are incomplete: {bad} of its lines could not be read as OTLP JSON.")


def _flat(attributes: dict[str, Any], redactor: Redactor) -> dict[str, str]:
    redacted = sorted(redactor.data(attributes).items())
    return {key: value if isinstance(value, str) else json.dumps(value) for key, value in redacted}


def _row(span: otlp.Span, redactor: Redactor) -> dict[str, str]:
    return {
        "Timestamp": timestamp(span.start_time_unix_nano),
        "TraceId": span.trace_id,
        "SpanId": span.span_id,
        "ParentSpanId": span.parent_span_id,
        "TraceState": redactor.data(span.trace_state),
        "SpanName": redactor.data(span.name),
        "SpanKind": span.kind,
        "SpanAttributes": repr(_flat(span.attributes, redactor)),
        "Duration": str(max(0, span.end_time_unix_nano - span.start_time_unix_nano)),
        "StatusCode": span.status.code,
        "StatusMessage": redactor.data(span.status.message),
        "Events.Timestamp": repr([timestamp(event.time_unix_nano) for event in span.events]),
        "Events.Name": repr([redactor.data(event.name) for event in span.events]),
        "Events.Attributes": repr([_flat(event.attributes, redactor) for event in span.events]),
        "Links.TraceId": repr([link.trace_id for link in span.links]),
        "Links.SpanId": repr([link.span_id for link in span.links]),
        "Links.TraceState": repr([redactor.data(link.trace_state) for link in span.links]),
        "Links.Attributes": repr([_flat(link.attributes, redactor) for link in span.links]),
    }
