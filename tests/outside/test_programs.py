"""`--agent command:...`: the rules, the endings and the money."""

import importlib.util
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import rootbench
from rootbench.agents.outside import agent as outside
from rootbench.runs.results import Run
from tests.support.parts import REPOSITORY, require
from tests.support.product import CAUSE, COMMAND, eventually
from tests.support.provider import Say, in_turn, shell, submit

SUBMIT = "call('submit', root_causes=[CAUSE])\n"
SPAWN = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)', __file__], start_new_session=True)\n"


def processes_of(folder):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            found += [path] * (f"\0{folder}/agent.py\0".encode() in path.read_bytes())
    return found


def test_an_agent_on_a_third_party_framework_is_scored_and_priced(run_agent, provider, monkeypatch, said):
    require(importlib.util.find_spec("agents"), "openai-agents")
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    monkeypatch.setenv("OPENAI_API_KEY", "scripted")
    monkeypatch.chdir(REPOSITORY)
    provider.script = in_turn(shell("grep -rh Slow alerts"), submit(CAUSE), Say(text="Done."))
    run = run_agent(f"command:{sys.executable} examples/agents/mcp_agent.py gpt-5.5", scenario="incident-[12]")
    facts = [(r.score, r.stop_reason, r.turns, r.input_tokens, r.output_tokens, r.keys_hidden) for r in run.rows]
    assert facts == [(1, "submitted", 2, 300, 30, True)] * 2, said(run, "stderr")
    assert all(row.cost_usd > 0 for row in run.rows)
    assert [tool["name"] for tool in provider.requests[0].body["tools"]] == ["shell", "submit"]
    assert "each tool call of yours is one" in provider.requests[0].task
    assert any("ads-2" in str(request.answers) for request in provider.requests)


def test_the_whitelist_and_the_gate_bind(run_agent, program, said):
    body = """
        print(call("shell", command="python3 -c 1"))
        print(call("submit", root_causes=[CAUSE]))
        print(call("reboot"))
        print(call("submit", root_causes=[], status="no_incident"))
        print(call("submit", root_causes=[CAUSE]))
    """
    run = run_agent(program(body), evidence="cited")
    (row,) = run.rows
    assert (row.denied_commands, row.rejected_submissions, row.turns, row.status) == (1, 1, 4, "no_incident")
    assert row.cost_usd is None
    assert said(run, "stdout").endswith("[Accepted.]\n[Not run: the episode is over. Stop now.]")


def test_an_agent_that_never_stops_calling_meets_the_cap(run_agent, program, said):
    run = run_agent(program("while True: print(call('shell', command='echo hi'), flush=True)"), max_turns=3)
    assert [(row.stop_reason, row.turns) for row in run.rows] == [("max_turns", 3)]
    assert "[1 turn left. Answer now.]" in said(run, "stdout")


def test_parallel_and_abandoned_calls_each_get_their_own_result(run_agent, program):
    body = """
        from concurrent.futures import ThreadPoolExecutor
        try:
            call("shell", command="sleep 0.5; echo slow", timeout=0.1)
        except OSError:
            pass
        got = list(ThreadPoolExecutor(8).map(lambda n: call("shell", command=f"echo {n}"), range(8)))
        assert got == [f"{n}\\n" for n in range(8)], got
        call("submit", root_causes=[CAUSE])
    """
    assert run_agent(program(body), whitelist="open").rows[0].score == 1


@pytest.mark.parametrize(
    ("ending", "reason"), [("sys.exit(3)", "crashed"), ("", "gave_up"), ("time.sleep(600)", "timeout")]
)
def test_a_failure_scores_nothing_keeps_stderr_and_leaves_no_process(
    run_agent, program, said, tmp_path, ending, reason
):
    body = f"{SPAWN}print('x' * 3_000_000, 'last words', file=sys.stderr, flush=True)\n{ending}"
    run = run_agent(program(body), episode_timeout=3 if reason == "timeout" else None)
    assert [(row.score, row.stop_reason, row.cost_usd) for row in run.rows] == [(0, reason, None)]
    assert said(run, "stderr").endswith("last words") and len(said(run, "stderr")) < 65_000
    assert processes_of(tmp_path) == []


@pytest.mark.parametrize("limit", ["grace", "episode"])
def test_an_answer_stands_though_the_program_then_hangs(run_agent, program, monkeypatch, limit):
    monkeypatch.setattr(outside, "GRACE_SECONDS", 0.1 if limit == "grace" else 600)
    agent = program(f"report(cost_usd=2)\n{SUBMIT}time.sleep(600)")
    run = run_agent(agent, episode_timeout=3 if limit == "episode" else None)
    assert [(row.score, row.stop_reason, row.cost_usd) for row in run.rows] == [(1, "submitted", 2)]
    assert run.abandoned().unknown_calls == 1


