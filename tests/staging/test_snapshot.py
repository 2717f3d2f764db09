import json
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import rootbench
from rootbench.entity import Entity
from rootbench.errors import RootbenchError
from rootbench.evidence import format
from rootbench.evidence.guide import describe_evidence
from rootbench.evidence.snapshot import stage
from rootbench.scoring.precision import score_names
from rootbench.suites.sources import open_suite
from tests.staging.building import (
    files_under,
    log_row,
    pod,
    thing,
    write_events,
    write_logs,
    write_objects,
)
from tests.support.parts import public_data


def test_only_evidence_is_staged(folder):
    for name in (
        "ground_truth.yaml",
        "scenario.yaml",
        "status.json",
        "assertion.json",
        "alerts/status.json",
        "metrics/notes.txt",
        "alerts/alerts_at_1.json",
        "alerts_in_alerting_state_2.json",
    ):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("[]")
    assert files_under(stage(folder).snapshot) == [
        "alerts/alerts_at_1.json",
        "alerts/alerts_in_alerting_state_2.json",
        "topology.json",
    ]


def test_a_link_to_the_key_is_refused(folder):
    (folder / "ground_truth.yaml").write_text("the answer")
    (folder / "alerts_at_1.json").symlink_to(folder / "ground_truth.yaml")
    with pytest.raises(RootbenchError, match="is a link"):
        stage(folder)


def test_nothing_staged_names_the_source(tmp_path):
    source = tmp_path / "broken-ads [1]'s *"
    write_objects(source, {"12:00:00": [pod("web-0")]})
    write_logs(source, [log_row("12:00:00", "hello")])
    staged = stage(source)
    assert "broken-ads" not in str(staged.root)
    for name in files_under(staged.root):
        assert str(tmp_path).encode() not in (staged.root / name).read_bytes()


