import pytest

from rootbench import RootbenchError, UsageError
from tests.conftest import MODELS
from tests.support.product import CAUSE, jsonl, rootbench
from tests.support.provider import Say, in_turn, shell, submit

DOLLAR = (1_000_000, 0, 0, 0)


def test_unparseable_replies_are_billed_and_the_budget_still_stops_the_run(play, provider, model):
    run = play(in_turn(Say([("shell", "{oops")], tokens=DOLLAR)), model=model, price="1,0,0", budget=4.5)

    assert "budget of $4.5 is spent" in run.stopped
    assert (len(provider.requests), run.spent().spent, run.abandoned().spent, run.rows) == (5, 5, 5, [])


def test_a_model_with_no_price_has_no_cost_and_takes_no_budget(play, provider, arguments, tmp_path):
    with pytest.raises(UsageError, match="no known price"):
        play(in_turn(submit(CAUSE)), budget=1)
    assert not provider.requests

    assert "unknown" in rootbench(*arguments()).stdout
    assert [row["cost_usd"] for row in jsonl("results", tmp_path / "run")] == [None]


def test_a_price_given_later_covers_the_stored_episodes(play):
    play(in_turn(submit(CAUSE, tokens=DOLLAR)))
    run = play(in_turn(submit(CAUSE, tokens=DOLLAR)), price="2,0,0", repeats=5, budget=3, concurrency=1)
    assert [row.cost_usd for row in run.rows] == [2, 2] and run.stopped


def test_so_does_one_that_is_given_when_all_is_finished(play, tmp_path):
    play(in_turn(submit(CAUSE, tokens=DOLLAR)))
    rootbench("run", "--out", tmp_path / "run", "--price", "2,0,0")
    assert [row["cost_usd"] for row in jsonl("results", tmp_path / "run")] == [2]


def test_a_price_for_the_model_that_has_none_does_not_replace_anothers(play):
    script, models = in_turn(submit(CAUSE, tokens=(1000, 0, 0, 0))), [MODELS["anthropic"], MODELS["compatible"]]
    with pytest.raises(UsageError, match="--price compatible/local=INPUT"):
        play(script, model=models, budget=100)
    with pytest.raises(UsageError, match="would replace that of anthropic/"):
        play(script, model=models, budget=100, price="0,0,0")
    with pytest.raises(UsageError, match="would replace that of compatible/a"):
        play(script, model=[{"name": "compatible/a", "price": "1,1,1"}, "compatible/b"], price="0,0,0")

    run = play(script, model=models, budget=100, price="compatible/local=0,0,0")
    assert [row.cost_usd for row in run.rows] == [0.005, 0]


def test_models_that_have_no_price_may_share_one(play):
    run = play(in_turn(submit(CAUSE, tokens=DOLLAR)), model=["compatible/a", "compatible/b"], price="2,0,0")
    assert [row.cost_usd for row in run.rows] == [2, 2]


def test_the_budget_holds_across_resumes_and_totals_cover_every_episode(provider, arguments, tmp_path):
    provider.script = in_turn(shell("true", tokens=DOLLAR), submit(CAUSE, tokens=DOLLAR))
    settings = {"price": "1,0,0", "repeats": 4, "concurrency": 1}

    stopped = rootbench(*arguments(**settings, budget=3), status=1)
    assert "budget of $3 is spent" in stopped.stderr and "3 episodes are pending" in stopped.stdout
    rootbench(*arguments(**settings), status=1)
    rootbench("run", "--out", tmp_path / "run", "--sandbox", "bubblewrap", status=1)
    assert len(provider.requests) == 3

    finished = rootbench("run", "--out", tmp_path / "run", "--budget", 100)
    assert "Spent: $8.00. Run" in finished.stdout
    assert [(row["cost_usd"], row["sandbox"]) for row in jsonl("results", tmp_path / "run")] == [(2, "bubblewrap")] * 4


def test_a_small_budget_buys_whole_episodes_not_many_halves(play):
    turn = (300_000, 0, 0, 0)
    script = in_turn(*[shell("true", tokens=turn)] * 3, submit(CAUSE, tokens=turn))
    run = play(script, price="1,1,1", budget=2.5, repeats=8, concurrency=8)
    assert len(run.rows) == 2 and run.spent().spent < 2.5 + 0.3


def test_a_dry_run_shows_the_plan_and_touches_nothing(provider, arguments, tmp_path):
    settings = {"model": MODELS["anthropic"], "base_url": None, "scenario": None, "repeats": 2}
    shown = rootbench(*arguments(**settings, whitelist=["strict", "open"], max_turns=1), "--dry-run").stdout

    assert "Arms: 2. Scenarios: 3. Episodes: 12, 12 to run." in shown
    assert f"Estimated cost: ${12 * (1500 * 6.25 + 600 * 25) / 1e6:.4f}" in shown
    assert not (tmp_path / "run").exists()


def test_a_model_has_one_price_in_all_the_arms_of_a_run(play):
    script = in_turn(submit(CAUSE, tokens=DOLLAR))
    play(script)
    play(script, max_turns=50, price="2,0,0")
    assert [row.cost_usd for row in play(script, max_turns=20).rows] == [2, 2, 2]
    with pytest.raises(RootbenchError, match="price changed"):
        play(script, max_turns=10, price="3,0,0")


def test_a_budget_that_is_given_when_all_is_finished_holds_for_what_is_added(play):
    script = in_turn(submit(CAUSE, tokens=DOLLAR))
    play(script, price="1,0,0")
    play(script, budget=2)
    assert len(play(script, repeats=5).rows) == 2
