import json
import shutil

import pytest

from rootbench.scoring.precision import score_names
from rootbench.suites.sources import open_suite
from tests.support.parts import public_data


def score(suite, id, name):
    marking = open_suite(suite).marking(id)
    return score_names([name], marking.key, marking.inventory).value


@pytest.fixture
def case(tmp_path):
    """A copy of a real case, with its key changed."""

    def case(**result):
        folder = tmp_path / "benchmark/boutique/startup/20"
        shutil.copytree(
            public_data("cloud-opsbench") / folder.relative_to(tmp_path),
            folder,
            copy_function=shutil.copyfile,
        )
        folder.chmod(0o755)
        metadata = json.loads((folder / "metadata.json").read_text())
        del metadata["process"]
        metadata.update(difficulty="hard", result={**metadata["result"], **result})
        (folder / "metadata.json").write_text(json.dumps(metadata))
        return folder

    return case


@pytest.mark.parametrize(
    ("id", "name", "expected"),
    [
        ("admission/38", "cluster/Namespace/boutique", 1),
        ("admission/38", "resourcequota/pod-count-quota", 1),
        ("admission/38", "boutique/ResourceQuota/made-up", 0),
        ("admission/38", "boutique/Deployment/frontend", 0),
        ("infrastructure/31", "boutique/Node/worker-01", 1),
        ("infrastructure/31", "cluster/Node/worker-02", 0),
        ("scheduling/60", "boutique/Service/frontend", 1),
        ("scheduling/60", "boutique/Service/frontend-external", 0),
        ("scheduling/60", "boutique/ServiceAccount/frontend", 0),
        ("startup/20", "boutique/PersistentVolumeClaim/redis-cart-pvc", 0),
        ("startup/20", "default/Deployment/redis-cart", 0),
    ],
)
def test_keys_are_at_the_level_of_a_service(id, name, expected):
    assert score(public_data("cloud-opsbench"), f"boutique/{id}", name) == expected


def test_the_pods_and_replicasets_that_a_workload_owns_count_and_no_others():
    suite = public_data("cloud-opsbench")
    parts = [
        e for e in open_suite(suite).marking("boutique/startup/20").inventory.owners if e.kind in ("Pod", "ReplicaSet")
    ]
    counted = [e.name for e in parts if score(suite, "boutique/startup/20", str(e))]
    assert len(parts) > 20 and counted == [e.name for e in parts if e.name.startswith("redis-cart-")] and counted


@pytest.mark.parametrize(
    ("app", "cause", "counts", "does_not"),
    [
        ("redis-cart", "pvc_capacity_mismatch", "pvc/redis-cart-pvc", "sa/default"),
        ("redis-cart", "pv_binding_occupied", "pv/redis-cart-pv", "pv/other"),
        ("adservice", "missing_service_account", "sa/adservice", "sa/frontend"),
        ("adservice", "volume_mount_permission_denied", "deploy/adservice", "pvc/redis-cart-pvc"),
    ],
)
def test_what_the_workload_refers_to_counts_where_the_cause_concerns_it(case, app, cause, counts, does_not):
    folder = case(fault_object=f"app/{app}", root_cause=cause)
    assert [score(folder, "boutique/startup/20", name) for name in (counts, does_not)] == [1, 0]


def test_a_missing_secret_counts_though_the_snapshot_lacks_it(case):
    folder = case(fault_object="app/adservice", root_cause="missing_secret_binding")
    cache = json.loads((folder / "tool_cache.json").read_text())
    cache['GetAppYAML:{"app_name":"adservice"}'] += "\n  secretKeyRef:\n    key: password\n    name: ads-db\n"
    (folder / "tool_cache.json").write_text(json.dumps(cache))
    assert score(folder, "boutique/startup/20", "boutique/Secret/ads-db") == 1


def test_the_current_release_is_staged_as_plain_files(case):
    folder = case()
    (folder / "code/frontend/cmd").mkdir(parents=True)
    (folder / "code/frontend/cmd/main.go").write_text("package main\n")
    (folder / "raw_data").chmod(0o755)
    (folder / "raw_data/metrics.csv").write_bytes(b"\xef\xbb\xbftime,cpu\n")
    suite = open_suite(folder.parents[3])
    staged = suite.scenario("boutique/startup/20").staged

    def text(name):
        return (staged.snapshot / name).read_text()

    assert suite.summary("boutique/startup/20").difficulty == "hard"
    assert (text("code/frontend/cmd/main.go"), text("metrics.csv")) == ("package main\n", "time,cpu\n")
    assert "kind: Deployment" in text("manifests/redis-cart.yaml") and "boutique" in text("kubectl/get_namespaces.txt")
    assert "kubelet.service" in text("node-services/worker-01_kubelet.txt")
    assert "AdService starting" in (staged.logs / "adservice/adservice.log").read_text()
    edge = {
        "from": "boutique/Deployment/frontend",
        "to": "boutique/Deployment/adservice",
        "relation": "calls",
    }
    assert edge in json.loads(text("topology.json"))["edges"]
