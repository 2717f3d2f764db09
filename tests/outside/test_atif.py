"""`results --format atif`, held to Harbor's own validator."""

import json
import os
import subprocess
import sys

import pytest

from rootbench.runs.atif import trajectories
from tests.support.parts import REPOSITORY, require
from tests.support.product import CAUSE, rootbench
from tests.support.provider import Say, in_turn, shell, submit

HARBOR = REPOSITORY / ".build/harbor"
VALIDATE = """
import json, sys
from harbor.utils.trajectory_validator import TrajectoryValidator
validator = TrajectoryValidator()
print(json.dumps([[] if validator.validate(t) else validator.get_errors() for t in json.load(sys.stdin)]))
"""


def harbor_errors(documents):
    require(HARBOR.is_dir(), "Harbor (scripts/install-harbor)")
    options = {"input": json.dumps(documents), "env": {**os.environ, "PYTHONPATH": str(HARBOR)}, "text": True}
    return json.loads(subprocess.check_output([sys.executable, "-c", VALIDATE], **options))


def test_a_model_s_steps_keep_their_calls_results_reasoning_and_cost(play, model):
    calls = [("shell", {"command": "echo one"}), ("shell", "[1]"), ("shell", {"command": "echo two"})]
    late = Say([*submit(CAUSE).calls, *shell("echo never").calls])
    script = in_turn(Say(calls, "Looking.", "Hm.", tokens=(100, 50, 0, 10)), Say(text="Thinking aloud."), late)
    run = play(script, model=model, price="1,0.5,2")
    (trajectory,) = trajectories(run)
    assert harbor_errors([trajectory]) == [[]]
    steps = trajectory["steps"]
    assert [step["source"] for step in steps] == ["system", "user", "agent", "agent", "user", "agent"]
    results = {result["source_call_id"]: result["content"] for result in steps[2]["observation"]["results"]}
    assert [results[call["tool_call_id"]][:4] for call in steps[2]["tool_calls"]] == ["one\n", "[Not", "two\n"]
    assert steps[2]["metrics"] == {
        "prompt_tokens": 150,
        "completion_tokens": 10,
        "cached_tokens": 50,
        "cost_usd": 145e-6,
    }
    assert model.startswith("openai") or "Hm." in steps[2]["reasoning_content"]  # OpenAI's comes encrypted.
    assert [result["content"] for result in steps[-1]["observation"]["results"]] == ["[Accepted.]"]
    total = sum(step["metrics"]["cost_usd"] for step in steps if "metrics" in step)
    assert trajectory["final_metrics"]["total_cost_usd"] == pytest.approx(total) == run.rows[0].cost_usd


def test_every_kind_of_agent_exports_from_the_command_line(run_agent, program):
    working = program("call('shell', command='ls')\ncall('submit', root_causes=[CAUSE])")
    run = run_agent([working, "command:false", "rules", f"constant:{CAUSE}"])
    exported = [json.loads(line) for line in rootbench("results", run.path, "--format", "atif").stdout.splitlines()]
    broken = {**exported[0], "steps": exported[0]["steps"][1:]}
    assert [bool(errors) for errors in harbor_errors([*exported, broken])] == [False] * 4 + [True]
    assert [t["extra"]["rootbench"]["score"] for t in exported] == [1, 0, 0, 1]
    assert exported[0]["final_metrics"] == {"total_steps": 4}
    assert len({t["trajectory_id"] for t in exported}) == 4
