"""What each protocol must do, through the real SDKs."""

import json
import time

import pytest

from tests.conftest import MODELS
from tests.support.product import CAUSE
from tests.support.provider import Raw, Say, in_order, in_turn, shell, stream, submit

pytestmark = pytest.mark.usefixtures("quick_retries")


def error(status, message, headers=None, **fields):
    return Raw(status, {"type": "error", "error": {"message": message, **fields}}, headers or {})


def test_reasoning_and_signatures_go_back_unchanged(play, provider, model):
    play(in_turn(shell("true", reasoning="Why ✓", text="Looking."), shell("true"), submit(CAUSE)), model=model)

    first, second, third = (request.history for request in provider.requests)
    assert "signed:Why ✓" in json.dumps(second, ensure_ascii=False) and "Looking." in json.dumps(second)
    assert second[: len(first)] == first and third[: len(second)] == second
    assert len({json.dumps([r.system, r.body["tools"]]) for r in provider.requests}) == 1


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            MODELS["anthropic"],
            {
                "thinking": {"type": "adaptive"},
                "output_config": {"effort": "low"},
                "cache_control": {"type": "ephemeral"},
            },
        ),
        (MODELS["openai"], {"reasoning": {"effort": "low", "summary": "auto"}, "store": False}),
        (MODELS["compatible"], {"reasoning_effort": "low"}),
    ],
)
def test_an_accepted_setting_is_in_the_request(play, provider, tmp_path, name, expected):
    (tmp_path / "terse.md").write_text("Use few of your {{ max_turns }} turns.")
    spec = {"name": name, "extra": {"max_tokens": 777, "reasoning": {"summary": "auto"}}}
    settings = {
        "reasoning_effort": "LOW",
        "max_turns": 7,
        "whitelist": "strict",
        "prompt": tmp_path / "terse.md",
    }
    run = play(in_turn(submit(CAUSE)), model=spec, **settings)

    (request,) = provider.requests
    assert {**expected, "max_tokens": 777, "model": name.split("/")[1]}.items() <= request.body.items()
    assert request.system == "Use few of your 7 turns." and "--tail of at most 200" in request.task
    assert run.rows[0].arm == f"{name} whitelist=strict prompt=terse.md max-turns=7 reasoning-effort=low"


def test_the_cache_key_is_one_for_each_episode(play, provider):
    play(in_turn(shell("true"), submit(CAUSE)), model=MODELS["openai"], repeats=2, concurrency=1)
    a, b, c, d = (request.body["prompt_cache_key"] for request in provider.requests)
    assert a == b != c == d


def test_cache_hits_are_priced_as_cache_hits(play, model):
    price = "5,0.5,30" if model == MODELS["compatible"] else None
    (row,) = play(in_turn(submit(CAUSE, tokens=(1000, 200_000, 0, 0))), model=model, price=price).rows
    assert (row.input_tokens, row.cache_read_tokens) == (1000, 200_000)
    assert row.cost_usd == pytest.approx(0.005 + 0.1)


@pytest.mark.parametrize("empty", [Say(), Say(reasoning="Hm.", stop="truncated"), Say(text=" \n")])
def test_an_empty_reply_costs_a_turn_and_is_not_replayed(play, provider, model, empty):
    (row,) = play(in_order(empty, empty, shell("true"), empty), model=model).rows

    assert (row.stop_reason, row.turns, row.score, row.output_tokens) == ("empty_replies", 6, 0, 60)
    assert [item["role"] for item in provider.requests[2].history][-3:] == ["user"] * 3


@pytest.mark.parametrize(
    "bad",
    [
        Say([("shell", '{"command": "echo ran > /tmp/x; echo he')], stop="truncated"),
        Say([("shell", '{"command": "echo ran > /tmp/x"}')], stop="truncated"),
        Say([("shell", "{command: 'echo ran > /tmp/x'}")]),
        Say([("shell", '["echo ran > /tmp/x"]')]),
        Say([("shell", "[" * 100_000)]),
        Say([("shell", '{"command": "echo ran > /tmp/x", "deep": ' + "[" * 960 + "]" * 960 + "}")]),
        Say([("shell", '{"command": "echo ran > /tmp/x \\ud800"}')]),
        Say([("shell", {"cmd": "echo ran > /tmp/x"})]),
        Say([("bash", {"command": "echo ran > /tmp/x"})]),
    ],
)
def test_a_cut_off_or_broken_call_is_not_run(play, provider, model, bad):
    (row,) = play(in_turn(bad, shell("cat /tmp/x"), submit(CAUSE)), model=model).rows

    assert "Not run" in provider.requests[1].last and "No such file" in provider.requests[2].last
    assert (row.score, row.turns) == (1, 3)


