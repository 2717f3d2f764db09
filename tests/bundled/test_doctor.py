"""`rootbench doctor` on machines that lack something. Most are made for real, as a mount namespace."""

import hashlib
import json
import os
import shutil
import socket
import subprocess
import sys

import pytest
from click.testing import CliRunner

import rootbench
from rootbench import cli
from rootbench.sandboxes import remedies
from rootbench.sandboxes.whitelist import load_whitelist
from tests.support.parts import require
from tests.support.product import COMMAND


@pytest.fixture(autouse=True)
def no_engine(tmp_path, monkeypatch):
    """Returns the address of the engine that the tests have otherwise."""
    require(shutil.which("bwrap"), "bubblewrap")
    address = os.environ.get("DOCKER_HOST")
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")
    return address


def doctor():
    return {check.name: f"{check.state} {check.detail}" for check in rootbench.doctor()}


def doctor_within(*arguments, status):
    """As an ordinary user, on this machine as bubblewrap's arguments change it."""
    machine = ["bwrap", "--unshare-user", "--uid", "1000", "--dev-bind", "/", "/", *map(str, arguments)]
    done = subprocess.run([*machine, *COMMAND, "doctor"], capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (status, ""), done.stdout
    return dict(line.split(maxsplit=1) for line in done.stdout.splitlines())


def put_first(folder, monkeypatch, name, script):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    monkeypatch.setattr(sys, "executable", str(folder / "python"))


def test_bubblewrap_alone_will_do():
    checks = doctor()
    assert checks["sandbox"] == "ok runs use bubblewrap"
    assert checks["docker"].startswith("note no engine answers") and "DOCKER_HOST" in checks["docker"]
    assert checks["OPENAI_API_KEY"].startswith("note") and "export OPENAI_API_KEY=" in checks["OPENAI_API_KEY"]


def test_docker_alone_will_do_and_is_found_by_its_context(no_engine, tmp_path, monkeypatch):
    require(no_engine, "a Docker engine at DOCKER_HOST")
    meta = tmp_path / "contexts/meta" / hashlib.sha256(b"colima").hexdigest()
    meta.mkdir(parents=True)
    endpoints = {"docker": {"Host": no_engine, "SkipTLSVerify": False}}
    (meta / "meta.json").write_text(json.dumps({"Name": "colima", "Metadata": {}, "Endpoints": endpoints}))
    (tmp_path / "config.json").write_text(json.dumps({"currentContext": "colima"}))
    monkeypatch.delenv("DOCKER_HOST")
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))

    checks = doctor()
    assert checks["sandbox"] == "ok runs use docker" and "apt install bubblewrap" in checks["bubblewrap"]


def test_an_old_bwrap(tmp_path, monkeypatch):
    script = '[ "$1" = --version ] && exec echo bubblewrap 0.6.1; echo "bwrap: Unknown option --size" >&2; exit 1'
    put_first(tmp_path, monkeypatch, "bwrap", script)
    checks = doctor()
    assert "is 0.6. Put 0.7 or later" in checks["bubblewrap"] and checks["sandbox"].startswith("failed")


def test_an_old_kubectl(tmp_path, monkeypatch):
    put_first(tmp_path, monkeypatch, "kubectl", "echo Client Version: v1.20.2")
    checks = doctor()
    assert "has v1.20.2. Put a current one" in checks["bubblewrap"] and checks["sandbox"].startswith("failed")


def test_namespaces_that_apparmor_forbids(tmp_path, monkeypatch):
    put_first(tmp_path, monkeypatch, "bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    (tmp_path / "kernel").mkdir()
    (tmp_path / "kernel/apparmor_restrict_unprivileged_userns").write_text("1\n")
    monkeypatch.setattr(remedies, "SYSCTLS", tmp_path)
    assert "sysctl -w kernel.apparmor_restrict_unprivileged_userns=0" in doctor()["bubblewrap"]


def test_an_engine_that_is_closed_to_this_user_and_no_namespaces(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.socket(socket.AF_UNIX) as engine:
        engine.bind("none.sock")
        os.chmod("none.sock", 0)
        checks = doctor_within("--disable-userns", status=1)
    assert "usermod -aG docker" in checks["docker"] and "namespaces" in checks["bubblewrap"]


def test_a_cache_that_cannot_be_written(tmp_path, monkeypatch):
    monkeypatch.setenv("ROOTBENCH_CACHE", str(tmp_path))
    checks = doctor_within("--ro-bind", tmp_path, tmp_path, status=1)
    assert checks["cache"].startswith("failed") and "Set ROOTBENCH_CACHE" in checks["cache"]


def test_the_packages_named_for_absent_programs_are_those_that_hold_them():
    require(shutil.which("dpkg-query"), "Debian")
    programs = load_whitelist("readonly").programs - {"kubectl", "awk", "sh", "which"}  # The last three are links.
    packages = {program: remedies.for_absent([program]).split()[-1] for program in programs}
    held = {name: subprocess.check_output(["dpkg-query", "-L", name], text=True) for name in set(packages.values())}
    assert [program for program, name in packages.items() if f"bin/{program}\n" not in held[name]] == []


@pytest.mark.parametrize("command", ["run --agent=rules", "shell shop-001", "doctor"])
def test_windows_is_sent_to_wsl(monkeypatch, tmp_path, command):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("rootbench.errors.sys", type("Windows", (), {"platform": "win32"}))
    monkeypatch.setattr(cli.signal, "signal", lambda number, handler: None)
    result = CliRunner().invoke(cli.main, command.split())
    assert result.exit_code == 1 and "WSL 2" in result.output
