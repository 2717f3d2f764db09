"""The replay of a capture prints what the live cluster printed."""

import json
import re

import pytest

from rootbench.evidence.archive import unpack
from rootbench.evidence.format import MANIFEST
from rootbench.evidence.snapshot import stage
from tests.replay.support import ARCHIVE, COMMANDS, client_version, live_outputs, replaying, steady


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    with replaying(stage(ARCHIVE), tmp_path_factory.mktemp("home")) as client:
        yield client


@pytest.fixture(scope="module")
def live(kubectl):
    return live_outputs(client_version(kubectl.program))


@pytest.mark.parametrize("command", COMMANDS)
def test_same_output(kubectl, live, command):
    assert steady(kubectl.outcome(command)) == steady(live[command])


def test_top_shows_what_the_burning_pod_used(kubectl):
    cpu, memory = re.search(r"ads-\S+ +server +(\d+)m +(\d+)Mi", kubectl("top pods --containers")).groups()
    assert 30 <= int(cpu) <= 70
    assert 40 <= int(memory) <= 60
    assert [row.split()[0][:4] for row in kubectl("top pods -l app=web --no-headers").splitlines()] == ["web-"]
    assert "crasher" not in kubectl("top pods")
    assert int(kubectl("top node worker-1 --no-headers").split()[1].rstrip("m")) >= int(cpu) // 2


def test_logs_of_all_containers(kubectl):
    lines = kubectl("logs deploy/web --all-containers --tail=1").splitlines()
    assert len(lines) == 4
    assert {"schema is current", "proxy up", "exporting"} < set(lines)


@pytest.mark.parametrize(
    "command",
    [
        "delete pod crasher",
        "create configmap new",
        "scale deploy/web --replicas=2",
        "label pod crasher a=b",
        "rollout restart deploy/web",
        "exec db-0 -- ls",
        "get --raw /api/v1/nodes/worker-1/proxy/metrics",
    ],
)
def test_writes_are_refused(kubectl, command):
    done = kubectl.run(command)
    assert done.returncode == 1
    assert "read-only snapshot" in done.stderr


def test_the_agent_may_read_and_no_more(kubectl):
    assert kubectl("auth can-i list pods") == "yes\n"
    assert kubectl.run("auth can-i delete pods").stdout == "no\n"


@pytest.mark.parametrize(
    ("command", "plain"),
    [("get pods -w", "get pods"), ("get pod db-0 -w", "get pod db-0"), ("logs -f db-0", "logs db-0")],
)
def test_following_ends_at_once(kubectl, command, plain):
    assert kubectl(command) == kubectl(plain)


@pytest.mark.parametrize("command", ["rollout status deploy/search", "wait --for=condition=Ready pod/crasher"])
def test_waiting_ends_at_once(kubectl, command):
    done = kubectl.run(command)
    assert done.returncode == 1
    assert "the snapshot ends here" in done.stderr


def test_explain_says_why_it_cannot(kubectl):
    assert "no schemas" in kubectl.run("explain pod").stderr


def test_discovery_for_clients_that_ask_group_by_group(kubectl):
    def raw(path):
        return json.loads(kubectl(f"get --raw {path}"))

    assert raw("/api")["versions"] == ["v1"]
    assert "example.com" in [group["name"] for group in raw("/apis")["groups"]]
    assert raw("/apis/autoscaling")["preferredVersion"]["version"] == "v2"
    assert "deployments" in [entry["name"] for entry in raw("/apis/apps/v1")["resources"]]


def test_what_a_capture_could_not_list_says_so(tmp_path):
    folder = unpack(ARCHIVE, tmp_path / "snapshot")
    manifest = json.loads((folder / MANIFEST).read_text())
    manifest["absent"] = ["No permission to list in namespace shop: podtemplates, volumeattachments.storage.k8s.io."]
    (folder / MANIFEST).write_text(json.dumps(manifest))
    with replaying(stage(folder), tmp_path) as kubectl:
        assert "not recorded" in kubectl.run("get podtemplates").stderr
        assert "not recorded" in kubectl.run("get volumeattachments").stderr
        assert "not recorded" not in kubectl.run("get csr").stderr
