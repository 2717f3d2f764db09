from datetime import UTC, datetime

import pytest

from rootbench.models.model import Bill, Usage
from rootbench.models.prices import ListPrice
from rootbench.models.spec import ModelSpec, Price
from tests.support.product import CAUSE
from tests.support.provider import Raw, in_turn, submit

WHEN = datetime(2027, 1, 4, tzinfo=UTC)


@pytest.mark.parametrize(
    ("name", "bill", "millionths"),
    [
        ("anthropic/claude-opus-4-7", Bill(Usage(10, 100, 1000, 10_000, 1)), 50 + 50 + 6250 + 100_000 + 25),
        ("anthropic/claude-opus-4-7", Bill(Usage(input=1000), inference_geo="us"), 5500),
        ("openai/gpt-5.5", Bill(Usage(input=200_000, output=1000)), 1_000_000 + 30_000),
        ("openai/gpt-5.5", Bill(Usage(input=200_000, cache_read=100_000, output=1000)), 2_100_000 + 45_000),
        ("openai/gpt-5.5", Bill(Usage(input=1000), service_tier="flex"), 2500),
        ("openai/gpt-5.6-sol", Bill(Usage(cache_write=1000)), 6250),
    ],
)
def test_list_prices(name, bill, millionths):
    assert ListPrice(ModelSpec(name=name)).of(bill, WHEN) == pytest.approx(millionths / 1e6)


def test_an_open_model_is_priced_by_who_serves_it():
    def price(name, url):
        return ListPrice(ModelSpec(name=f"compatible/{name}", base_url=url)).of(Bill(Usage(input=10**6)), WHEN)

    assert price("glm-5.1", "https://api.z.ai/api/paas/v4") == pytest.approx(1.4)
    assert price("glm-5.1", "http://localhost:8000/v1") is None
    assert price("gemma-4-31b-it", "https://generativelanguage.googleapis.com/v1beta/openai") is None


def test_a_given_price_may_have_a_rate_for_cache_writes():
    usage = Usage(1, 10, 100, 1000, 10_000)
    assert Price.model_validate("1, 2, 3").of(usage) == pytest.approx((1 + 20 + 1100 + 30_000) / 1e6)
    assert Price.model_validate("1,2,3,4").of(usage) == pytest.approx((1 + 20 + 4400 + 30_000) / 1e6)


@pytest.mark.parametrize(
    ("usage", "tokens", "cost"),
    [
        ({"prompt_tokens": 9, "completion_tokens": 1, "cost": 0.25}, (9, 0, 1), 0.25),
        ({"prompt_tokens": 9, "completion_tokens": 1, "prompt_cache_hit_tokens": 4}, (5, 4, 1), None),
        ({"prompt_tokens": 9, "completion_tokens": 1, "total_tokens": 60}, (9, 0, 51), None),
    ],
)
def test_the_dialects_of_usage(play, usage, tokens, cost):
    call = {"function": {"name": "submit", "arguments": {"root_causes": [CAUSE]}}}
    (row,) = play(in_turn(Raw(200, {"choices": [{"message": {"tool_calls": [call]}}], "usage": usage}))).rows
    assert ((row.input_tokens, row.cache_read_tokens, row.output_tokens), row.cost_usd) == (tokens, cost)


def test_a_reply_without_usage_has_an_unknown_cost_and_stops_a_budget(play):
    run = play(in_turn(submit(CAUSE, tokens=None)), price="1,1,1", budget=100, repeats=3, concurrency=1)
    assert [row.cost_usd for row in run.rows] == [None] and "budget cannot be held" in run.stopped
