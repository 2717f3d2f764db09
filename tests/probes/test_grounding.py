"""What counts as invented, and as cited but never seen."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rootbench.scoring.answer import Answer
from rootbench.scoring.grounding import invented_specifics, unseen_citations

SHOWN = """2026-03-09T12:05:41.120Z cart-7d9f6c5b8-x2lqp dial 10.0.3.17:6379 refused
image registry/cart:2.4.1 configmap cart-flags trace_id=4bf92f3577b34da6a3ce929d0e0e4736 at 14:05:00Z"""


def answer(reasoning="", evidence=""):
    return Answer(root_causes=[{"name": "shop/ConfigMap/cart-flags", "reasoning": reasoning, "evidence": evidence}])


@pytest.mark.parametrize(
    "claim",
    [
        "at 12:05, or 12:05:41 to be exact, which is 12:05 pm",
        "at 2:05 PM",
        "from 12:05-14:05",
        "on March 9, 2026, or 9 March, or Mar 9th, or 2026/03/09",
        "2026-03-09T12:05:41+00:00 and 2026-03-09T12:05:41-05:00",
        "Pod CART-7d9f6c5b8-x2lqp could not reach 10.0.3.17 on port 6379",
        "cart:2.4.1, configmap/cart-flags and ConfigMap `cart-flags`, not a service/pod mix-up",
        "trace 4bf92f3577b34da6a3ce929d0e0e4736; 95% of 1200 requests may fail 3 times",
    ],
)
def test_what_was_shown_may_be_written_in_any_way(claim):
    assert invented_specifics(answer(claim), [SHOWN]) == []


@pytest.mark.parametrize(
    "specific",
    [
        *("2:05", "12:05:42", "12:06", "2:05 AM", "2026-03-10", "March 9, 2025", "10 March"),
        *("10.0.3.1", "10.0.3.170", "cart:2.4.10", "cart:latest", "cart-7d9f6c5b8-x2lqq", "4bf92f3577b34da7"),
    ],
)
def test_what_was_not_shown_is_listed(specific):
    assert invented_specifics(answer(f"It was {specific} then."), [SHOWN]) == [specific]


def test_names_and_ports_are_listed():
    claim = "See deployment/cart-canary, Secret `cart-db` and shop/Service/redis, on port 637."
    assert sorted(invented_specifics(answer(claim), [SHOWN])) == ["637", "cart-canary", "cart-db", "redis"]


@given(st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1)))
def test_one_moment_in_two_spellings_vouches_both_ways(moment):
    machine, person = f"{moment:%Y-%m-%dT%H:%M}:00Z", f"{moment:%B %-d, %Y at %-I:%M %p}"
    assert invented_specifics(answer(machine), [f"cart-flags {person}"]) == []
    assert invented_specifics(answer(person), [f"cart-flags {machine}"]) == []


def test_citations_must_have_been_seen():
    def unseen(reasoning="", evidence=""):
        return unseen_citations(answer(reasoning, evidence), [SHOWN, "second output"], ["grep x /var/log/cart/a.log"])

    assert unseen("In /var/log/cart/a.log", "dial 10.0.3.17:6379 ... refused") == []
    assert unseen(evidence="second output\ndial 10.0.3.17:6379 refused") == []
    assert unseen(evidence="The log says `dial 10.0.3.17:6379 refused` twice") == []
    assert unseen("In /snapshot/audit.jsonl", "dial 10.0.3.17:6379 timed out") == [
        "/snapshot/audit.jsonl",
        "dial 10.0.3.17:6379 timed out",
    ]
