"""`rootbench route`, with the real SDKs and a real MCP server."""

import json
import shlex
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

import rootbench as api
from rootbench.errors import RootbenchError
from rootbench.routing.planning import plan_routing
from tests.support.product import jsonl, rootbench
from tests.support.provider import Raw, Say, in_order

SERVER = Path(__file__).with_name("server.py")
ASKS = [
    {"id": "one", "category": "look", "prompt": "Which pods?", "expected_tools": ["pods.list"]},
    {"id": "two", "category": "look", "prompt": "Pods and logs?", "expected_tools": ["pods.list", "get_logs"]},
    {"id": "three", "category": "read", "prompt": "Logs?", "expected_tools": ["get_logs"]},
]


def calling(*names, **more):
    return Say([(name, {}) for name in names], **more)


@pytest.fixture
def settings(tmp_path, provider):
    (tmp_path / "asks.json").write_text(json.dumps(ASKS))
    (tmp_path / "tools.json").write_text(json.dumps([{"name": name} for name in ("pods.list", "get_logs", "search")]))
    return {
        "golden": tmp_path / "asks.json",
        "tools": tmp_path / "tools.json",
        "model": "compatible/local",
        "base_url": provider.url,
        "repeats": 1,
        "out": tmp_path / "run",
    }


def command(settings, **changes):
    options = {**settings, **changes}
    return ["route", options.pop("golden"), *(f"--{k.replace('_', '-')}={v}" for k, v in options.items() if v)]


def test_it_scores_recall_on_a_real_servers_tools_and_runs_none(model, provider, settings, tmp_path, monkeypatch):
    monkeypatch.setenv("MARK", str(tmp_path / "ran"))
    provider.script = lambda request: calling("pods_list", "search", tokens=(1000, 0, 0, 100))
    server = f"command:{shlex.join([sys.executable, str(SERVER)])}"
    (card,) = api.route(**settings | {"model": model, "tools": (), "mcp": server, "price": "1,0,10"})

    assert {ask.id: ask.recall for ask in card.asks} == {"one": 1, "two": 0.5, "three": 0}
    assert card.asks[0].observed == {"pods_list": 1, "search": 1}
    assert card.categories == {"look": 0.75, "read": 0}
    assert (card.figures.score, card.figures.cost_usd, card.error_rate) == pytest.approx((0.5, 0.002, 0))
    assert [len(request.body["tools"]) for request in provider.requests] == [3, 3, 3]
    assert not (tmp_path / "ran").exists()


def test_a_settings_file_reaches_a_server_over_http_and_its_token_goes_nowhere_else(provider, settings, tmp_path):
    provider.script = lambda request: calling("get_logs")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = subprocess.Popen([sys.executable, SERVER, str(listener.fileno())], pass_fds=[listener.fileno()])
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"

        def route(token, **entry):
            entry["headers"] = {"Authorization": f"Bearer ${{NO_SUCH_VARIABLE:-{token}}}"}
            (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"cluster": entry}}))
            return api.route(**settings | {"tools": (), "mcp": tmp_path / "mcp.json"})

        try:
            for entry in ({"url": f"{url}/sse", "type": "sse"}, {"url": f"{url}/mcp"}):
                with pytest.raises(RootbenchError, match="cannot list the tools of the MCP server cluster") as refusal:
                    route("another-token", **entry)
                assert "another-token" not in str(refusal.value)
                assert route("planted-token", **entry)[0].figures.score == 0.5
        finally:
            server.kill()
            server.wait()
    assert not any(b"planted" in path.read_bytes() for path in settings["out"].rglob("*") if path.is_file())


def test_a_server_that_dies_is_named_with_its_last_words(settings):
    dying = "command:" + shlex.join([sys.executable, "-c", "raise SystemExit('no kubeconfig')"])
    assert "no kubeconfig" in rootbench(*command(settings, tools=None, mcp=dying), status=1).stderr


def test_a_refusal_of_tools_with_reasoning_names_the_remedy(provider, settings):
    said = "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions."
    provider.script = lambda request: Raw(400, {"error": {"message": said, "type": "invalid_request_error"}})
    error = rootbench(*command(settings, reasoning_effort="high"), status=1).stderr
    assert "use openai/local" in error and "--reasoning-effort none" in error


def test_a_retried_request_counts_as_an_error_and_bars_a_swap(provider, settings, tmp_path):
    provider.script = lambda request: time.sleep(0.3) or calling("pods_list", "get_logs")
    api.route(**settings)
    provider.script = lambda request: calling("pods_list", "get_logs")
    swapped = rootbench(*command(settings, out=tmp_path / "quick", baseline=settings["out"])).stdout
    assert "Verdict: swap" in swapped and "pods_list, get_logs" in swapped

    provider.requests.clear()
    replies = iter([Raw(529, {"error": "overloaded"}, {"retry-after": "0"})])
    provider.script = lambda request: next(replies, calling("pods_list", "get_logs"))
    flaky = command(settings, out=tmp_path / "flaky", baseline=settings["out"], format="json")
    shown = json.loads(rootbench(*flaky, status=3).stdout)
    assert (shown["arms"][0]["error_rate"], shown["verdicts"][0]["verdict"]) == (0.25, "keep")
    assert "1 retried request" in shown["verdicts"][0]["reason"]


def test_it_is_a_run_like_any_other(provider, settings, tmp_path):
    provider.script = in_order(Say(text="I would look at the pods."), calling("no_such_tool"), calling("get_logs"))
    api.route(**settings | {"concurrency": 1})
    api.route(**settings)
    assert len(provider.requests) == 3
    rows = {row["scenario"]: row for row in jsonl("results", settings["out"])}
    assert sorted(row["score"] for row in rows.values()) == [0, 0, 0.5]
    assert [row["invented_specifics"] for row in rows.values()].count(["no_such_tool"]) == 1
    assert len(rootbench("results", settings["out"], "--format=atif").stdout.splitlines()) == 3
    assert "16.7%" in rootbench("compare", settings["out"]).stdout
    assert "rootbench route" in rootbench("run", "--out", settings["out"], status=2).stderr

    settings["tools"].write_text(json.dumps([{"name": "pods.list"}, {"name": "get_logs"}]))
    with pytest.raises(RootbenchError, match="cannot resume"):
        api.route(**settings)


def test_the_bundled_set_is_large_and_never_expects_a_general_tool(tmp_path):
    plan = plan_routing(None, (), (), {"model": "openai/gpt-5.5", "out": tmp_path}, print)
    asks = [plan.suite.scenario(id) for id in plan.suite.ids()]
    general = {"search", "web_search", "http_request", "run_shell", "run_python", "ask_assistant"}
    assert len(asks) >= 13 and len(asks[0].tools) >= 74 and general <= {tool.name for tool in asks[0].tools}
    for ask in asks:
        assert general.isdisjoint(ask.marking.key.tools)
        assert not any(name in ask.page for name in ask.marking.key.tools)
