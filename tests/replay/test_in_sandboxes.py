"""The replay where an agent meets it: in each sandbox, under a whitelist."""

import asyncio
import json
import os
import re

import pytest

from rootbench.evidence.recorded import stage_recorded
from rootbench.evidence.snapshot import stage
from rootbench.sandboxes.backends import choose_backend
from rootbench.sandboxes.executor import open_sandbox
from rootbench.sandboxes.sandbox import Limits
from rootbench.sandboxes.whitelist import load_whitelist
from tests.replay.support import ARCHIVE, COMMANDS, kubectl_program, live_outputs, steady
from tests.staging.building import log_row, write_logs
from tests.support.parts import public_data


@pytest.fixture
def run(backend_name, monkeypatch):
    monkeypatch.setenv("PATH", str(kubectl_program().parent), prepend=os.pathsep)
    backend = choose_backend(backend_name, f"replay-{os.getpid()}", limits=Limits(output_bytes=500_000))

    async def session(staged, whitelist, commands):
        async with open_sandbox(backend, staged, load_whitelist(whitelist)) as sandbox:
            return [(await sandbox.run(command)).text for command in commands]

    return lambda *arguments: asyncio.run(session(*arguments))


def test_same_output_as_the_live_cluster(run):
    script = 'kubectl {} 2>/tmp/errors; status=$?; printf "\\f%s\\f" $status; cat /tmp/errors'
    version, *texts = run(stage(ARCHIVE), "readonly", ["kubectl version --client", *map(script.format, COMMANDS)])
    live = live_outputs(re.search(r"v1\.\d+", version)[0])
    for command, text in zip(COMMANDS, texts, strict=True):
        stdout, status, stderr = text.split("\f")
        replayed = {"status": int(status), "stdout": stdout, "stderr": stderr}
        assert steady(replayed) == steady(live[command]), command


def test_events_have_ages_in_a_table_and_recorded_times_in_json(run):
    commands = [
        "kubectl events --for pod/too-big",
        "kubectl get events --field-selector involvedObject.name=too-big",
    ]
    client_side, server_side = run(stage(ARCHIVE), "readonly", commands)
    minutes = [re.search(r"\n(\d+)m", table)[1] for table in (client_side, server_side)]
    assert abs(int(minutes[0]) - int(minutes[1])) <= 1
    as_json = run(stage(ARCHIVE), "readonly", [f"{command} -o json" for command in commands])
    first, second = ({item["eventTime"] for item in json.loads(text)["items"]} for text in as_json)
    assert first == second


def test_a_reader_that_hangs_up_does_not_stop_the_replay(run, tmp_path):
    write_logs(tmp_path, [log_row("12:00:00", "first")] + [log_row("12:00:01", "x" * 2**20)] * 12)
    commands = ["kubectl logs web-0 | head -1", "kubectl logs web-0 | wc -l"]
    assert run(stage(tmp_path), "readonly", commands) == ["first\n", "13\n"]


def test_recorded_text_under_the_strict_whitelist(run):
    case = public_data("cloud-opsbench/benchmark/boutique/runtime/11")
    states = json.loads((case / "raw_data/k8s_states.json").read_text())
    commands = ["kubectl describe svc/adservice", "kubectl logs deploy/frontend --tail=7 | grep -c ."]
    described, count = run(stage_recorded(case, "boutique"), "strict", commands)
    assert described.rstrip() == states["kubectl describe services adservice -n boutique"].rstrip()
    assert count == "7\n"
