import json
import shlex

import pytest

import rootbench
from tests.analysis.building import Played, write_run
from tests.support.product import CAUSE
from tests.support.product import rootbench as command
from tests.support.provider import Raw, in_order, in_turn, shell, submit

OLD, NEW = "openai/old:7b", "anthropic/new"
FASTER = {"seconds": 30}


@pytest.fixture
def card(tmp_path):
    def card(candidate, **settings):
        run = write_run(tmp_path / "a:run", Played(OLD, [1, 1, 0, 0]), candidate)
        return rootbench.swap(f"{run}:{OLD}", f"{run}:{candidate.arm.label}", **settings)

    return card


def test_the_scorecard_says_what_the_verdict_holds_for(card):
    scorecard = card(Played(NEW, [1, 1, 0, 0], design={"reasoning_effort": "low"}, facts=FASTER))
    side = scorecard.candidate
    assert (side.dates, side.protocol, side.reasoning_effort) == (["2026-03-04"], "Anthropic Messages", "low")
    assert scorecard.verdict.swap and not scorecard.verdict.conclusive


@pytest.mark.parametrize(
    ("candidate", "settings", "swap", "said"),
    [
        (Played(NEW, [1] * 4), {}, False, "latency is not lower"),
        (Played(NEW, [1] * 4, 0.5), {"by": "cost"}, True, "cost is lower"),
        (Played(NEW, [1] * 4, None), {"by": "cost"}, False, "cost is unknown"),
        (Played(NEW, [1] * 4, None), {"by": "cost", "price": f"{NEW}=0.1,0,1"}, True, "$0.2000 against $1.0000"),
        (Played(NEW, [1] * 4, facts=FASTER | {"retries": 1}), {}, False, "4 retried requests"),
        (Played(NEW, [1] * 4, facts=FASTER | {"stop_reason": "timeout"}), {}, False, "ended as timeout"),
        (Played(NEW, [1, 1, 1, None], facts=FASTER), {}, False, "1 unfinished episode"),
        (Played(NEW, [1, 0.5, 0, 0], facts=FASTER), {}, False, "12.5 points lower, beyond"),
        (Played(NEW, [1, 0.5, 0, 0], facts=FASTER), {"tolerance": 0.125}, True, "12.5 points lower, within"),
        (Played(NEW, [1, 0.5], facts=FASTER), {}, False, "25.0 points lower"),
    ],
)
def test_the_verdict_and_its_reason(card, candidate, settings, swap, said):
    verdict = card(candidate, **settings).verdict
    assert verdict.swap == swap and said in verdict.reason


def test_an_arm_must_be_named_exactly(tmp_path):
    run = write_run(tmp_path, Played(OLD, [1]), Played(NEW, [1]))
    faults = {run: "several arms", f"{run}:{'x' * 300}": "has no arm", f"{run}:{OLD}": "same arm", "no": "not a run"}
    for candidate, said in faults.items():
        with pytest.raises(rootbench.RootbenchError, match=said):
            rootbench.swap(f"{run}:{OLD}", candidate)


def test_a_resume_does_not_hide_the_candidates_failures(tmp_path, play, quick_retries):
    old = play(in_turn(submit(CAUSE)), out=tmp_path / "old", price="9,9,9")
    assert play(in_order(Raw(500, {"error": {"message": "down"}})), price="1,1,1").stopped
    new = play(in_turn(submit(CAUSE)))
    verdict = rootbench.swap(old, new, by="cost").verdict
    assert not verdict.swap and verdict.reason == "the candidate had 8 retried requests"


@pytest.mark.parametrize("status", [401, 402])
def test_a_wrong_key_or_a_spent_quota_is_not_the_candidates_failure(tmp_path, play, status):
    old = play(in_turn(submit(CAUSE)), out=tmp_path / "old", price="9,9,9")
    assert play(in_order(shell("true"), Raw(status, {"error": {"message": "no"}})), price="1,1,1").stopped
    assert rootbench.swap(old, play(in_order(submit(CAUSE))), by="cost").verdict.swap


def test_the_command_for_a_resume_keeps_the_baseline(tmp_path, play, provider, arguments):
    old = play(in_turn(submit(CAUSE)), out=tmp_path / "old").path
    provider.script = in_turn(Raw(402, {"error": {"message": "no"}}))
    advice = command(*arguments(baseline=old), status=1).stderr.partition("Resume with: rootbench ")[2]
    provider.script = in_turn(submit("shop/ConfigMap/other"))
    assert "Verdict: keep" in command(*shlex.split(advice), status=3).stdout


def test_run_ends_with_the_verdict_against_its_baseline(tmp_path, play, provider, arguments):
    old = play(in_turn(submit(CAUSE)), out=tmp_path / "old").path
    episode = json.loads((old / "episodes.jsonl").read_text())
    (old / "episodes.jsonl").write_text(json.dumps(episode | {"seconds": 1e6}) + "\n")
    provider.script = in_turn(submit("shop/ConfigMap/other"))
    printed = command(*arguments(baseline=old), status=3).stdout
    assert "Verdict: keep" in printed and "100.0 points lower" in printed and "Chat Completions" in printed

    said, good = [], play(in_turn(submit(CAUSE)), out=tmp_path / "good").path
    rootbench.run(out=good, baseline=old, notify=said.append)
    assert any("swap, because" in line for line in said)


def test_a_useless_baseline_is_refused_before_anything_is_spent(tmp_path, play):
    old = write_run(tmp_path / "old", Played(OLD, [1]))
    for baseline, said in {tmp_path / "none": "not a run", old: "none of the scenarios"}.items():
        with pytest.raises(rootbench.RootbenchError, match=said):
            play(in_turn(submit(CAUSE)), scenario="incident-2", baseline=baseline)
    assert not (tmp_path / "run").exists()
