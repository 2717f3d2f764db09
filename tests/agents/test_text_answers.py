import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rootbench.agents.text_answer import read_answer
from tests.support.product import CAUSE
from tests.support.provider import Say, in_turn, shell, submit

GOOD = json.dumps({"root_causes": [{"name": CAUSE, "reasoning": "It has {braces}."}]})


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        (GOOD, True),
        (GOOD.replace("braces", "\\ud800"), True),
        (f'Not {{this}}, nor {{"root_causes": ["a/b/c"]}}, but:\n```json\n{GOOD}\n```\nDone.', True),
        (GOOD.replace("]", ",]"), False),
        (f"A draft: {GOOD.replace(CAUSE, 'shop/Pod/other')} But no: {GOOD.replace(']', ',]')}", False),
        (f"{GOOD} I listed one of the {{two}} root_causes.", True),
        (GOOD.replace('"', "'"), False),
        (f"```\n{GOOD[:-2]}\n```\nThat is all.", False),
    ],
)
def test_the_answer_is_json_in_the_final_reply(play, provider, model, text, valid):
    (row,) = play(in_turn(shell("true"), Say(text=text)), model=model, answer="text").rows

    assert (row.score, row.turns, row.format_valid, row.submitted) == (1, 2, valid, [CAUSE])
    assert len(provider.requests[0].body["tools"]) == 1 and "submit" not in json.dumps(provider.requests[0].body)


@pytest.mark.parametrize(
    "bad",
    [
        Say(text="There is not enough evidence to say."),
        Say(text='{"root_causes": ['),
        Say(text='{"status": "no_incident"}'),
        Say(text=GOOD[:-2], stop="truncated"),
        Say(),
    ],
)
def test_a_reply_beyond_repair_is_a_format_failure_and_no_abstention(play, bad, tmp_path):
    (row,) = play(in_turn(bad), answer="text", max_turns=3).rows
    assert (row.score, row.status, row.format_valid, row.losses) == (0, None, False, ["no_answer"])

    (row,) = play(in_turn(bad, Say(text=GOOD)), answer="text", out=tmp_path / "second").rows
    assert (row.score, row.turns, row.format_valid) == (1, 2, False)


def test_the_tool_is_no_way_round_the_channel_and_the_gate_still_holds(play, provider):
    (row,) = play(in_turn(submit(CAUSE), Say(text=GOOD)), answer="text", evidence="cited", max_turns=3).rows
    assert "there is no tool 'submit'" in provider.requests[1].last and "`evidence`" in provider.requests[2].last
    assert (row.score, row.rejected_submissions, row.format_valid) == (0, 2, True)


@given(st.lists(st.sampled_from([*'{}[]",: \n\\', "root_causes", "name", "```", "status", "1"])).map("".join))
def test_any_text_gives_an_object_or_nothing(text):
    data, _ = read_answer(text)
    assert data is None or "root_causes" in data
