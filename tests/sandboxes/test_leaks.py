"""An agent that searches the whole sandbox finds no key."""

import asyncio
import json
import os
import shutil
import tempfile
import uuid
from pathlib import Path
from types import SimpleNamespace

import pytest

import rootbench
from rootbench import locations
from rootbench.sandboxes.bubblewrap import Bubblewrap
from rootbench.sandboxes.executor import open_sandbox
from rootbench.sandboxes.sandbox import Limits
from rootbench.sandboxes.whitelist import load_whitelist
from rootbench.suites.sources import open_suite
from tests.support.parts import public_data, require
from tests.support.product import write_suite

# The programs are gigabytes, and are searched by name. Everything else is searched by content too.
SEARCH = """
    grep -rls {0} $(ls -d /* | grep -vE '^/(proc|sys|dev|usr|bin|sbin|lib.*)$') /usr/local
    grep -ls {0} /proc/[0-9]*/{{mountinfo,environ,maps}} /proc/1/cmdline
    find / -path /proc -prune -o \\
        \\( -name '*{0}*' -o -name scenario.yaml -o -name ground_truth.yaml \\) -print 2>/dev/null
    echo searched
"""


def search(backend_name, suite, scenario, marker):
    (result,) = rootbench.shell(scenario, SEARCH.format(marker), suite, whitelist="open", sandbox=backend_name)
    return result.text


def test_a_marker_in_an_itbench_key_is_not_found(backend_name, tmp_path):
    marker = uuid.uuid4().hex
    scenario = shutil.copytree(public_data("itbench-aa/sre/Scenario-2"), tmp_path / marker / "Scenario-2")
    for name in ("ground_truth.yaml", "status.json", "assertion.json", "alerts/notes.txt"):
        (scenario / name).parent.chmod(0o755)
        text = (scenario / name).read_text() if name.endswith("yaml") else ""
        (scenario / name).unlink(missing_ok=True)
        (scenario / name).write_text(f"{text}\n# {marker}\n")

    assert search(backend_name, scenario.parent, "Scenario-2", marker) == "searched\n"
    assert "/snapshot/alerts/" in search(backend_name, scenario.parent, "Scenario-2", "RequestErrorRate")


def test_neither_the_key_nor_the_category_of_a_recorded_case_is_found(backend_name, tmp_path):
    marker = uuid.uuid4().hex
    case = tmp_path / "benchmark/boutique" / marker / "11"
    shutil.copytree(public_data("cloud-opsbench/benchmark/boutique/runtime/11"), case, copy_function=shutil.copyfile)
    metadata = json.loads((case / "metadata.json").read_text())
    metadata["result"]["root_cause"] = marker
    (case / "metadata.json").write_text(json.dumps(metadata))

    assert search(backend_name, tmp_path, "*", marker) == "searched\n"


def test_a_package_or_suite_installed_among_the_programs_is_hidden(monkeypatch):
    require(os.access("/usr/lib", os.W_OK) and shutil.which("bwrap"), "bubblewrap, and leave to write to /usr/lib")
    with tempfile.TemporaryDirectory(dir="/usr/lib") as folder:
        (top := Path(folder)).chmod(0o755)
        package, suite = write_suite(top / "package"), open_suite(write_suite(top / "suite"))
        (top / "library.txt").write_text("ads-flags")
        whitelist = load_whitelist("open")
        installed = SimpleNamespace(
            PACKAGE=package, bundled=lambda name: package / "data" / name, cache=locations.cache
        )
        monkeypatch.setattr("rootbench.sandboxes.bubblewrap.locations", installed)

        async def look():
            backend = Bubblewrap("leaks", [suite.root], Limits())
            async with open_sandbox(backend, suite.scenario("incident-1").staged, whitelist) as sandbox:
                return await sandbox.run(f"grep -rl ads-flags {top}")

        assert asyncio.run(look()).text == f"{top}/library.txt\n"


def test_a_link_from_the_evidence_to_the_key_is_refused(tmp_path):
    suite = write_suite(tmp_path)
    (suite / "incident-1/alerts/alerts_at_1.json").symlink_to("../scenario.yaml")
    with pytest.raises(rootbench.RootbenchError, match="is a link"):
        open_suite(suite).scenario("incident-1")
