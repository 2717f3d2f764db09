"""One bare cluster: its isolation, steps and their undoing, policies and experiments."""

import json
import socket
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from lab import cluster, host, manifest
from lab.changes import Change
from lab.daemons import object_state
from lab.steps import Step
from lab.world import World
from rootbench.errors import RootbenchError
from tests.support.parts import require

CONNECT = "import socket, sys; print(socket.create_connection((sys.argv[1], 8000), 1))"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    require(not (lack := cluster.missing()), lack)
    with cluster.running(tmp_path_factory.mktemp("lab") / "cluster") as running:
        groups = (running.folder / "cgroups").read_text().split()
        kinds = [o for o in manifest.objects(manifest.PLATFORM, 0) if o["kind"] == "CustomResourceDefinition"]
        running.kubectl("create", "-f-", stdin=json.dumps(kinds[0]))
        for name in ("server", "friend", "stranger"):
            running.kubectl("run", name, f"--image={cluster.IMAGE}", "--", "python3", "-m", "http.server")
        running.kubectl("wait", "--for=condition=Ready", "pods", "--all", "--timeout=100s")
        running.spawn("network", sys.executable, "-m", "lab.daemons", "network", str(running.kubeconfig))
        yield running
    assert not running.alive()
    assert not any(Path(path).exists() for path in [running.folder, *groups])


def steps(*changes):
    return [Step("decoy", TypeAdapter(Change).validate_python(change)) for change in changes]


def get(lab, name):
    return json.loads(lab.kubectl("get", name, "-o", "json"))


def await_reach(lab, **wanted):
    address = get(lab, "pod/server")["status"]["podIP"]

    def reaches(pod):
        try:
            return bool(lab.kubectl("exec", pod, "--", "python3", "-c", CONNECT, address))
        except RootbenchError as error:
            assert "timed out" in str(error) or "refused" in str(error)
            return False

    host.wait_until(lambda: None if (seen := {p: reaches(p) for p in wanted}) == wanted else str(seen), 60)


def test_the_cluster_has_a_network_of_its_own_with_no_way_out(lab):
    assert {name for _, name in lab.call(socket.if_nameindex)} == {"lo", "br0", "v1"}
    assert lab.run("ip", "route", "show", "default") == ""
    with pytest.raises(RootbenchError, match="needs a new folder"):
        cluster.start(lab.folder)
    assert cluster.Cluster.at(lab.folder).alive()


def test_one_step_is_undone_and_another_on_the_same_object_stays(lab):
    create, first, second, label = steps(
        {"create": "default/ConfigMap/s", "set": {"data": {"a": "1"}}},
        {"patch": "default/ConfigMap/s", "set": {"data": {"a": "2"}}},
        {"patch": "default/ConfigMap/s", "set": {"data": {"b": "3"}}},
        {"patch": "Node/worker-1", "set": {"metadata": {"labels": {"pool": "general"}}}},
    )
    labels = get(lab, "node/worker-1")["metadata"]["labels"]
    world = World(lab, [{"kind": "Node", "metadata": {"name": "worker-1"}}])
    world.take([create, first, second, label])
    assert get(lab, "node/worker-1")["metadata"]["labels"] == labels | {"pool": "general"}
    world.undo([first, label])
    assert get(lab, "configmap/s")["data"] == {"a": "1", "b": "3"}
    assert get(lab, "node/worker-1")["metadata"]["labels"] == labels
    world.take([first])
    assert get(lab, "configmap/s")["data"] == {"a": "2", "b": "3"}
    world.undo([create, first, second])
    assert lab.kubectl("get", "configmap/s", "--ignore-not-found") == ""


def test_policies_and_experiments_drop_real_packets(lab):
    def created(kind, **spec):
        return {"create": f"default/{kind}/one", "set": {"spec": spec}}

    allowed = {"from": [{"podSelector": {"matchLabels": {"run": "friend"}}}], "ports": [{"port": 8000}]}
    server = {"matchLabels": {"run": "server"}}
    policy, loss = steps(
        created("NetworkPolicy", podSelector=server, ingress=[allowed]),
        created("Experiment", action="packet-loss", selector={"run": "friend"}),
    )
    world = World(lab, [])
    world.take([policy])
    await_reach(lab, friend=True, stranger=False)
    world.undo([policy])
    world.take([loss])
    await_reach(lab, friend=False, stranger=True)
    assert get(lab, "experiment/one")["status"] == {"phase": "Running", "pods": ["friend"]}


def test_the_state_of_objects_is_served_as_metrics(lab):
    lab.kubectl("create", "quota", "room", "--namespace=kube-public", "--hard=memory=1Gi")
    lab.spawn("object-state", sys.executable, "-m", "lab.daemons", "object-state", str(lab.kubeconfig))
    wanted = {
        'kube_pod_container_status_restarts_total{container="server",namespace="default",pod="server"} 0.0',
        'kube_resourcequota{namespace="kube-public",resource="memory",resourcequota="room",type="hard"}'
        " 1.073741824e+09",
    }

    def obstacle():
        with closing(HTTPConnection("127.0.0.1", object_state.PORT, timeout=30)) as exporter:
            try:
                exporter.request("GET", "/metrics")
            except ConnectionRefusedError:
                return "the exporter does not listen"
            lacking = wanted - set(exporter.getresponse().read().decode().splitlines())
        return f"it lacks {lacking}" if lacking else None

    lab.call(host.wait_until, obstacle, 60)