@pytest.mark.parametrize(
    "bad",
    [
        submit("shop/Pod/wrong", cut_stream=True),
        Raw(200, {"error": {"message": "upstream fell over", "code": 502}}),
        Raw(200, "<html>Gateway</html>", {"Content-Type": "text/html"}),
        Raw(200, '{"choices": ['),
        stream([{"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}]),
        stream([{"type": "error", "code": "server_error", "message": "Oops"}]),
        stream([{"type": "response.failed", "response": {"status": "failed", "error": {"code": "server_error"}}}]),
    ],
)
def test_an_error_inside_a_200_or_an_early_end_is_an_error(play, model, bad):
    run = play(in_order(bad, submit(CAUSE)), model=model, price="1,1,1")

    assert [(row.score, row.turns, row.retries, row.cost_usd) for row in run.rows] == [(1, 1, 1, 0.00011)]
    assert run.abandoned().unknown_calls == 1


def test_retry_after_is_honoured_and_shown(play, model, capsys):
    arrivals = []
    replies = in_order(error(429, "Slow down", {"Retry-After": "1"}, type="rate_limit_error"), submit(CAUSE))
    run = play(lambda request: arrivals.append(time.monotonic()) or replies(request), model=model)

    assert arrivals[1] - arrivals[0] >= 1
    assert "Slow down; trying again in 1.0 s" in capsys.readouterr().err
    assert (run.rows[0].retries, run.abandoned().unknown_calls) == (1, 0)


def test_retries_are_bounded_and_an_outage_is_no_score(play, provider, model):
    run = play(in_order(error(529, "Overloaded")), model=model)
    assert (len(provider.requests), run.rows, len(run.pending)) == (8, [], 1) and run.stopped

    assert [row.score for row in play(in_turn(submit(CAUSE)), model=model).rows] == [1]


def test_a_long_outage_stops_the_run(play, provider):
    run = play(in_order(error(503, "Down")), repeats=20, concurrency=1)
    assert "5 episodes in a row" in run.stopped and len(provider.requests) == 5 * 8


@pytest.mark.parametrize(
    ("refusal", "why"),
    [
        (error(401, "Incorrect API key: sk-secret-value"), "refused the API key in ROOTBENCH_API_KEY"),
        (error(429, "You exceeded your quota", type="insufficient_quota"), "quota or credit"),
        (error(429, "Limit", error_code="enforced_spend_limit_reached"), "quota or credit"),
        (error(400, "Your credit balance is too low"), "quota or credit"),
        (error(402, "Pay up"), "quota or credit"),
        (error(404, "No such model"), "unknown model"),
        (error(400, "Unsupported value: reasoning effort"), "refused the request as it is set up"),
    ],
)
def test_a_spent_quota_or_wrong_key_stops_the_run_at_once(play, provider, model, monkeypatch, refusal, why):
    monkeypatch.setenv("ROOTBENCH_API_KEY", "sk-secret-value")
    run = play(in_order(refusal), model=model, repeats=3, concurrency=1)

    assert why in run.stopped and (len(provider.requests), run.rows, len(run.pending)) == (1, [], 3)
    stored = "".join(path.read_text() for path in run.path.rglob("*.json*"))
    assert "sk-secret-value" not in stored + run.stopped


def test_a_refusal_scores_zero(play, model):
    (row,) = play(in_turn(Say(stop="refusal")), model=model).rows
    assert (row.stop_reason, row.score) == ("refusal", 0)


@pytest.mark.parametrize("fits", [3, 2])
def test_a_full_context_leaves_one_last_chance(play, provider, model, fits):
    def script(request):
        is_last_chance = request.answers and "context is full" in request.last
        if request.turn > fits + 1 or (request.turn == 4 and not is_last_chance):
            return error(400, "prompt is too long: 9 tokens > 8 maximum")
        return submit(CAUSE) if is_last_chance else shell("seq 1000")

    (row,) = play(lambda request: shell("seq 1000") if request.number <= 3 else script(request), model=model).rows

    assert (row.stop_reason, row.score, row.turns) == ("submitted", 1, 4)
    sent, last = provider.requests[3].history, provider.requests[-1].history
    assert last[:-1] == sent[: len(last) - 1] and "1000" not in provider.requests[-1].last


def test_a_context_that_stays_full_scores_zero(play, model):
    overflow = error(400, "Too long", code="context_length_exceeded")
    (row,) = play(in_order(shell("true"), overflow), model=model).rows
    assert (row.stop_reason, row.score, row.turns) == ("context_overflow", 0, 1)


def test_a_key_goes_only_to_the_host_that_it_was_set_for(play, provider, model, monkeypatch, tmp_path):
    for prefix in ("ANTHROPIC", "OPENAI"):
        monkeypatch.setenv(f"{prefix}_API_KEY", f"secret-of-{prefix}")
        monkeypatch.setenv(f"{prefix}_CUSTOM_HEADERS", "X-Gateway-Key: secret-header")
    play(in_turn(submit(CAUSE)), model=model)
    monkeypatch.setenv("MY_KEY", "meant-for-this-host")
    play(in_turn(submit(CAUSE)), model={"name": model, "api_key_env": "MY_KEY"}, out=tmp_path / "named")
    prefix = "ANTHROPIC" if model == MODELS["anthropic"] else "OPENAI"
    monkeypatch.setenv(f"{prefix}_BASE_URL", provider.url)
    play(in_turn(submit(CAUSE)), model=model, out=tmp_path / "home")

    foreign, named, home = (request.headers for request in provider.requests)
    assert "secret" not in str(foreign) + str(named) and "authorization" not in foreign
    assert named["authorization"] == "Bearer meant-for-this-host"
    assert home["authorization"] == f"Bearer secret-of-{prefix}"


def test_a_history_that_goes_in_several_writes_arrives_whole(play, provider, model):
    (row,) = play(in_turn(*(shell(f"echo step {n}") for n in range(69)), submit(CAUSE)), model=model).rows
    assert (row.score, row.turns) == (1, 70)
    assert all(f"echo step {n}" in str(provider.requests[-1].history) for n in range(69))