def test_an_outage_that_the_program_declares_is_no_score(run_agent, program, notices):
    run = run_agent(program("report(cost_usd=0.5)\nprint('provider down', file=sys.stderr)\nsys.exit(75)"))
    assert (run.rows, len(run.pending), run.abandoned().spent) == ([], 1, 0.5)
    assert "provider down" in notices[-1]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_is_ended_takes_its_programs_along(program, arguments, tmp_path, number):
    agent = program(f"{SPAWN}open({str(tmp_path / 'started')!r}, 'w').close()\ntime.sleep(600)")
    command = [*COMMAND, *arguments(model=None, agent=agent)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, env={**os.environ, "TMPDIR": str(tmp_path)}) as harness:
        try:
            eventually((tmp_path / "started").exists)
            assert processes_of(tmp_path)
        finally:
            harness.send_signal(number)
        assert b"Traceback" not in harness.communicate(timeout=60)[1]
    eventually(lambda: not processes_of(tmp_path))
    assert len(Run(tmp_path / "run").pending) == 1


@pytest.mark.parametrize(
    ("reports", "price", "cost"),
    [
        ([{"cost_usd": 0.25}, {"cost_usd": 0.5}], None, 0.75),
        ([{"input_tokens": 10**6, "output_tokens": 10**6}], "1,0,2", 3),
        ([{"cost_usd": 1}, {"input_tokens": 5, "output_tokens": 5, "model": "home-made"}], None, None),
        ([{"cost_usd": 1}, {"cost_usd": -1}], None, None),
    ],
)
def test_reported_usage_adds_up_or_is_unknown(run_agent, program, reports, price, cost):
    (row,) = run_agent(program(f"{SUBMIT}for r in {json.dumps(reports)}: report(**r)"), price=price).rows
    assert (row.score, row.cost_usd) == (1, cost)


@pytest.mark.parametrize(("body", "why"), [("report(cost_usd=2)", "is spent"), ("", "cannot be held")])
def test_a_budget_holds_an_outside_agent(run_agent, program, body, why):
    run = run_agent(program(SUBMIT + body), scenario=None, budget=1)
    assert len(run.rows) == 1 and why in run.stopped


def test_only_binding_settings_multiply_arms_and_nothing_is_assumed_of_the_cost(settings_for):
    designs = {"briefing": ["none", "triage"], "max_turns": [5, 100], "answer": ["tool", "text"]}
    plan = rootbench.plan(**settings_for(agent="command:true", price="1,1,1", **designs))
    arms = [arm for arm in plan.arms.values() if arm.is_outside]
    assert [(arm.design.episode_timeout, arm.price) for arm in arms] == [(1800, None)] * 4
    assert [e.usd for e in plan.estimates() if e.arm.startswith("command:")] == [None] * 4


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("command:", "needs a command"),
        ("command:no-such-program", "was not found"),
        (f"command:{sys.executable} -u absent.py", "'absent.py' was not found"),
        (f"command:{sys.executable} -m absent", "cannot find the agent's module"),
        ("command:echo 'open", "no closing quotation"),
        ("command:A=1 true", "sh -c"),
        ("command:true | true", "sh -c"),
        ("absent_module:agent", "No module named"),
        ("json:absent", "no attribute"),
        ("os:getcwd", "callable as agent"),
    ],
)
def test_an_agent_that_cannot_start_is_an_error_before_the_run(run_agent, tmp_path, agent, message):
    with pytest.raises(rootbench.UsageError, match=message):
        run_agent(agent)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("words", ["agent.py", "-m agent"])
def test_a_resume_finds_the_program_from_elsewhere_unless_it_changed(run_agent, program, tmp_path, monkeypatch, words):
    body = f"assert sys.argv[1] == URL\nreport(cost_usd=1)\n{SUBMIT}"
    program(body)
    monkeypatch.chdir(tmp_path)
    run_agent(f"command:{sys.executable} {words} $ROOTBENCH_MCP_URL", repeats=2, budget=1)
    monkeypatch.chdir("/")
    program("pass")
    with pytest.raises(rootbench.RootbenchError, match="code changed"):
        rootbench.run(out=tmp_path / "run", budget=9)
    program(body)
    assert [row.score for row in rootbench.run(out=tmp_path / "run", budget=9).rows] == [1, 1]
