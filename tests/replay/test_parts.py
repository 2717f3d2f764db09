"""The replay's parsers and its reading of log files, against plain models of them."""

import ast
import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from replay import clock, jsonpath, logs
from replay.messages import ApiError, Request
from replay.selectors import field_selector, label_selector
from replay.store import Store
from tests.support.parts import REPOSITORY

quick = settings(max_examples=150, derandomize=True, deadline=None)


def test_the_source_is_python_3_9():
    for path in (REPOSITORY / "sandbox/replay").rglob("*.py"):
        assert ast.parse(path.read_text(), feature_version=(3, 9)).body


def test_durations():
    expected = {-5: "0s", 119: "119s", 120: "2m", 599: "9m59s", 601: "10m", 10799: "179m", 10860: "3h1m"}
    expected |= {28860: "8h", 172799: "47h", 176400: "2d1h", 694800: "8d", 63158400: "2y1d", 252374400: "8y"}
    assert {seconds: clock.duration(seconds) for seconds in expected} == expected


@pytest.mark.parametrize(
    ("selector", "selected"),
    [
        ("", True),
        ("app=web, n==3", True),
        ("app!=web", False),
        ("other!=web", True),
        ("app in (db, web),!other", True),
        ("other notin (a)", True),
        ("n>2,n<4", True),
        ("app>2", False),
        ("empty=", True),
        ("other=", False),
        ("example.com/team", False),
    ],
)
def test_label_selectors(selector, selected):
    assert label_selector(selector)({"app": "web", "n": "3", "empty": ""}) is selected


@pytest.mark.parametrize("selector", ["a=b,", "a b", "a in b", "=b", "a>b", "a in (b"])
def test_a_malformed_label_selector(selector):
    with pytest.raises(ApiError, match="unable to parse"):
        label_selector(selector)


@quick
@given(st.lists(st.sampled_from([*"a1 ,=!<>()[].?@*'\\", " in ", "metadata.name"])).map("".join))
def test_any_selector_or_path_is_answered_or_refused(text):
    item = {"a": [{"a": "1"}, 1, None], "metadata": {"name": "a"}}
    assert isinstance(jsonpath.find(text, item), list)
    for test in (lambda: label_selector(text)({"a": "1"}), lambda: field_selector(text, "Pod", dict)(item)):
        try:
            assert test() in (True, False)
        except ApiError as error:
            assert error.code == 400


def log_of(folder, lines, **query):
    """`lines` are pairs of a second and a text. The snapshot ends at second 100."""
    (folder / "cluster.json").write_text('{"end": 100}')
    (folder / "logs.json").write_text(json.dumps({"shop/web": [["main", 0, "web.log"]]}))
    with (folder / "web.log").open("w", newline="") as file:
        file.writelines(f"{clock.rfc3339(second)[:-1]}000Z {text}\n" for second, text in lines)
    pod = {"metadata": {"name": "web", "namespace": "shop"}, "spec": {"containers": [{"name": "main"}]}}
    request = Request([], {key: str(value) for key, value in query.items() if value is not None}, "", "", 0)
    return logs.read(Store(str(folder), str(folder)), request, pod).body


@quick
@given(
    lines=st.lists(st.tuples(st.integers(1, 100), st.sampled_from(["", "a", "b\r", "c" * 40_000])), max_size=12),
    tail=st.none() | st.integers(0, 14),
    since=st.none() | st.integers(1, 110),
    limit=st.none() | st.integers(1, 100_000),
)
def test_tail_since_and_limit(tmp_path_factory, lines, tail, since, limit):
    lines.sort()
    body = log_of(tmp_path_factory.getbasetemp(), lines, tailLines=tail, sinceSeconds=since, limitBytes=limit)
    kept = lines if tail is None else lines[max(len(lines) - tail, 0) :]
    expected = "".join(f"{text}\n" for second, text in kept if since is None or second >= 100 - since)
    assert b"".join(body).decode() == expected[:limit]


def test_a_long_log_is_streamed(tmp_path):
    body = log_of(tmp_path, ((1, "x" * 999) for _ in range(20_000)))
    tracemalloc.start()
    size = sum(map(len, body))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert size == 20_000_000
    assert peak < 1_000_000
