"""No path or link in a suite reaches outside its folder, or puts a key among the evidence."""

import json
import os
import shutil

import pytest

from rootbench.errors import RootbenchError
from rootbench.evidence import format
from rootbench.evidence.archive import pack
from rootbench.suites.hub import DATASETS
from rootbench.suites.sources import open_suite
from tests.files.readers import SAMPLES
from tests.staging.building import files_under, log_row, write_logs
from tests.support.product import write_suite

CLIMBING = ["..", "../../../../../../escaped", "/escaped", ".", "a/../../escaped"]


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ROOTBENCH_CACHE", str(tmp_path / "deep/in/the/cache"))


@pytest.fixture
def suite(tmp_path):
    write_suite(tmp_path / "outside")
    return write_suite(tmp_path / "suite")


def staged(root):
    opened = open_suite(root)
    return [opened.scenario(id).staged for id in opened.ids()]


def write_case(folder, logs=None, calls=None, states=None):
    (folder / "raw_data").mkdir(parents=True)
    files = {"tool_cache.json": calls, "raw_data/logs.json": logs, "raw_data/k8s_states.json": states}
    for name, value in (files | {"metadata.json": SAMPLES["metadata.json"]}).items():
        (folder / name).write_text(json.dumps(value or {}))
    return folder


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("incident-1/topology.json", "scenario.yaml"),
        ("incident-1/topology.json", "../../outside/incident-1/scenario.yaml"),
        ("incident-1/topology.json", "nowhere"),
        ("incident-1/topology.json", "topology.json"),
        ("incident-1/alerts", "../../outside/incident-1/alerts"),
        ("incident-1/scenario.yaml", "../../outside/incident-1/scenario.yaml"),
        ("incident-2", "../outside/incident-1"),
        ("_suite.yaml", "../outside/incident-1/scenario.yaml"),
    ],
)
def test_a_symbolic_link(suite, link, target):
    path = suite / link
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    path.symlink_to(target)
    with pytest.raises(RootbenchError, match=r"link.*put a copy there"):
        staged(suite)


def test_a_hard_link_to_the_key(suite):
    os.link(suite / "incident-1/scenario.yaml", suite / "incident-1/topology.json")
    with pytest.raises(RootbenchError, match="would show an agent the key"):
        staged(suite)


def test_the_suite_itself_may_be_reached_by_a_link(suite, tmp_path):
    (tmp_path / "shortcut").symlink_to(suite)
    assert staged(tmp_path / "shortcut") == staged(suite)


def test_an_archive_that_is_a_link(suite, tmp_path):
    pack(suite / "incident-1", tmp_path / "outside.tar.xz")
    (root := tmp_path / "packed").mkdir()
    (root / "scenarios").mkdir()
    (root / "snapshots").mkdir()
    shutil.copy(suite / "incident-1/scenario.yaml", root / "scenarios/a.yml")
    shutil.copy(tmp_path / "outside.tar.xz", archive := root / "snapshots/a.tar.xz")
    assert len(staged(root)) == 1
    archive.unlink()
    archive.symlink_to(tmp_path / "outside.tar.xz")
    with pytest.raises(RootbenchError, match="leads out of the suite's folder"):
        staged(root)


def test_the_hub_s_cache_is_read_but_cannot_alias_the_key(tmp_path):
    root, blobs = write_suite(tmp_path / "dataset/snapshots/abc"), tmp_path / "dataset/blobs"
    blobs.mkdir()
    for name in files_under(root):
        (root / name).symlink_to((root / name).rename(blobs / (root / name).name))
    assert staged(root)[0].has_evidence
    (root / "incident-1/topology.json").symlink_to(blobs / "scenario.yaml")
    with pytest.raises(RootbenchError, match="would show an agent the key"):
        staged(root)


@pytest.mark.parametrize(("link", "target"), [("code/a", "../metadata.json"), ("code/a", ".."), ("code", ".")])
def test_a_link_among_a_case_s_code(tmp_path, link, target):
    (path := write_case(tmp_path / "case") / link).parent.mkdir(exist_ok=True)
    path.symlink_to(target)
    with pytest.raises(RootbenchError, match="is a link"):
        staged(tmp_path / "case")


def test_names_in_evidence_never_become_paths(suite, tmp_path):
    rows = [log_row("12:00:00", "marker", pod=name, service=name, container=name) for name in CLIMBING]
    write_logs(suite / "incident-1", rows)
    calls = {f"GetAppYAML:{json.dumps({'app': name})}": "marker" for name in CLIMBING}
    case = write_case(tmp_path / "case", dict.fromkeys(CLIMBING, "marker"), calls, dict.fromkeys(CLIMBING, "marker"))
    before = set(files_under(tmp_path))
    (ours,), (recorded,) = staged(suite), staged(case)
    mounted = [*ours.mounts().values(), *recorded.mounts().values()]
    assert len(files_under(ours.logs)) == len(CLIMBING) and files_under(recorded.logs)
    for path in (tmp_path / name for name in set(files_under(tmp_path)) - before):
        assert path.name == "inventory.json" or any(map(path.is_relative_to, mounted))


def test_a_listing_s_paths_stay_in_the_download_folder(tmp_path):
    root = tmp_path / "deep/in/the/cache/suites/itbench-aa" / DATASETS["itbench-aa"].revision
    root.mkdir(parents=True)
    folders = ["sre/Scenario-1", "sre/..", "../..", "/etc", "sre/", "sre/.", "sre/Scenario-1/metrics/../.."]
    listing = {f"{folder}/{name}": 1 for folder in folders for name in ("ground_truth.yaml", format.LOGS, "a_raw.tsv")}
    (root / "listing.json").write_text(json.dumps(listing))
    hub = open_suite("itbench-aa")
    assert hub.ids() == ["Scenario-1"]
    assert hub.size_to_fetch(hub.ids(), "scenario") == 2
