import csv
import json
import os
import pty
import socket
import subprocess
import sys
from contextlib import suppress

import pytest

from rootbench import RootbenchError
from tests.conftest import MODELS
from tests.support.product import CAUSE, COMMAND, jsonl, rootbench
from tests.support.provider import in_turn, submit


def one_message(done):
    (line,) = [line for line in done.stderr.splitlines() if line.startswith("Error: ")]
    assert done.stdout == ""
    return line


@pytest.mark.parametrize(
    ("changes", "status", "message"),
    [
        ({"model": MODELS["anthropic"], "base_url": None}, 1, "set ANTHROPIC_API_KEY"),
        ({"model": MODELS["openai"], "base_url": None}, 1, "set OPENAI_API_KEY"),
        ({"model": "gpt-5.5"}, 2, "unknown model 'gpt-5.5'"),
        ({"model": ["compatible/local", "anthropic/claude-nope"]}, 1, "unknown model anthropic/claude-nope"),
        ({"model": None}, 2, "give a --model"),
        ({"base_url": None}, 2, "needs --base-url"),
        ({"base_url": "http://me:hunter2@localhost/v1"}, 2, "no login"),
        ({"suite": "nowhere"}, 1, "neither a folder nor one of"),
        ({"suite": os.path.dirname(__file__)}, 1, "is not a suite"),
        ({"scenario": "incident-9"}, 2, "fits 'incident-9'"),
        ({"whitelist": "readnoly"}, 2, "'readnoly' is neither a file"),
        ({"price": "1,2"}, 2, "INPUT,CACHED,OUTPUT"),
        ({"price": "other=1,2,3"}, 2, "'other', which is none of the models"),
        ({"budget": "nan"}, 2, "budget"),
        ({"repeats": 0}, 2, "repeats"),
        ({"out": os.path.dirname(__file__)}, 1, "holds other files"),
    ],
)
def test_a_mistake_gets_one_message_before_any_money_is_spent(provider, arguments, tmp_path, changes, status, message):
    provider.unknown_models.add("claude-nope")
    line = one_message(rootbench(*arguments(**changes), status=status))
    assert message in line and "hunter2" not in line
    assert not provider.requests and not (tmp_path / "run").exists()


@pytest.mark.parametrize("text", ["key: [[", "key: []", "kye: [[a/b/c]]", "key: [[ads]]", "", "\udcff"])
def test_a_broken_key_is_named_before_any_money_is_spent(provider, arguments, tmp_path, text):
    (key := tmp_path / "suite/incident-3/scenario.yaml").write_text(text, errors="surrogateescape")
    assert str(key) in one_message(rootbench(*arguments(scenario=None), status=1))
    assert not provider.requests


def test_with_no_sandbox_nothing_runs(provider, arguments, tmp_path):
    bare = {**os.environ, "PATH": str(tmp_path), "DOCKER_HOST": f"unix://{tmp_path}/no.sock"}
    line = one_message(rootbench(*arguments(sandbox="auto"), env=bare, status=1))
    assert "no usable sandbox" in line and "apt install bubblewrap" in line and not provider.requests
    assert "none is usable" in rootbench("doctor", env=bare, status=1).stdout


def test_without_an_engine_the_default_is_bubblewrap_and_the_run_says_so(provider, arguments, tmp_path):
    provider.script = in_turn(submit(CAUSE))
    rootbench(*arguments(sandbox=None), env={**os.environ, "DOCKER_HOST": f"unix://{tmp_path}/no.sock"})
    (session,) = json.loads((tmp_path / "run/run.json").read_text())["sessions"]
    assert session["sandbox"] == "bubblewrap" and "jq" in session["offers"]["readonly"]["programs"]


def test_a_host_without_a_current_kubectl_is_told_how_to_get_one(provider, play, tmp_path, monkeypatch):
    (old := tmp_path / "kubectl").write_text("#!/bin/sh\necho Client Version: v1.20.2\n")
    old.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    with pytest.raises(RootbenchError, match=r"has v1\.20\.2.*kubernetes-client"):
        play(in_turn(submit(CAUSE)))
    assert not provider.requests


def test_a_server_that_is_not_there_stops_the_run(arguments):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done = rootbench(*arguments(base_url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1"), status=1)
    assert "cannot reach" in one_message(done)


def test_an_experiment_file_is_read_as_people_write_it(provider, settings_for, tmp_path):
    provider.script, _ = in_turn(submit(CAUSE)), settings_for()
    (tmp_path / "mine.yaml").write_bytes(b"\xef\xbb\xbfAllow:\r\n\r\n  - Cat\r\n")
    lines = [
        "Model: compatible/local",
        f"base-url: {provider.url}",
        "suite: suite",
        "whitelist: [mine.yaml, Open]",
    ]
    (file := tmp_path / "plan.yaml").write_bytes(b"\xef\xbb\xbf" + "\r\n".join([*lines, "out: here"]).encode())
    rootbench("run", file, "--repeats=1", "--scenario=*-1", "--sandbox=bubblewrap")

    arms = [row["arm"] for row in jsonl("results", tmp_path / "here")]
    assert arms == ["compatible/local whitelist=mine.yaml", "compatible/local whitelist=open"]
    file.write_text("\n".join([*lines, "max_truns: 5"]))
    assert "max_truns: unknown key" in one_message(rootbench("run", file, status=2))


def test_a_models_text_stays_text(play, tmp_path):
    names = ["\x1b]0;owned\x07[bold]x", "=1+1"]
    play(in_turn(submit(*names)), model={"name": "compatible/local", "label": "=cmd()"})

    for command in (["results"], ["score"], ["results", "--format=csv"]):
        shown = rootbench(*command, tmp_path / "run").stdout
        assert "\x1b" not in shown and "[bold]x" in shown
    (row,) = csv.DictReader(shown.splitlines())
    assert row["arm"] == "'=cmd()" and json.loads(row["submitted"]) == names and row["cost_usd"] == ""


def test_shell_exits_with_the_status_of_the_command(backend_name, settings_for):
    shell = ["shell", "Incident-2", "--suite", settings_for()["suite"], "--sandbox", backend_name]
    assert rootbench(*shell, "-c", "jq -r '.[].labels.service_name' alerts/*").stdout == "ads-2\n"
    assert rootbench(*shell, "-c", "exit 7", status=7).stdout == "[Exit status 7.]\n"
    assert "You may run" in rootbench(*shell, "-c", "rm x", status=126).stdout
    typed = rootbench(*shell, input="echo a > /tmp/f\n\ncat /tmp/f\n")
    assert typed.stdout == "[No output.]\na\n" and "Slow (service_name=ads-2)" in typed.stderr


def test_doctor_finds_each_back_end(backend_name):
    rows = [line.split() for line in rootbench("doctor").stdout.splitlines()]
    assert [backend_name, "ok"] in [row[:2] for row in rows]


def test_a_terminal_gets_a_bar_with_the_score_and_the_spend(provider, arguments):
    provider.script = in_turn(submit(CAUSE))
    ours, theirs = pty.openpty()
    command = [*COMMAND, *arguments(price="10000,0,0", budget=9000)]
    subprocess.run(command, stdout=subprocess.PIPE, stderr=theirs, env={**os.environ, "TERM": "xterm"}, check=True)
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(ours, 2**16):
            shown += chunk
    assert "━" in shown.decode() and "1/1 episodes, score 100.0%, $1.00 spent" in shown.decode()


def test_help_loads_nothing_heavy():
    code = "import sys, rootbench.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "click" in loaded and not {"pydantic", "asyncio", "rich", "openai", "docker"} & set(loaded)
