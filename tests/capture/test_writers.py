"""Tables, log lines and spans come back as they went in."""

import ast
import base64
import gzip
import io
import tracemalloc
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rootbench.evidence import format
from rootbench.evidence.capture import Sources, logs, metrics, tables
from rootbench.evidence.capture.redaction import Redactor
from rootbench.evidence.capture.sources import Unavailable, Window
from rootbench.evidence.capture.traces import write_traces
from tests.capture.reading import attributes, export_request, rows, span

START = datetime(2026, 1, 31, 9, tzinfo=UTC)
WINDOW = Window(START, START + timedelta(minutes=10))
INSIDE = tables.nanoseconds_of(START) + 123456789

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
cells = st.text(st.sampled_from('"\t\n\r\\ ') | st.characters(min_codepoint=1, exclude_categories=["Cs"]))


@quick
@given(st.lists(st.fixed_dictionaries({"a": cells, "b": cells})))
def test_any_cell_survives(tmp_path_factory, written):
    path = tmp_path_factory.mktemp("table") / "t.tsv"
    for part in (written[:1], written[1:]):
        with tables.open_table(path, ("a", "b", "c")) as table:
            table.write(part, {"c": "same"})
    assert rows(path) == [row | {"c": "same"} for row in written]


@quick
@given(st.text(min_size=1), st.text(min_size=1))
def test_any_label_makes_a_file_name_of_its_own(a, b):
    name = metrics.file_name(a)
    assert "/" not in name and name.isascii() and name.isprintable() and len(name) < 200
    assert (name.lower() == metrics.file_name(b).lower()) == (a == b)


def test_log_lines_keep_their_text_and_their_nanoseconds():
    raw = b"2026-01-31T09:00:00.123456789Z   a\tb\r\n"
    raw += b"2026-01-31T10:00:01.5+01:00 \n2026-01-31T09:00:02Z \xff end"
    lines = [(tables.timestamp(time), line) for time, line in logs.stamped_lines(io.BytesIO(raw))]
    assert lines == [
        ("2026-01-31 09:00:00.123456789", "  a\tb\r"),
        ("2026-01-31 09:00:01.500000000", ""),
        ("2026-01-31 09:00:02.000000000", "\ufffd end"),
    ]


def test_an_endless_log_line_is_cut():
    raw = b"2026-01-31T09:00:00Z " + b"x" * 3 * logs.MAX_LINE_BYTES + b"\n2026-01-31T09:00:01Z next\n"
    (_, long), (_, following) = logs.stamped_lines(io.BytesIO(raw))
    assert long.endswith("x [cut at 1 MiB]") and len(long) <= logs.MAX_LINE_BYTES
    assert following == "next"


def test_the_kubelets_complaint_is_no_log_line():
    with pytest.raises(Unavailable, match=r"^unable to retrieve container logs$"):
        list(logs.stamped_lines(io.BytesIO(b"unable to retrieve container logs for containerd://0a1b")))


def traces(folder, *files, **settings):
    absent = write_traces(folder, Sources(otlp_files=files, **settings), WINDOW, Redactor())
    return rows(folder / format.TRACES) if (folder / format.TRACES).exists() else None, absent


def test_a_span_becomes_a_row(tmp_path):
    headers = {"arrayValue": {"values": [{"stringValue": "Bearer swordfish"}]}}
    full = span(
        INSIDE,
        parentSpanId=base64.b64encode(bytes(range(8))).decode(),
        name="GET /ads",
        kind=3,
        status={"code": "STATUS_CODE_ERROR", "message": 'line\n"two" password=swordfish'},
        attributes=[
            {"key": "http.status_code", "value": {"intValue": "503"}},
            {"key": "cached", "value": {"boolValue": False}},
            {"key": "http.request.header.authorization", "value": headers},
        ],
        events=[{"timeUnixNano": INSIDE, "name": "exception", "attributes": attributes({"pwd": "swordfish"})}],
        links=[{"traceId": "AB" * 16, "spanId": "cd" * 8}],
    )
    path = tmp_path / "spans.jsonl.gz"
    path.write_bytes(gzip.compress(export_request([full], **{"service.name": "ads"}).encode()))
    (row,), absent = traces(tmp_path, path)
    expected = {
        "Timestamp": "2026-01-31 09:00:00.123456789",
        "TraceId": "4bf92f3577b34da6a3ce929d0e0e4736",
        "ParentSpanId": "0001020304050607",
        "SpanKind": "Client",
        "ServiceName": "ads",
        "Duration": "1500",
        "StatusCode": "Error",
        "Events.Name": "['exception']",
        "Links.TraceId": repr(["ab" * 16]),
    }
    assert {column: row[column] for column in expected} == expected
    assert ast.literal_eval(row["SpanAttributes"]).items() > {"http.status_code": "503", "cached": "false"}.items()
    assert row["StatusMessage"].startswith('line\n"two" password=REDACTED-')
    assert "swordfish" not in str(row)
    assert absent == []


def test_spans_of_other_times_and_namespaces_are_left_out(tmp_path):
    path = tmp_path / "spans.jsonl"
    times = [span(INSIDE + minutes * 60 * 10**9, name=str(minutes)) for minutes in (-1, 5, 11)]
    path.write_text(export_request(times) + export_request(times, **{"k8s.namespace.name": "other"}))
    assert [row["SpanName"] for row in traces(tmp_path, path, namespaces=["shop"])[0]] == ["5"]


def test_bad_lines_and_files_cost_only_themselves(tmp_path):
    good = export_request([span(INSIDE)])
    bad = [
        "[1]\n",
        export_request([span(INSIDE, attributes=[3])]),
        export_request([span(INSIDE, traceId="?")]),
    ]
    (tmp_path / "a.jsonl").write_text("".join([*bad, "\n", good, good[:50]]))
    (tmp_path / "b.gz").write_bytes(gzip.compress(good.encode())[:30])
    found, absent = traces(tmp_path, *(tmp_path / name for name in ("a.jsonl", "b.gz", "c.jsonl")))
    assert len(found) == 1
    assert "a.jsonl are incomplete: 4 of its lines" in absent[0]
    assert "b.gz are absent or cut short" in absent[1]
    assert absent[2] == "Traces of c.jsonl are absent or cut short (No such file or directory)."


def peak_memory(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_memory_is_flat_in_the_size_of_traces(tmp_path):
    def peak(lines):
        path = tmp_path / f"{lines}.jsonl"
        path.write_text(export_request([span(INSIDE, name="x" * 4000)] * 5) * lines)
        return peak_memory(lambda: write_traces(tmp_path, Sources(otlp_files=[path]), WINDOW, Redactor()))

    assert peak(20) * 2 > peak(200)


def test_memory_is_flat_in_the_size_of_a_log():
    def peak(count):
        lines = ((n, f"{n} " + "x" * 500) for n in range(count))
        return peak_memory(lambda: sum(1 for _ in Redactor().lines(lines)))

    assert peak(3000) * 1.5 > peak(30000)
