import pytest

import rootbench
from tests.analysis.building import WRONG, Played, own_cause, write_run
from tests.support.product import write_suite

A, B, C = "openai/a", "openai/b", "anthropic/c"


@pytest.fixture
def compared(tmp_path):
    return lambda *played, **view: rootbench.compare(write_run(tmp_path / "run", *played), **view)


def test_a_scenario_weighs_the_same_however_many_repeats_it_has(compared):
    comparison = compared(Played(A, [(1, 1, 1), 0, 0.5, 0], usd=3, facts={"denied_commands": 2}))
    f = comparison.arms[0].figures
    assert (f.score, f.solved, f.cost_usd, f.cost_per_point, f.cost_per_solved) == (0.375, 0.25, 3, 0.08, 12)
    assert (f.scenarios, f.episodes, f.turns, f.tool_calls, f.p50_seconds, f.denied_commands) == (4, 6, 10, 12, 60, 12)
    assert f.losses == {"named_unrelated": 3} and f.tokens["output_tokens"] == 100_000
    assert f.cost_per_point_interval.low < 0.08 < f.cost_per_point_interval.high
    assert comparison.caveats == []


def test_a_score_of_nothing_has_no_cost_per_point(compared):
    f = compared(Played(A, [0, 0, 0])).arms[0].figures
    assert (f.cost_usd, f.cost_per_point, f.cost_per_solved) == (1, None, None)


def test_the_frontier_leaves_out_the_oracle_the_beaten_and_the_unpriced(compared):
    comparison = compared(
        *(Played("oracle", [1, 1], 0), Played("rules", [0.5, 0], 0), Played("openai/unpriced", [1, 1], None)),
        *(Played(A, [1, 0.5], 5), Played(B, [1, 0], 6), Played(C, [1, 0], 1)),
    )
    assert comparison.frontier == ["rules", C, A]
    (caveat,) = comparison.caveats
    assert "cost of openai/unpriced is unknown in 2 of 2" in caveat


def test_an_effect_holds_the_model_and_the_other_settings_equal(compared):
    cited, triage = {"evidence": "cited"}, {"briefing": "triage"}
    (effect,) = compared(
        *(Played(A, [0.5] * 20), Played(A, [1] * 20, 3, cited), Played(B, [0] * 20), Played(B, [1] * 20, 2, cited)),
        *(Played(C, [0] * 20), Played(C, [1] * 20, 9, cited | triage)),
    ).effects
    assert (effect.setting, effect.before, effect.after, effect.matches) == ("evidence", "none", "cited", 2)
    assert (effect.gap.difference, effect.gap.cases, effect.gap.strength, effect.cost_usd) == (0.75, 20, "strong", 1.5)


def test_an_edited_prompt_is_a_change_of_setting(tmp_path):
    runs = [
        write_run(tmp_path / text, Played(A, [score] * 3, design={"prompt": "p.md", "prompt_text": text}))
        for text, score in (("old", 0), ("new", 1))
    ]
    (effect,) = rootbench.compare(*runs).effects
    assert {effect.before, effect.after} == {f"p.md in {run}" for run in runs}


def test_the_best_constant_answer_may_name_several_causes(tmp_path):
    both = ["shop/ConfigMap/x", "shop/ConfigMap/y"]
    run = write_run(tmp_path, Played(A, [1] * 4), causes=lambda n: {1: both, 2: both, 3: both[:1]}.get(n, own_cause(n)))
    constant = rootbench.compare(run).constant
    assert (constant.entities, constant.score) == (both, 2.5 / 4)


def test_breakdowns_and_filters_agree(compared):
    played = Played(A, [1, 0, 1, 0, 0.5, 0]), Played(B, [0, 1, 0, 0, 0, 0])
    parts = {(part.by, part.value): part for part in compared(*played).breakdowns}
    assert list(parts) == [("split", "dev"), ("split", "test"), ("difficulty", "easy"), ("difficulty", "hard")]
    assert parts["split", "test"].arms[B] == compared(*played, split="test").arms[0].figures
    assert parts["difficulty", "hard"].arms[A] == compared(*played, scenario="INCIDENT-[12]").arms[0].figures
    assert parts["split", "test"].frontier == [B] and parts["difficulty", "hard"].constant.score == 0.5


def test_one_label_in_two_runs_stays_two_arms(tmp_path):
    old, new = write_run(tmp_path / "old", Played(A, [0, 0])), write_run(tmp_path / "new", Played(A, [1, 1]))
    comparison = rootbench.compare(old, new, old / ".." / "old")
    assert [(arm.name, arm.figures.score) for arm in comparison.arms] == [(f"{new}:{A}", 1), (f"{old}:{A}", 0)]


def test_an_incomplete_run_is_paired_on_what_finished(compared):
    comparison = compared(Played(A, [1, 0, 0, 0]), Played(B, [0.5, None, None, None]), Played(C, [None] * 4))
    (pair,) = comparison.pairs
    assert (pair.a, pair.gap.difference, pair.gap.cases, comparison.frontier) == (B, -0.5, 1, [A])
    said = " ".join(comparison.caveats)
    assert f"{B} has no score for 3 of its 4" in said and "left out" in said and f"{B}: no incident-2" in said


@pytest.mark.parametrize(
    ("change", "said", "cases"),
    [
        ({"revision": "2"}, "differ in suite or suite version", 3),
        ({"scoring_version": 0}, "under scoring version 0", 3),
        ({"programs": ["grep"]}, "had no jq", 3),
        ({"fingerprints": {2: "other"}}, "differs between the runs for incident-2", 2),
    ],
)
def test_runs_that_differ_are_said_to(tmp_path, change, said, cases):
    runs = write_run(tmp_path / "a", Played(A, [1] * 3)), write_run(tmp_path / "b", Played(B, [1] * 3), **change)
    comparison = rootbench.compare(*runs)
    (caveat,) = comparison.caveats
    assert said in caveat and comparison.pairs[0].gap.cases == cases


def test_an_outside_agent_is_marked(compared):
    comparison = compared(Played("mine:agent", [1], facts={"keys_hidden": False}), Played(A, [0]))
    assert [(arm.outside, arm.keys_exposed) for arm in comparison.arms] == [(True, True), (False, False)]
    turns, keys = comparison.caveats
    assert "each tool call is a turn" in turns and "not hidden from mine:agent" in keys


def test_repricing_and_rescoring_write_nothing(tmp_path):
    first, second = write_run(tmp_path / "a", Played(A, [0, 0], None)), write_run(tmp_path / "b", Played(B, [1, 1]))
    before = {path: path.read_bytes() for path in first.rglob("*.json*")}
    suite = write_suite(tmp_path / "suite", 2, cause=WRONG)
    arms = rootbench.compare(first, second, price=f"{A}=2,0,10", suite=suite).arms
    assert [(arm.name, arm.figures.score, arm.figures.cost_usd) for arm in arms] == [(A, 1, 3), (B, 0, 1)]
    assert before == {path: path.read_bytes() for path in first.rglob("*.json*")}


@pytest.mark.parametrize(
    ("view", "said"),
    [
        ({"scenario": "nothing-*"}, "no scenario of these runs fits"),
        ({"scenario": "incident-1", "split": "test"}, "split 'test'"),
        ({"price": "other=1,1,1"}, "none of the models"),
        ({"price": "1,2"}, "INPUT,CACHED,OUTPUT"),
        ({"split": "test"}, "no episode has finished"),
    ],
)
def test_bad_choices_name_their_cause(compared, view, said):
    with pytest.raises(rootbench.RootbenchError, match=said):
        compared(Played(A, [1, None]), **view)
