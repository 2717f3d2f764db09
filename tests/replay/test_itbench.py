"""The replay on snapshots that have no manifest and no discovery file."""

import json
import shutil

import pytest

from rootbench.evidence import format
from rootbench.evidence.snapshot import stage
from tests.replay.support import replaying
from tests.staging.building import DAY, log_row, pod, thing, write_events, write_logs, write_objects
from tests.support.parts import public_data


def rows(text):
    return [row.split() for row in text.splitlines()]


def test_real_objects_and_events(tmp_path):
    with replaying(stage(public_data("itbench-aa/sre/Scenario-2")), tmp_path) as kubectl:
        name = "kubernetes-objects-snapshot-collector-f955bc5f"
        assert rows(kubectl("get cm -A --no-headers"))[0][:3] == ["opentelemetry-collectors", name, "1"]
        assert "k8sobjects:" in kubectl(f"describe cm {name} -n opentelemetry-collectors")
        # Recorded twice, under two APIs; last seen at 17:24:44, and the last row is from 17:28:25.
        for resource in ("events", "events.events.k8s.io"):
            (event,) = rows(kubectl(f"get {resource} -n ingress-nginx --no-headers"))
            assert event[:3] == ["3m41s", "Normal", "RELOAD"]
        assert "(x13 over 23h)" in kubectl("events -n ingress-nginx")
        assert "Scheduled" in kubectl("get events -n otel-demo")


def test_real_logs_without_objects(tmp_path):
    with replaying(stage(public_data("itbench-aa/sre/Scenario-33")), tmp_path) as kubectl:
        assert [row[0] for row in rows(kubectl("get pods --no-headers"))] == [
            "cart-755465879b-bgb2p",
            "checkout-5dccddf8bb-dt94w",
        ]
        lines = kubectl("logs -n otel-demo checkout-5dccddf8bb-dt94w").splitlines()
        assert lines[0] == 'INFO order confirmation email sent to "tobias@example.com"'
        assert len(lines) == 5
        assert "EmptyCartAsync" in kubectl("logs cart-755465879b-bgb2p --tail=1")


def test_real_deployments_at_each_listing(tmp_path):
    listings = {}
    for path in public_data("itbench-aa/scenario-2-objects").glob("*.json"):
        for entry in json.loads(path.read_text()):
            listings.setdefault(entry["timestamp"][11:19], []).append(entry["spec"])
    write_objects(tmp_path / "snapshot", listings)
    shutil.copy(public_data("itbench-aa/sre/Scenario-2") / format.EVENTS, tmp_path / "snapshot")
    with replaying(stage(tmp_path / "snapshot"), tmp_path) as kubectl:
        listed = rows(kubectl("get deploy --no-headers"))
        assert [row[:2] for row in listed] == [["cart", "1/1"], ["flagd", "1/1"], ["fraud-detection", "1/1"]]
        assert "VALKEY_ADDR" in kubectl("describe deploy cart")
        assert "cartFailure" in kubectl("get cm flagd-config -o yaml")


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    folder = tmp_path_factory.mktemp("snapshot")
    last = {"startedAt": f"{DAY}T11:00:00Z", "finishedAt": f"{DAY}T11:30:00Z", "exitCode": 137}
    status = {
        "name": "main",
        "ready": True,
        "restartCount": 1,
        "state": {"running": {"startedAt": f"{DAY}T11:30:05Z"}},
        "lastState": {"terminated": last},
    }
    web = pod("web-0", ["main", "proxy"], status={"containerStatuses": [status]})
    leaving = pod("old-0", metadata={"deletionTimestamp": f"{DAY}T10:00:00Z", "deletionGracePeriodSeconds": 30})
    subset = {"addresses": [{"ip": "10.0.0.7"}], "ports": [{"name": "http", "port": 8080, "protocol": "TCP"}]}
    write_objects(
        folder,
        {
            "11:55:01": [pod("gone-0"), web, thing("NetworkPolicy", "lifted", api="networking.k8s.io/v1")],
            "11:59:57": [web, leaving, thing("Pod", "malformed", spec={"containers": 7})],
            "12:00:00": [
                thing("Service", "web", spec={"ports": [{"name": "http", "port": 80, "protocol": "TCP"}]}),
                thing("Endpoints", "web", subsets=[subset]),
                thing("Widget", "one", api="example.com/v1"),
            ],
        },
    )
    times = {"firstTimestamp": f"{DAY}T08:39:50Z", "lastTimestamp": f"{DAY}T11:29:50Z", "count": 4}
    about = {"apiVersion": "v1", "kind": "Pod", "namespace": "shop", "name": "web-0"}
    chaos = {**about, "apiVersion": "chaos-mesh.org/v1alpha1", "kind": "NetworkChaos", "name": "delay"}
    events = [
        thing("Event", "web-0.1", involvedObject=about, reason="Killing", **times | {"count": 3}),
        thing("Event", "web-0.1", involvedObject=about, reason="Killing", **times),
        thing("Event", "delay.1", involvedObject=chaos, reason="Applied", **times),
    ]
    write_events(folder, events)
    logged = {
        "11:29:59": "dying",
        "11:30:00.5": "dead",
        "11:31:00": "up",
        "11:56:00": "a\nb",
        "11:59:00": "c",
    }
    write_logs(folder, [log_row(time, body) for time, body in logged.items()])
    with replaying(stage(folder), tmp_path_factory.mktemp("home")) as client:
        yield client


