import time

from tests.support.product import CAUSE
from tests.support.provider import Say, in_order, in_turn, shell, submit


def test_the_cap_is_100_turns_and_the_last_20_carry_a_warning(play, provider):
    (row,) = play(in_turn(shell("true"))).rows

    assert (row.stop_reason, row.turns, row.score, row.status, row.format_valid) == (
        "max_turns",
        100,
        0,
        None,
        False,
    )
    warned = [request.turn for request in provider.requests[1:] if " left." in request.last]
    assert warned == list(range(81, 101))
    assert "[20 turns left" in provider.requests[80].last and "[1 turn left" in provider.requests[99].last


def test_an_answer_on_the_last_turn_counts(play):
    (row,) = play(in_turn(Say(text="Let me think."), submit(CAUSE)), max_turns=2).rows
    assert (row.score, row.turns, row.tool_calls) == (1, 2, 1)


def test_calls_run_in_order_until_an_answer_is_accepted(play):
    calls = [
        ("shell", {"command": "rm x"}),
        *submit(CAUSE).calls,
        ("shell", {"command": "rm y"}),
        *submit("a/b/c").calls,
    ]
    (row,) = play(in_turn(Say(calls))).rows
    assert (row.submitted, row.turns, row.tool_calls, row.denied_commands) == ([CAUSE], 1, 2, 1)


def test_a_malformed_answer_is_explained_and_remembered(play, provider):
    (row,) = play(in_turn(Say([("submit", {"root_causes": [{"entity": CAUSE}]})]), submit(CAUSE))).rows

    assert "root_causes.0.name: Field required" in provider.requests[1].last
    assert (row.score, row.format_valid, row.rejected_submissions) == (1, False, 1)


def test_an_abstention_scores_zero_even_with_the_right_name(play):
    (row,) = play(in_turn(Say([("submit", {"root_causes": [CAUSE], "status": "insufficient_evidence"})]))).rows
    assert (row.score, row.status, row.format_valid) == (0, "insufficient_evidence", True)


def test_an_episode_that_runs_out_of_time_scores_zero(play):
    replies = in_order(shell("true"))
    run = play(
        lambda request: time.sleep(3 * (request.number > 1)) or replies(request),
        episode_timeout=1.5,
        price="1,1,1",
    )

    assert [(row.stop_reason, row.score, row.turns) for row in run.rows] == [("timeout", 0, 1)]
    assert run.abandoned().unknown_calls == 1


def test_specifics_that_were_never_shown_are_listed(play):
    entry = {"name": CAUSE, "reasoning": "ads-1 at 10.0.0.7:8080 fell over at 2:05 PM, and 10.0.0.8 at 2:06"}
    script = in_turn(shell("echo ads-flags 10.0.0.7 14:05:09 12:06 18080"), Say([("submit", {"root_causes": [entry]})]))
    assert play(script).rows[0].invented_specifics == ["10.0.0.8", "8080", "2:06"]
