"""Capture a real cluster that has credentials planted all over it."""

import ast
import base64
import json
import random
import re
import string
import time
from collections import Counter
from pathlib import Path

import pytest
import yaml
from kubernetes.client import rest

from lab import cluster, host
from rootbench.errors import RootbenchError
from rootbench.evidence import format
from rootbench.evidence.capture import Sources, capture, list_objects, listing
from rootbench.evidence.snapshot import stage
from tests.capture.reading import all_text, attributes, bodies, export_request, rows, span
from tests.capture.servers import write_kubeconfig
from tests.support.parts import require

MANIFESTS = Path(__file__).with_name("planted.yaml").read_text()
PLANTED = {
    place: "".join(random.Random(place).choices(string.ascii_letters + string.digits, k=24))
    for place in (*re.findall(r"«(\w+)»", MANIFESTS), "CUSTOM", "SPAN")
}
QUEUE = {
    "apiVersion": "example.com/v1",
    "kind": "Queue",
    "metadata": {"name": "orders", "namespace": "shop"},
    "spec": {"depth": 3, "password": PLANTED["CUSTOM"]},
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    require(not (lack := cluster.missing()), lack)
    with cluster.running(tmp_path_factory.mktemp("lab") / "cluster") as lab:
        lab.kubectl("apply", "-f", "-", stdin=re.sub(r"«(\w+)»", lambda it: PLANTED[it[1]], MANIFESTS))
        lab.kubectl("wait", "--for=condition=Established", "crd/queues.example.com")
        lab.kubectl("apply", "-f", "-", stdin=json.dumps(QUEUE))

        def obstacle():
            try:
                return None if "Bearer" in lab.kubectl("logs", "-n", "shop", "deploy/ads") else "no second run"
            except RootbenchError as error:
                return str(error)

        host.wait_until(obstacle, 90, every=0.5)
        lab.kubectl("wait", "-n", "shop", "--for=condition=Ready", "pod", "--all")
        yield lab


@pytest.fixture(scope="module")
def requests():
    return []


@pytest.fixture(scope="module")
def snapshot(lab, requests, tmp_path_factory):
    home = tmp_path_factory.mktemp("capture")
    held = attributes({"db.password": PLANTED["SPAN"], "note": PLANTED["SECRET"]})
    (home / "spans").write_text(export_request([span(time.time_ns(), attributes=held)]))
    sources = Sources(lab.kubeconfig, otlp_files=[home / "spans"])
    send = rest.RESTClientObject.request

    def record(self, method, url, **options):
        requests.append((method, url))
        return send(self, method, url, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rest.RESTClientObject, "request", record)
        patch.setattr(listing, "PAGE_SIZE", 20)
        lab.call(capture, sources, home / "out", [lab.call(list_objects, sources)])
    return home / "out"


@pytest.fixture(scope="module")
def objects(snapshot):
    """The last listing, by kind and name."""
    return {(item["kind"], item["metadata"]["name"]): item for item in bodies(snapshot / format.OBJECTS)}


def leaks(text):
    def spellings(value):
        shifted = (base64.b64encode(bytes(n) + value.encode()).decode()[4:-4] for n in range(3))
        return value[:12], value[-12:], value[::-1], *shifted

    return {place for place, value in PLANTED.items() if any(it in text for it in spellings(value))}


def test_no_planted_credential_is_in_the_snapshot(snapshot):
    assert leaks(all_text(snapshot)) - {"REVERSED"} == set()
    # The script spells this one backwards, so that only the log's own rules can find it.
    assert PLANTED["REVERSED"][::-1] not in all_text(snapshot)


def test_without_redaction_all_of_them_are(lab, snapshot, tmp_path):
    sources = Sources(lab.kubeconfig, otlp_files=[snapshot.parent / "spans"], redact=False)
    lab.call(capture, sources, tmp_path / "out")
    assert leaks(all_text(tmp_path)) == set(PLANTED)
    assert PLANTED["REVERSED"][::-1] in all_text(tmp_path)


def test_it_only_reads(snapshot, requests):
    assert {method for method, _ in requests} == {"GET"}


def test_objects_without_credentials_are_whole(lab, objects, requests):
    kinds = "clusterroles,clusterrolebindings,crd,services,serviceaccounts,flowschemas,apiservices,namespaces"
    live = json.loads(lab.kubectl("get", kinds, "-A", "-o", "json", "--show-managed-fields"))["items"]
    names = Counter((item["kind"], item["metadata"]["name"]) for item in live)
    unique = {key: item for item in live if names[key := (item["kind"], item["metadata"]["name"])] == 1}
    assert {key: objects[key] for key in unique} == unique
    assert any("clusterroles" in url and "continue=" in url for _, url in requests)


def test_only_objects_with_credentials_are_changed(objects):
    changed = {kind for (kind, _), item in objects.items() if "REDACTED" in json.dumps(item)}
    assert changed == {"Secret", "ConfigMap", "Deployment", "ReplicaSet", "Pod", "Queue"}
    assert "REDACTED" not in json.dumps(objects["ConfigMap", "kube-root-ca.crt"])


def test_the_harmless_evidence_is_there(snapshot, objects):
    flags = objects["ConfigMap", "ads-flags"]["data"]
    assert flags["maxTokens"] == "4096"
    assert yaml.safe_load(flags["app.yaml"])["token_bucket_size"] == 5
    assert json.loads(flags["app.json"])["retries"] == 3
    assert objects["Queue", "orders"]["spec"]["depth"] == 3
    assert len(base64.b64decode(objects["Secret", "db-credentials"]["data"]["password"])) == 24
    (container,) = objects["Deployment", "ads"]["spec"]["template"]["spec"]["containers"]
    assert container["env"][1]["valueFrom"] == {"secretKeyRef": {"name": "db-credentials", "key": "password"}}
    events = [body["object"] for body in bodies(snapshot / format.EVENTS)]
    assert {"LoginFailed", "Started", "ScalingReplicaSet"} <= {event["reason"] for event in events}
    assert len({event["metadata"]["uid"] for event in events}) == len(events)


def test_each_listing_has_one_time_and_each_object_once(snapshot):
    table = rows(snapshot / format.OBJECTS)
    assert len({row["Timestamp"] for row in table}) == 2
    assert sum('"kind":"Queue","metadata"' in row["Body"] for row in table) == 2
    assert not any(json.loads(row["Body"])["kind"] == "Event" for row in table)


def test_logs_are_those_that_kubectl_prints(lab, snapshot):
    logs = {}
    for row in rows(snapshot / format.LOGS):
        place = ast.literal_eval(row["ResourceAttributes"])
        assert (row["ServiceName"], place["k8s.deployment.name"]) == ("ads", "ads")
        line = re.sub(r"REDACTED-\w{8}", "§", row["Body"])
        logs.setdefault((place["k8s.container.name"], place["k8s.container.restart_count"]), []).append(line)
    live = lab.kubectl("logs", "-n", "shop", "deploy/ads").splitlines()
    assert live[0] == 'password authentication failed for user "orders_app"'
    assert logs["migrate", "0"] == ["migrated with token=§"]
    assert logs["app", "0"] == ["first run saw §"]
    assert logs["app", "1"][:4] == [*live[:3], "plain §"]
    assert len(logs["app", "1"]) == len(live)


def test_the_snapshot_stages_with_its_topology_and_without_its_key(snapshot, tmp_path, monkeypatch):
    monkeypatch.setenv("ROOTBENCH_CACHE", str(tmp_path))
    staged = stage(snapshot)
    edges = json.loads((snapshot / format.TOPOLOGY).read_text())["edges"]
    assert ("uses", "shop/Secret/db-credentials") in {(edge["relation"], edge["to"]) for edge in edges}
    assert "example.com/v1" in json.loads((snapshot / format.DISCOVERY).read_text())["resources"]
    assert yaml.safe_load((snapshot / "scenario.yaml").read_text()) == {"key": []}
    assert not (staged.snapshot / "scenario.yaml").exists()
    assert "password authentication failed" in all_text(staged.logs / "ads")


def test_a_service_account_captures_what_it_may(lab, tmp_path):
    server = json.loads(lab.kubeconfig.read_text())["clusters"][0]["cluster"]
    token = lab.kubectl("create", "token", "-n", "shop", "viewer").strip()
    kubeconfig = write_kubeconfig(tmp_path / "config", server, token)
    absent = "\n".join(lab.call(capture, Sources(kubeconfig), tmp_path / "out").absent)
    kinds = {item["kind"] for item in bodies(tmp_path / "out" / format.OBJECTS)}
    assert kinds == {"ConfigMap", "Deployment", "Pod", "ReplicaSet"}
    assert re.search(r"No permission to list: .*\bnodes, .*\bsecrets, ", absent)
    assert "No permission to list outside namespace shop: configmaps, pods, deployments.apps" in absent
    assert "no permission to get pods/log" in absent
    # A Secret's bare value in an annotation cannot be known without the Secret; the manifest says so.
    assert leaks(all_text(tmp_path / "out")) == {"REVERSED", "BLOB"}
    assert "Some Secrets could not be read" in absent
    assert token not in all_text(tmp_path / "out")


def test_namespaces_narrow_the_capture_and_must_exist(lab):
    found = lab.call(list_objects, Sources(lab.kubeconfig, namespaces=["shop"]))
    assert {item["metadata"].get("namespace") for item in found.objects + found.events} == {None, "shop"}
    with pytest.raises(RootbenchError, match="has no namespace shpo"):
        lab.call(list_objects, Sources(lab.kubeconfig, namespaces=["shpo"]))
