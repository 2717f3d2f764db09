"""An episode that a session left unfinished goes on from its last step."""

import json
import time

import pytest

from rootbench.runs.ledger import failed_requests
from rootbench.runs.past import FRUITLESS_FAILURES
from tests.support.product import CAUSE
from tests.support.provider import Raw, Say, in_order, in_turn, shell, submit

NO_CREDIT = Raw(402, {"error": {"message": "credit balance is too low"}})
INVALID = Raw(400, {"error": {"message": "messages.3 is malformed"}})
TOO_LONG = Raw(400, {"error": {"message": "prompt is too long"}})
DOWN = Raw(503, {"error": {"message": "down"}})


def test_the_model_gets_the_history_that_it_had_and_its_files_are_back(play, provider, model):
    cut_off = Say([("shell", '{"command": "ls"}')], stop="truncated")
    noted = shell("echo kept > /tmp/note; echo $RANDOM $RANDOM", reasoning="Make a note.")
    stopped = play(in_order(noted, shell("rm x"), cut_off, Say(text="Hm."), NO_CREDIT), model=model, max_turns=10)
    refused = provider.requests[-1]

    (row,) = play(in_order(*[shell("cat /tmp/note")] * 6, submit(CAUSE)), model=model, max_turns=10).rows

    assert len(stopped.pending) == 1 and provider.requests[5].history == refused.history
    assert provider.requests[6].last.startswith("kept\n") and "5 turns left" in provider.requests[6].last
    assert (row.score, row.turns, row.tool_calls, row.denied_commands, row.format_valid) == (1, 6, 5, 1, False)
    assert (row.output_tokens, row.retries) == (60, 0)


def test_evidence_from_before_the_pause_still_counts(play):
    quote = '"alertname": "Slow", "service_name": "ads-1"'
    answer = Say([("submit", {"root_causes": [{"name": "shop/Service/ads-1", "evidence": quote}]})])
    play(in_order(answer, shell("cat alerts/*"), NO_CREDIT), evidence="cited")
    (row,) = play(in_order(answer), evidence="cited").rows
    assert (row.stop_reason, row.turns, row.rejected_submissions) == ("submitted", 3, 1)


def test_a_full_context_is_not_tried_again(play, provider):
    play(in_order(shell("true"), shell("ls"), TOO_LONG, NO_CREDIT))
    (row,) = play(in_order(submit(CAUSE))).rows
    assert (row.score, len(provider.requests)) == (1, 5) and "context is full" in provider.requests[-1].last


def test_a_history_that_the_provider_rejects_is_given_up(play, provider):
    assert play(in_order(shell("true"), INVALID), price="10000,0,0").pending
    run = play(in_turn(shell("ls"), submit(CAUSE)))
    assert provider.requests[2].turn == 1
    assert (run.rows[0].cost_usd, run.spent().spent, run.abandoned().spent) == (2, 3, 1)


def test_so_is_one_that_keeps_failing(play, provider, quick_retries):
    for _ in range(FRUITLESS_FAILURES):
        play(in_turn(shell("true"), DOWN))
    assert [request.turn for request in provider.requests].count(1) == 1
    assert [row.turns for row in play(in_turn(submit(CAUSE), DOWN)).rows] == [1]


@pytest.mark.parametrize("old, new", [("root cause", "culprit"), ('"ran"', '"unknown"')], ids=["prompt", "result"])
def test_a_transcript_that_the_loop_cannot_repeat_is_left_as_it_is(play, provider, tmp_path, old, new):
    play(in_order(shell("true"), NO_CREDIT), price="10000,0,0")
    (path,) = (tmp_path / "run/transcripts").iterdir()
    path.write_text(changed := path.read_text().replace(old, new))

    run = play(in_turn(submit(CAUSE)))

    assert (run.rows[0].turns, run.spent().spent, path.read_text()) == (1, 2, changed)


@pytest.mark.parametrize("pauses", [[2], [3], [3, 4], [3, 3, 5]], ids=str)
@pytest.mark.parametrize("name", ["anthropic/claude-opus-4-7", "openai/gpt-5.5"])
def test_a_cache_that_went_cold_in_a_pause_is_paid_for_but_not_charged_to_the_episode(play, tmp_path, name, pauses):
    def finish(out, pauses):
        cached = 0

        def script(request):
            nonlocal cached
            if pauses and request.turn == pauses[0]:
                cached = 0
                del pauses[0]
                return NO_CREDIT
            read, cached = cached, 1536 + 2560 * request.turn
            tokens = (0, read, cached - read, 9) if name.startswith("anthropic") else (cached - read, read, 0, 9)
            return submit(CAUSE, tokens=tokens) if request.turn == 6 else shell("true", tokens=tokens)

        while (run := play(script, model=name, out=tmp_path / out)).pending:
            pass
        return run

    calm, paused = finish("calm", []), finish("paused", list(pauses))

    assert paused.episodes[0].spend.usage == calm.episodes[0].spend.usage
    assert paused.rows[0].cost_usd == pytest.approx(calm.rows[0].cost_usd)
    assert paused.spent().spent - paused.abandoned().spent == pytest.approx(calm.spent().spent)
    assert paused.abandoned().spent > 0.01


def test_the_provider_is_given_the_same_cache_key_after_a_pause(play, provider):
    play(in_order(shell("true"), NO_CREDIT), model="openai/gpt-5.5")
    play(in_order(submit(CAUSE)), model="openai/gpt-5.5")
    assert len({request.body["prompt_cache_key"] for request in provider.requests}) == 1


def test_the_clock_goes_on_where_it_stood(play, tmp_path):
    def slow(request):
        time.sleep(1)
        return submit(CAUSE)

    play(in_order(shell("true"), NO_CREDIT), episode_timeout=1000)
    (path,) = (tmp_path / "run/transcripts").iterdir()
    events = [{**json.loads(line), "elapsed": 1099.9, "waited": 100} for line in path.read_text().splitlines()]
    path.write_text("".join(json.dumps(event) + "\n" for event in events))

    (row,) = play(slow, episode_timeout=1000).rows

    assert row.stop_reason == "timeout" and row.seconds >= 1100


@pytest.mark.parametrize(
    ("kinds", "failed"),
    [("wait wait reply", 2), ("wait last pause reply", 2), ("wait wait ours pause reply", 0), ("wait reply ours", 1)],
)
def test_which_requests_count_as_the_providers_failures(kinds, failed):
    setback = {"type": "setback", "reason": "refused", "wait": None}
    events = {"wait": setback | {"wait": 1}, "last": setback, "ours": setback | {"ours": True}}
    events |= {"reply": {"type": "reply"}, "pause": {"type": "interruption"}}
    assert failed_requests(events[kind] for kind in kinds.split()) == failed
