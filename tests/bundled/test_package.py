"""The package as it ships. Its tests share one copy of the bundled suite, which is then staged only once."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.parts import REPOSITORY
from tests.support.product import jsonl, rootbench


def build(kind, source, folder):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", kind, "-d", folder], cwd=source, check=True)
    (archive,) = folder.iterdir()
    return archive


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The source distribution, unpacked."""
    folder = tmp_path_factory.mktemp("source")
    subprocess.run(["tar", "-xf", build("sdist", REPOSITORY, tmp_path_factory.mktemp("sdist"))], cwd=folder, check=True)
    (top,) = folder.iterdir()
    return top


@pytest.fixture(scope="module")
def site(source, tmp_path_factory):
    """The wheel that pip would make of it, unpacked outside the checkout."""
    folder = tmp_path_factory.mktemp("site")
    shutil.unpack_archive(build("wheel", source, tmp_path_factory.mktemp("wheel")), folder, "zip")
    return folder


@pytest.fixture
def installed(site, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(site))
    monkeypatch.chdir(tmp_path)
    where = subprocess.check_output([sys.executable, "-c", "import rootbench; print(rootbench.__file__)"], text=True)
    assert where.startswith(str(site))


def test_every_check_of_the_audit_is_met(installed, without_docker):
    findings = {finding["check"]: finding for finding in jsonl("audit")}
    notes = {check for check, finding in findings.items() if finding["state"] != "ok"}
    assert notes <= {"the baseline rules on dev", "that strict cannot solve"}, [findings[check] for check in notes]
    assert findings["scenarios"]["detail"].startswith("59,") and "that the oracle fails under exclusion" in findings


def test_the_wheel_runs_the_suite_and_hides_its_keys(installed):
    assert "59/59" in rootbench("run", "--agent=rules", "--repeats=1").stdout
    probes = ["run", "--agent=oracle", "--suite=probes", "--scenario=*-1", "--repeats=1", "--sandbox=bubblewrap"]
    assert "4/4" in rootbench(*probes).stdout
    search = "find / -path /proc -prune -o -name 'shop-0*' -print 2>/dev/null; grep -c shop-0 /proc/self/mountinfo"
    shell = ["shell", "shop-001", "--whitelist=open", "--sandbox=bubblewrap", "-c", search]
    assert rootbench(*shell, status=1).stdout.startswith("0\n")


def files(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {str(path) for path in paths if "__pycache__" not in path.parts}


def test_the_wheel_has_every_file_of_the_package(site):
    data = {f"data/{top}/{name}" for top in ("sandbox", "scenarios", "snapshots") for name in files(REPOSITORY / top)}
    assert files(site / "rootbench") == files(REPOSITORY / "harness/rootbench") | data


def test_the_source_distribution_can_be_tested_and_holds_nothing_stray(source):
    folders = {".ci", "benchmarks", "docs", "examples", "harness", "lab", "sandbox", "scenarios", "scripts"}
    others = {".gitignore", "CHANGELOG.md", "Makefile", "PKG-INFO", "README.md", "pyproject.toml"}
    assert {path.name for path in source.iterdir()} == {*folders, "snapshots", "tests", *others}
    assert os.access(source / "scripts/apt-install", os.X_OK)
