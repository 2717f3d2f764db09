"""What the Kubernetes back end does beyond conforming. The tests share one cluster, and run in order."""

import json
import subprocess

import pytest

from tests.support.parts import require_backend
from tests.support.pods import NAMESPACE, enforce, joined, pod_cluster
from tests.support.product import CAUSE, COMMAND, eventually, jsonl, rootbench, write_suite
from tests.support.provider import Provider, in_turn, shell, submit

SHELL = ["shell", "shop-001", "--sandbox=kubernetes", "-c", "kubectl get pods"]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    require_backend("kubernetes")
    with pod_cluster(tmp_path_factory.mktemp("pods") / "cluster") as running, joined(running):
        yield running


def listed(lab, kinds):
    return json.loads(lab.kubectl("get", kinds, "--all-namespaces", "-o", "json"))["items"]


def arguments(provider, folder, count):
    model = ["--model=compatible/local", f"--base-url={provider.url}", "--repeats=1", "--sandbox=kubernetes"]
    return ["run", *model, f"--suite={write_suite(folder / 'suite', count)}", f"--out={folder / 'run'}"]


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("CONTEXT", "", "set ROOTBENCH_KUBE_CONTEXT"),
        ("CONTEXT", "other", "cannot use the context 'other'"),
        ("NAMESPACE", "nowhere", 'namespaces "nowhere" not found'),
    ],
)
def test_it_goes_only_where_it_is_told(lab, monkeypatch, name, value, message):
    monkeypatch.setenv(f"ROOTBENCH_KUBE_{name}", value)
    assert message in rootbench(*SHELL, status=1).stderr
    assert listed(lab, "jobs,pods,networkpolicies") == []


def test_it_refuses_a_cluster_that_ignores_policies(lab):
    assert "NetworkPolicies are not enforced on worker-1" in rootbench(*SHELL, status=1).stderr


def test_it_refuses_a_namespace_whose_own_policy_lets_pods_out(lab):
    enforce(lab)
    spec = {"podSelector": {}, "policyTypes": ["Egress"], "egress": [{}]}
    policy = {"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": {"name": "open"}, "spec": spec}
    lab.kubectl("create", "-n", NAMESPACE, "-f-", stdin=json.dumps(policy))
    assert "NetworkPolicy open would let sandboxes out" in rootbench(*SHELL, status=1).stderr
    lab.kubectl("delete", "-n", NAMESPACE, "networkpolicy/open")


def test_a_run_is_scored_has_no_token_and_leaves_no_pod(lab, tmp_path):
    with Provider() as provider:
        provider.script = in_turn(shell("ls /var/run/secrets /run/secrets; cat alerts/*"), submit(CAUSE))
        rootbench(*arguments(provider, tmp_path, 2))
    assert [(row["score"], row["sandbox"]) for row in jsonl("results", tmp_path / "run")] == [(1, "kubernetes")] * 2
    assert provider.requests[-1].last.count("No such file") == 2 and "Slow" in provider.requests[-1].last
    eventually(lambda: listed(lab, "jobs,pods") == [])


def test_a_killed_run_leaves_no_pod_past_its_deadline(lab, tmp_path, monkeypatch):
    """One pod is in a command, and one is starting, which only the deadline ends."""
    monkeypatch.setenv("ROOTBENCH_KUBE_DEADLINE", "35")
    with Provider() as provider:
        provider.script = lambda request: submit(CAUSE) if request.number == 2 else shell("tail -f /dev/null")
        with subprocess.Popen([*COMMAND, *arguments(provider, tmp_path, 3), "--concurrency=2"]) as run:
            eventually(lambda: provider.count == 2)
            eventually(lambda: any(pod["status"]["phase"] == "Pending" for pod in listed(lab, "pods")))
            run.kill()
    assert {pod["spec"]["activeDeadlineSeconds"] for pod in listed(lab, "pods")} == {35}
    eventually(lambda: listed(lab, "jobs,pods") == [], seconds=50)
