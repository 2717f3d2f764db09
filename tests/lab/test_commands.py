"""`python -m lab`, as far as it goes without a cluster."""

import json
import subprocess

import pytest
from click.testing import CliRunner

from lab import host
from lab.alerts import unexplained
from lab.batch import record_all
from lab.cli import SCENARIOS, main
from lab.plan import read_plan
from lab.shelf import Shelf
from rootbench.suites.proofs import Proof, sha256


@pytest.fixture(autouse=True)
def labs(tmp_path, monkeypatch):
    monkeypatch.setattr(host, "LABS", tmp_path / "labs")
    return host.LABS


def lab(*arguments):
    return CliRunner().invoke(main, arguments)


@pytest.mark.parametrize("command", [["down"], ["exec", "true"]])
@pytest.mark.parametrize("marker", [None, "{", "[]", '{"folder": "/elsewhere", "pid": 0, "birth": ""}'])
def test_a_cluster_that_the_lab_did_not_start_is_left_alone(labs, command, marker):
    (folder := labs / "default").mkdir(parents=True)
    (folder / "kubeconfig").write_text("theirs")
    if marker:
        (folder / "cluster.json").write_text(marker)
    result = lab(*command)
    assert result.exit_code == 1
    assert "no cluster that the lab started" in result.stderr
    assert (folder / "kubeconfig").read_text() == "theirs"


def test_a_process_that_inherited_a_dead_labs_id_is_left_alone(labs):
    (folder := labs / "default").mkdir(parents=True)
    (folder / "cgroups").touch()
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        marker = {"folder": str(folder), "pid": other.pid, "birth": "long ago"}
        (folder / "cluster.json").write_text(json.dumps(marker))
        assert "no longer running" in lab("exec", "true").stderr
        assert lab("down").exit_code == 0
        assert other.poll() is None
    assert not folder.exists()


def test_a_name_cannot_leave_the_labs_folder():
    assert lab("down", "--name", "../x").exit_code == 2


def test_a_typo_stops_the_recorder_before_it_writes(tmp_path):
    (path := tmp_path / "mine.yaml").write_text((SCENARIOS / "shop-001.yaml").read_text() + "victms: []\n")
    result = lab("record", "shop-002", str(path), "--out", str(tmp_path / "out"))
    assert (result.exit_code, "mine.yaml: victms: unknown key" in result.stderr) == (1, True)
    assert "no scenario shop-0" in lab("record", "shop-0").stderr
    assert list(tmp_path.iterdir()) == [path]


def test_a_recording_counts_until_its_archive_or_its_recipe_changes(tmp_path):
    source, shelf = SCENARIOS / "shop-001.yaml", Shelf(tmp_path / "out")
    plan = read_plan(source)
    assert not shelf.holds(plan)
    (archive := tmp_path / "archive").write_bytes(b"evidence")
    digests = {"recipe_sha256": plan.digest, "archive_sha256": sha256(archive)}
    shelf.put(archive, Proof(scenario=plan.id, steps=[], observations=[], **digests))
    assert record_all([plan], shelf, jobs=1, attempts=1) == []
    assert shelf.archive(plan.id).read_bytes() == b"evidence"

    edited = tmp_path / source.name
    edited.write_text(source.read_text() + "page: Pages are slow.\n")
    assert shelf.holds(read_plan(edited))
    edited.write_text(source.read_text().replace("set: {upstream_retries: '2'}", "set: {upstream_retries: '1'}"))
    assert not shelf.holds(read_plan(edited))
    shelf.archive(plan.id).write_bytes(b"eviden")
    assert not shelf.holds(plan)


def test_only_standing_and_declared_alerts_are_explained():
    fired = {"QuotaAlmostFull/compute", "HighLatency/ads", "HighErrorRate/cart", "HighLatency/ads-2"}
    assert unexplained(fired, ["HighLatency/ads", "*/cart"]) == {"HighLatency/ads-2"}