def test_the_cache_may_have_any_name(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("ROOTBENCH_CACHE", str(tmp_path / "it's [a] *cache?" / "c0=1"))
    write_objects(folder, {"12:00:00": [pod("web-0")]})
    assert Entity("shop", "Pod", "web-0") in stage(folder).inventory()


def test_a_change_is_staged_again_and_the_source_is_left_alone(folder):
    write_logs(folder, [log_row("12:00:00", "one")])
    first = stage(folder)
    assert stage(folder) == first
    assert files_under(folder) == [format.LOGS]
    write_logs(folder, [log_row("12:00:00", "another")])
    assert "another" in (stage(folder).logs / "web/web-0.log").read_text()


def test_a_cached_snapshot_needs_no_heavy_import(folder):
    stage(folder)
    script = (
        "import pathlib, sys; from rootbench.evidence.snapshot import stage;"
        "stage(pathlib.Path(sys.argv[1]));"
        "print(sorted({'duckdb', 'pydantic', 'yaml'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, folder], text=True) == "[]\n"


def test_the_inventory_has_every_listing_and_what_events_name(folder):
    gone = pod("web-1", owner="StatefulSet/web")
    write_objects(folder, {"12:00:00": [gone], "12:05:00": [thing("Node", "worker-1", None)]})
    subject = {"kind": "NetworkChaos", "namespace": "chaos-mesh", "name": "delay-x7"}
    write_events(folder, [thing("Event", "e", api="events.k8s.io/v1", regarding=subject)])
    assert stage(folder).inventory().to_json() == {
        "chaos-mesh/NetworkChaos/delay-x7": None,
        "cluster/Node/worker-1": None,
        "shop/Pod/web-1": "shop/StatefulSet/web",
    }


def test_real_itbench_rows():
    second = stage(public_data("itbench-aa/sre/Scenario-2"))
    assert Entity("otel-demo", "Pod", "fraud-detection-9fb7d885b-v48vh") in second.inventory()
    assert "ground_truth.yaml" not in files_under(second.snapshot)
    logs = stage(public_data("itbench-aa/sre/Scenario-33")).logs
    assert files_under(logs) == ["cart/cart-755465879b-bgb2p.log", "checkout/checkout-5dccddf8bb-dt94w.log"]


@pytest.mark.parametrize("options", [{}, {"encoding": "utf-8-sig"}, {"newline": "\r\n"}])
def test_logs_are_split_sorted_and_stamped(folder, options):
    rows = [
        log_row("12:00:02.000000001", "failed\n\tat line 3\n", SeverityText="ERROR", LogAttributes={"id": 7}),
        log_row("12:00:01", 'said "hi"', LogAttributes={}),
        log_row("12:00:01", "as printed", "db-0", "db", "main", 2, SeverityText="INFO"),
        log_row("12:00:01", "", "db-0", "db", "main", 2),
        log_row("12:00:01", "no pod", None, "kafka"),
    ]
    write_logs(folder, rows, **options)
    logs = stage(folder).logs
    assert {name: (logs / name).read_text().splitlines() for name in files_under(logs)} == {
        "db/db-0_main_2.log": [
            "2025-12-15T12:00:01.000000000Z as printed",
            "2025-12-15T12:00:01.000000000Z ",
        ],
        "kafka/kafka.log": ["2025-12-15T12:00:01.000000000Z no pod"],
        "web/web-0.log": [
            '2025-12-15T12:00:01.000000000Z said "hi"',
            "2025-12-15T12:00:02.000000001Z ERROR failed",
            "2025-12-15T12:00:02.000000001Z \tat line 3 {'id': 7}",
        ],
    }


def test_a_cell_of_megabytes(folder):
    write_logs(folder, [log_row("12:00:00", "x" * 9_000_000), log_row("12:00:01", "after")])
    lines = (stage(folder).logs / "web/web-0.log").read_text().splitlines()
    assert [len(line) - 31 for line in lines] == [9_000_000, 5]


def test_names_from_logs_stay_inside_the_folder(folder):
    names = ["../../up", "..", "/etc/x", "-rf", "a b", "a_b", "A_B", "x" * 999]
    write_logs(folder, [log_row("12:00:00", f"line {n}", name, name) for n, name in enumerate(names)])
    staged = stage(folder)
    paths = [staged.logs / name for name in files_under(staged.logs)]
    assert sorted(path.read_text()[31:] for path in paths) == [f"line {n}\n" for n in range(len(names))]
    assert all(path.parent.parent == staged.logs and path.name[0] not in ".-" for path in paths)


@settings(max_examples=8, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text(st.sampled_from("a\"\t\r\\' é\u2028,") | st.characters(codec="utf-8")), min_size=1))
def test_any_line_survives(tmp_path_factory, lines):
    lines, folder = [line.replace("\n", "") for line in lines], tmp_path_factory.mktemp("snapshot")
    write_logs(folder, [log_row("12:00:00", line, container="main") for line in lines])
    written = (stage(folder).logs / "web/web-0_main_0.log").read_bytes().decode()
    assert [line[31:] for line in written.split("\n")[:-1]] == lines


HEADER = b"Timestamp\tBody\n"
TIME = b"2025-12-15 12:00:00\t"


def test_a_bare_carriage_return_and_mixed_line_ends(folder):
    rows = [b"10%\r20%\n", b'"said ""a\r""\r\nb"\r\n', b"last\n"]
    (folder / format.LOGS).write_bytes(HEADER + b"".join(TIME + row for row in rows))
    written = (stage(folder).logs / "unknown/unknown.log").read_bytes()
    assert [line[31:] for line in written.split(b"\n")[:-1]] == [b"10%\r20%", b'said "a\r"\r', b"b", b"last"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (format.LOGS, b"Timestamp,Body\n1,2\n", "no column Timestamp"),
        (format.LOGS, HEADER + TIME + b'"cut in the mid', "unterminated quote"),
        (format.LOGS, HEADER + TIME + b"fine\n2025-12-15 12:0", "Line: 3"),
        (format.LOGS, HEADER + TIME + b"a\tb\tc\n", "Line: 2"),
        (format.LOGS, HEADER + TIME + b"\xff\xfe\n", "(?i)utf-8"),
        (format.LOGS, HEADER + b"yesterday\tx\n", "yesterday"),
        (format.LOGS, HEADER + b"\tx\n", "no Timestamp"),
        (format.LOGS, "Timestamp\tBody\n".encode("utf-16"), "header in UTF-8"),
        (format.LOGS, HEADER + TIME + b"x" * 17 * 2**20 + b"\n", "(?i)line size"),
        (format.OBJECTS, HEADER + TIME + b"{oops\n", "record 1: Body is not valid JSON"),
        (format.OBJECTS, HEADER + TIME + b"[" * 100_000 + b"\n", "record 1: Body is not valid JSON"),
        (format.EVENTS, HEADER + TIME + b"[1]\n", "record 1: needs a Timestamp, a kind and a name"),
        (format.TRACES, b"version https://example.com/large-file-pointer\n", "no column TraceId"),
        (format.MANIFEST, b'{"format": 2}', "format: Input should be 1"),
        (format.DISCOVERY, b'{"version": {}, "resources": []}', "resources"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_named_and_leaves_nothing(folder, own_cache, name, content, message):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(content)
    with pytest.raises(RootbenchError, match=message) as raised:
        stage(folder)
    said = str(raised.value)
    assert said.startswith(f"{folder}: {name}")
    assert len(said) < 500
    assert str(own_cache) not in said
    assert list((own_cache / "staged").iterdir()) == []


def test_fields_of_the_wrong_type_do_not_stop_staging(folder):
    odd = [
        thing(kind, "odd", metadata={"labels": 3, "ownerReferences": [1, {}]}, spec=spec, status=spec)
        for kind in ("Pod", "Service", "Endpoints", "NetworkPolicy", "CustomResourceDefinition", "Node")
        for spec in ("text", {"selector": [1], "volumes": {"a": 1}, "names": [], "versions": [{}]})
    ]
    write_objects(folder, {"12:00:00": odd})
    assert len(stage(folder).inventory().owners) == 6


def test_an_absent_source(tmp_path):
    with pytest.raises(RootbenchError, match="No such file"):
        stage(tmp_path / "nothing.tar.xz")


def test_a_snapshot_with_no_evidence(folder):
    (folder / format.LOGS).touch()
    staged = stage(folder)
    assert json.loads((staged.snapshot / format.TOPOLOGY).read_text()) == {"format": 1, "edges": []}
    assert staged.inventory().owners == {}


@pytest.mark.parametrize("after", [b"", TIME + b"last\n"], ids=["last", "not last"])
def test_a_long_record_is_kept_and_the_others_come_once(folder, own_cache, after):
    (folder / format.LOGS).write_bytes(HEADER + (TIME + b"first\n") * 5000 + TIME + b"x" * 13 * 2**20 + b"\n" + after)
    (written,) = stage(folder).logs.glob("*/*.log")
    sizes = [len(line.split()[1]) for line in written.read_bytes().splitlines()]
    assert sizes == [5] * 5000 + [13 * 2**20] + [4] * bool(after)


def own_scenario(folder, cause):
    pods = ["loadgen-1", "loadgen-2", "web-debug1", "web-7d9f8b6c5-x2k4q"]
    write_objects(folder, {"12:00:00": [*map(pod, pods), thing("Deployment", "web", api="apps/v1")]})
    (folder / "scenario.yaml").write_text(f"key: [[shop/{cause}]]")
    return open_suite(folder).scenario(folder.name)


@pytest.mark.parametrize(
    ("cause", "answer", "score"),
    [
        ("Pod/loadgen-1", "Pod/loadgen-1", 1),
        ("Pod/loadgen-1", "Pod/loadgen-2", 0),
        ("Pod/loadgen-1", "Deployment/loadgen", 0),
        ("Deployment/web", "Pod/web-debug1", 0),
        ("Deployment/web", "Pod/web-7d9f8b6c5-x2k4q", 1),
    ],
)
def test_a_pod_that_is_listed_with_no_owner_stands_alone(folder, cause, answer, score):
    marking = own_scenario(folder, cause).marking
    assert score_names([f"shop/{answer}"], marking.key, marking.inventory).value == score


@pytest.mark.parametrize(("cause", "doubted"), [("Deployment/wbe", True), ("Deployment/web", False)])
def test_a_key_that_names_nothing_is_pointed_out(folder, tmp_path, cause, doubted):
    own_scenario(folder, cause)
    said = []
    rootbench.run(agent="alerting", suite=folder, repeats=1, out=tmp_path / "run", notify=said.append)
    assert any(f"shop/{cause}" in line for line in said) == doubted


def test_an_agent_is_told_when_the_snapshot_ends_and_that_no_alerts_were_recorded(folder):
    scenario = own_scenario(folder, "Deployment/web")
    assert "ends at 2025-12-15T12:00:00Z" in describe_evidence(scenario.staged)
    assert "No alerts were recorded" in scenario.page


@pytest.mark.parametrize("start", ["\n", "\ufeff\r\n\r\n", "\t\t\n \n"])
def test_blank_lines_may_come_before_a_header(folder, start):
    newline = "\r\n" if "\r" in start else "\n"
    write_logs(folder, [log_row("12:00:00", "first"), log_row("12:00:01", "second")], newline=newline)
    (folder / format.LOGS).write_bytes(start.encode() + (folder / format.LOGS).read_bytes())
    assert (stage(folder).logs / "web/web-0.log").read_text().split()[1::2] == ["first", "second"]
