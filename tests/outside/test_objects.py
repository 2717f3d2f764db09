"""`--agent module:object`."""

import re
import sys
import textwrap

import pytest

from tests.support.parts import REPOSITORY
from tests.support.product import CAUSE, jsonl, rootbench


@pytest.fixture
def module(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def module(source):
        (tmp_path / "mine.py").write_text(f"import asyncio, threading\nCAUSE = {CAUSE!r}\n{textwrap.dedent(source)}")
        return "mine:agent"

    yield module
    sys.modules.pop("mine", None)


def test_the_example_runs_from_the_command_line_and_is_marked(arguments, tmp_path):
    agent = "examples.agents.last_warning:investigate"
    done = rootbench(*arguments(model=None, agent=agent, suite="bundled", scenario="shop-001"), cwd=REPOSITORY)
    (row,) = jsonl("results", tmp_path / "run")
    assert (row["stop_reason"], row["turns"], row["cost_usd"], row["keys_hidden"]) == ("submitted", 2, 0, False)
    assert row["denied_commands"] == 0 and "The keys were not hidden" in done.stdout


def test_the_manual_s_example_runs(run_agent, module):
    source = re.search(r"```python\n(.*?)```", (REPOSITORY / "docs/agents.md").read_text(), re.DOTALL)[1]
    assert run_agent(module(source)).rows[0].stop_reason == "submitted"


def test_a_coroutine_may_use_the_tools_directly_or_over_mcp(run_agent, module):
    source = """
        from mcp import Client
        loops = set()
        async def agent(prompt, tools):
            loops.add(asyncio.get_running_loop())
            assert "# The page" in prompt and "Slow" in await tools.shell("cat alerts/*")
            async with Client(tools.mcp_url) as client:
                await client.call_tool("submit", {"root_causes": [CAUSE]})
            tools.report_usage(model="openai/gpt-5.5", input_tokens=1000, output_tokens=10)
    """
    run = run_agent(module(source), repeats=2)
    assert [(row.score, row.turns, row.cost_usd > 0) for row in run.rows] == [(1, 2, True)] * 2
    assert len(sys.modules["mine"].loops) == 1


@pytest.mark.parametrize(
    ("source", "reason", "kept"),
    [
        ("def agent(prompt, tools): 1 / 0", "crashed", "ZeroDivisionError"),
        ("async def agent(prompt, tools): raise SystemExit(2)", "crashed", "SystemExit"),
        ("def agent(prompt, tools): pass", "gave_up", ""),
        ("def agent(prompt, tools): threading.Event().wait(30)", "timeout", ""),
        ("async def agent(prompt, tools): threading.Event().wait(30)", "timeout", ""),
        ("def agent(prompt, tools):\n  while True: tools.shell('true')", "max_turns", ""),
    ],
)
def test_each_failure_ends_cleanly(run_agent, module, said, source, reason, kept):
    run = run_agent(module(source), max_turns=2, episode_timeout=0.3 if reason == "timeout" else None)
    assert [(row.score, row.stop_reason, row.cost_usd) for row in run.rows] == [(0, reason, None)]
    assert kept in said(run, "stderr")


def test_a_sandbox_that_fails_is_not_the_agent_s_failure(run_agent, module, monkeypatch):
    from rootbench.sandboxes.executor import Executor

    run_command = Executor.run

    async def hang_up_first(self, command):
        if command == "ls":
            await self._channel.close()
        return await run_command(self, command)

    monkeypatch.setattr(Executor, "run", hang_up_first)
    run = run_agent(module("def agent(prompt, tools): tools.shell('ls'); tools.submit([CAUSE])"))
    assert (run.rows, len(run.pending)) == ([], 1)
