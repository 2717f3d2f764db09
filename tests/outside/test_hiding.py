"""What a program cannot read, and what the run folder does not hold."""

import json
import os
import shutil
import subprocess

import pytest

import rootbench
from rootbench import locations
from rootbench.agents.outside import veil
from rootbench.runs import outsiders
from tests.support.parts import REPOSITORY, require


def test_the_keys_are_out_of_sight_and_the_rest_is_not(run_agent, program, said, tmp_path):
    require(shutil.which("git"), "git")
    git = ["git", "-C", tmp_path, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["init"], ["add", "suite"], ["commit", "-m", "Add keys"], ["worktree", "add", "other"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    (tmp_path / "post-mortem.md").write_text("The flags did it.")
    (tmp_path / "suite/notes.md").symlink_to(tmp_path / "post-mortem.md")
    earlier = run_agent("rules", out=tmp_path / "earlier")
    key = tmp_path / "suite/incident-1/scenario.yaml"
    hidden = [
        key,
        f"/proc/{os.getpid()}/root{key}",
        tmp_path / "other/suite/incident-1/scenario.yaml",
        tmp_path / ".git/objects",
        tmp_path / "run/keys",
        earlier.path / "keys",
        next(locations.cache().iterdir()),
        next(locations.bundled("scenarios").iterdir()),
        REPOSITORY / "docs/agents.md",
    ]
    paths = [str(path) for path in (*hidden, tmp_path / "agent.py")]
    body = f"""
        powers = int(open("/proc/self/status").read().split("CapEff:")[1].split()[0], 16)
        print(json.dumps([[p for p in {paths!r} if os.path.exists(p)], os.listdir(), len(os.listdir("../..")), powers]))
        print(os.path.getsize({str(tmp_path / "post-mortem.md")!r}), file=sys.stderr)
    """
    run = run_agent(program(body), repeats=2)
    seen, own_folder, episodes, powers = json.loads(said(run, "stdout"))
    assert all(map(os.path.exists, paths))
    assert (seen, own_folder, episodes) == (paths[-1:], [], 1)
    assert said(run, "stderr") == "0"
    assert not powers & 1 << 21, "CAP_SYS_ADMIN could unmount the covers"
    assert [row.keys_hidden for row in (*earlier.rows, *run.rows)] == [None, True, True]


def test_where_nothing_can_be_hidden_the_scores_are_marked(run_agent, program, monkeypatch, notices):
    def without_bubblewrap(hidden):
        with monkeypatch.context() as patch:
            patch.setenv("PATH", "")
            return veil.Veil(hidden)

    monkeypatch.setattr(outsiders, "Veil", without_bubblewrap)
    (row,) = run_agent(program("call('submit', root_causes=[CAUSE])")).rows
    assert (row.score, row.keys_hidden) == (1, False)
    assert any("cannot be hidden" in notice for notice in notices)


def test_a_program_inside_the_suite_is_refused(run_agent, tmp_path):
    (tmp_path / "suite/agent.sh").write_text("true")
    with pytest.raises(rootbench.UsageError, match="hidden from the agent"):
        run_agent(f"command:sh {tmp_path}/suite/agent.sh")


def test_the_tools_answer_only_at_the_secret_address(run_agent, program, said):
    body = """
        try:
            call("submit", url=URL.replace(URL.split("/")[3], "0" * 48), root_causes=[CAUSE])
        except urllib.error.HTTPError as error:
            print(error.code)
    """
    run = run_agent(program(body))
    assert (said(run, "stdout"), run.rows[0].tool_calls) == ("404", 0)


def test_no_secret_reaches_the_run_folder(run_agent, program, tmp_path, monkeypatch, notices):
    key, from_a_file = "made-up-key", "sk-" + "a1B2c3D4" * 4
    monkeypatch.setenv("ACME_API_KEY", key)
    body = f"""
        open({str(tmp_path / "url")!r}, "w").write(URL)
        secrets = URL + " " + os.environ["ACME_API_KEY"]
        print(secrets, {from_a_file!r})
        print(secrets, file=sys.stderr)
        call("shell", command="echo " + secrets)
        report(cost_usd=1, model=secrets)
        call("submit", root_causes=[{{"name": CAUSE, "reasoning": secrets}}])
    """
    run = run_agent(program(body))
    stored = "".join([*notices, *(path.read_text() for path in run.path.rglob("*") if path.is_file())])
    assert run.rows[0].score == 1 and "[secret]" in stored
    assert [s for s in (key, from_a_file, (tmp_path / "url").read_text().split("/")[3]) if s in stored] == []
    for secret in (key, from_a_file):
        with pytest.raises(rootbench.UsageError, match="pass it in the environment") as refusal:
            run_agent(f"command:true --key {secret}")
        assert secret not in str(refusal.value)
