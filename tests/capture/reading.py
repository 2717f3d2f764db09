"""Read a snapshot back with the standard library, independently of the code that wrote it."""

import csv
import json

csv.field_size_limit(2**30)


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def bodies(path):
    return [json.loads(row["Body"]) for row in rows(path)]


def all_text(folder):
    """Every file's name and content."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    return "\n".join(f"{path.relative_to(folder)}\n{path.read_text()}" for path in files)


def export_request(spans, **resource):
    """A line as the OpenTelemetry Collector's file exporter writes it."""
    batch = {"resource": {"attributes": attributes(resource)}, "scopeSpans": [{"spans": spans}]}
    return json.dumps({"resourceSpans": [batch]}) + "\n"


def span(start, **fields):
    ids = {"traceId": "4bf92f3577b34da6a3ce929d0e0e4736", "spanId": "00f067aa0ba902b7"}
    return ids | {"startTimeUnixNano": str(start), "endTimeUnixNano": str(start + 1500)} | fields


def attributes(values):
    return [{"key": key, "value": {"stringValue": value}} for key, value in values.items()]