def test_the_last_listing_is_the_cluster(kubectl):
    assert rows(kubectl("get pods --no-headers")) == [
        ["malformed", "<unknown>", "<unknown>", "<unknown>", "<unknown>"],
        ["old-0", "0/1", "Terminating", "0", "3h"],
        ["web-0", "1/2", "Running", "1", "(30m", "ago)", "3h"],
    ]
    assert kubectl("get netpol") == ""
    assert kubectl("get widgets -o name") == "widget.example.com/one\n"


def test_a_recording_that_stops_in_mid_listing_keeps_the_one_before(tmp_path):
    listings = {
        "11:55:00": [pod("web-0"), thing("ConfigMap", "old")],
        "12:00:00": [thing("ConfigMap", "new")],
    }
    write_objects(tmp_path / "snapshot", listings)
    with replaying(stage(tmp_path / "snapshot"), tmp_path) as kubectl:
        assert kubectl("get pods,cm -o name").split() == ["pod/web-0", "configmap/new"]


def test_ages_that_kubectl_works_out_count_from_the_end(kubectl):
    assert "30m (x4 over 3h20m)" in kubectl("describe pod web-0")
    assert "30m (x4 over 3h20m)" in kubectl("events --for pod/web-0")
    assert "Terminating (lasts 120m)" in kubectl("describe pod old-0")


@pytest.mark.parametrize("command", ["get events -o yaml", "events -o yaml", "events -ojson", "describe events"])
def test_times_that_kubectl_prints_are_as_recorded(kubectl, command):
    assert f"{DAY}T11:29:50Z" in kubectl(command)


def test_describe_service_finds_its_endpoints(kubectl):
    assert "10.0.0.7:8080" in kubectl("describe service web")


@pytest.mark.parametrize("resource", ["secrets", "networkchaos"])
def test_what_was_not_recorded_says_so(kubectl, resource):
    assert "were not recorded in this snapshot" in kubectl.run(f"get {resource}").stderr


@pytest.mark.parametrize(
    ("flags", "lines"),
    [
        ("", ["up", "a", "b", "c"]),
        ("--previous", ["dying", "dead"]),
        ("--previous --tail=1", ["dead"]),
        ("--since=5m", ["a", "b", "c"]),
        ("--since=5m --tail=2", ["b", "c"]),
        (f"--since-time={DAY}T11:59:00Z --timestamps", [f"{DAY}T11:59:00.000000000Z c"]),
        ("-c proxy", []),
    ],
)
def test_logs_of_a_pod_that_restarted(kubectl, flags, lines):
    assert kubectl(f"logs web-0 {flags}").splitlines() == lines


def test_a_log_that_was_not_recorded_says_so(kubectl):
    assert "may not have been recorded" in kubectl.run("logs web-0 -c proxy").stderr
