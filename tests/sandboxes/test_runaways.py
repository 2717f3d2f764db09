"""In a whole run, an agent whose commands run away earns its own score, and the others earn theirs."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from rootbench.evidence.staging import stage_nothing
from rootbench.sandboxes.backends import choose_backend
from rootbench.sandboxes.executor import open_sandbox
from rootbench.sandboxes.sandbox import SandboxError
from rootbench.sandboxes.whitelist import load_whitelist
from tests.sandboxes.support import END_THE_EXECUTOR
from tests.support.parts import require_backend
from tests.support.product import CAUSE
from tests.support.provider import in_turn, shell, submit


def test_a_runaway_is_scored_and_the_other_episodes_go_on(play, provider, backend_name):
    look = shell("cat alerts/*")
    runaway = in_turn(look, shell("yes"), shell(END_THE_EXECUTOR), look, submit("shop/Pod/innocent"))
    careful = in_turn(look, look, look, submit(CAUSE))

    def script(request):
        return (runaway if request.answers and "ads-1" in request.answers[0][1] else careful)(request)

    run = play(script, scenario=None, sandbox=backend_name, whitelist="open")
    assert not run.pending
    assert {row.scenario: row.score for row in run.rows} == {"incident-1": 0, "incident-2": 1, "incident-3": 1}
    _, flood, fatal, after = (text for _, text in max(provider.requests, key=lambda request: request.turn).answers)
    assert "printing too much" in flood and "ended the sandbox" in fatal and "ads-1" in after


def test_sandboxes_that_no_command_survives_are_not_the_agents_doing(monkeypatch):
    require_backend("bubblewrap")
    backend = choose_backend("bubblewrap", "runaways")
    start = backend.start

    @asynccontextmanager
    async def garbling(*arguments):
        async with start(*arguments) as channel:
            send = channel.send
            channel.send = lambda line: send(line.replace(b'"command":', b'"garbled":'))
            yield channel

    async def session():
        async with open_sandbox(backend, stage_nothing(), load_whitelist("open")) as sandbox:
            await sandbox.run("echo hello")

    monkeypatch.setattr(backend, "start", garbling)
    with pytest.raises(SandboxError, match="the sandbox ended"):
        asyncio.run(session())


def test_an_outside_agent_that_ends_its_sandbox_is_scored(play, backend_name, monkeypatch):
    def agent(prompt, tools):
        shown.extend(map(tools.shell, [END_THE_EXECUTOR, "cat alerts/*"]))
        tools.submit([{"name": "shop/Pod/innocent"}])

    shown = []
    monkeypatch.setattr("__main__.agent", agent, raising=False)
    run = play(None, model=None, agent="__main__:agent", sandbox=backend_name, whitelist="open")
    assert [(row.score, row.stop_reason) for row in run.rows] == [(0, "submitted")]
    assert "ended the sandbox" in shown[0] and "ads-1" in shown[1]
