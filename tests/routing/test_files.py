"""Golden sets and tool files, as people save them."""

import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rootbench.errors import RootbenchError
from rootbench.routing.golden import GoldenSet
from rootbench.routing.toolset import as_tool, gather, read_tools, wire_name

TOOLS = [as_tool(name, "", None) for name in ("get_logs", "list_pods")]
ASK = {"id": "1", "category": "look", "prompt": "Pods, logs?", "expected_tools": ["get_logs", "list_pods"]}


def read(folder, name, text):
    (folder / name).write_bytes(text.encode())
    asks = GoldenSet(folder / name, TOOLS)
    return [(id, asks.summary(id).family, asks.scenario(id).page, asks.marking(id).key.tools) for id in asks.ids()]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", json.dumps([ASK], indent=2)),
        ("a.csv", "id;category;prompt;expected_tools\n1;look;Pods, logs?;get_logs, list_pods"),
        ("a.JSON", json.dumps({"asks": [ASK | {"id": 1, "notes": "ours"}]})),
        ("a.jsonl", "\ufeff\r\n" + json.dumps(ASK) + "\r\n\r\n"),
        ("a.yaml", "- ID: 1\r\n  Category: look\r\n  prompt: Pods, logs?\r\n  expected-tools: Get_Logs, list_pods\r\n"),
        (
            "a.csv",
            '\ufeffID, Category,Prompt,Expected Tools,\r\n,,,,\r\n1,look,"Pods, logs?",get_logs; list_pods,\r\n\r\n',
        ),
        (
            "a.tsv",
            'id\tcategory\tprompt\texpected_tools\n1\tlook\tPods, logs?\t["get_logs", "list_pods", "get_logs"]\n',
        ),
    ],
)
def test_each_way_of_saving_gives_the_same_asks(tmp_path, name, text):
    assert read(tmp_path, name, text) == [("1", "look", "Pods, logs?", ("get_logs", "list_pods"))]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", "[]", "holds 0 asks"),
        ("a.json", "[1]", "entry 1 is not an object"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", json.dumps([ASK, ASK]), "entry 2: the id '1' is given twice"),
        ("a.json", json.dumps([ASK | {"expected_tools": []}]), "entry 1: expected_tools"),
        ("a.json", json.dumps([ASK | {"expected_tools": ["get_log"]}]), "no tool is called 'get_log'; .* get_logs"),
        ("a.csv", "Our asks\nid,prompt,expected_tools", "the first line must be the header"),
        ("a.csv", "id,prompt,expected_tools\n1,Pods, logs?,get_logs", "line 2 has a cell under no heading"),
        ("a.csv", 'id,prompt,expected_tools\n1,"open,get_logs', "not valid CSV"),
        ("a.txt", "", "name the file .json"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_set_is_refused_by_place(tmp_path, name, text, message):
    with pytest.raises(RootbenchError, match=f"{name}.*{message}"):
        read(tmp_path, name, text)


@given(
    st.sampled_from(["a.csv", "a.jsonl", "a.yaml"]),
    st.lists(st.sampled_from([*',"\n\r\0[]{}:-', "id", "prompt", "expected_tools", "get_logs", " "])),
)
def test_no_text_gives_a_traceback(tmp_path_factory, name, pieces):
    with contextlib.suppress(RootbenchError):
        assert read(tmp_path_factory.getbasetemp(), name, "".join(pieces))


def test_tools_are_read_as_each_provider_writes_them(tmp_path):
    schema = {"type": "object", "properties": {"pod": {"type": "string"}}}
    listed = [
        {"name": "a", "description": "d", "inputSchema": schema},
        {"name": "b", "description": "d", "input_schema": schema},
        {"type": "function", "function": {"name": "c", "description": "d", "parameters": schema}},
    ]
    (tmp_path / "t.json").write_text(json.dumps({"tools": listed}))
    assert read_tools(tmp_path / "t.json") == ("t", [as_tool(name, "d", schema) for name in "abc"])


def test_a_name_that_two_servers_have_must_be_told_apart(tmp_path):
    tools = gather([("eu", TOOLS), ("us", TOOLS[:1])])
    assert [tool.name for tool in tools] == ["eu__get_logs", "list_pods", "us__get_logs"]
    (tmp_path / "a.json").write_text(json.dumps([ASK]))
    with pytest.raises(RootbenchError, match="write one of eu__get_logs, us__get_logs"):
        GoldenSet(tmp_path / "a.json", tools)


@given(st.text(min_size=1, max_size=200))
def test_any_name_becomes_one_that_providers_take(name):
    plain = wire_name(name)
    assert len(plain) <= 64 and plain.replace("_", "a").replace("-", "a").isalnum() and plain.isascii()
    assert wire_name(plain) == plain
