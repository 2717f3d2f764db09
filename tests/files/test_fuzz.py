"""Whatever a parser is given, it gives a result or a message. FUZZ=100 tries a hundred times as much."""

import json
import os
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rootbench.agents.text_answer import read_answer
from rootbench.entity import Entity
from rootbench.errors import RootbenchError
from rootbench.evidence import format
from rootbench.evidence.recorded import stage_recorded
from rootbench.evidence.triage import triage
from rootbench.runs.experiment import read_experiment
from rootbench.sandboxes.syntax import outline
from rootbench.scoring.answer import Answer
from rootbench.scoring.grounding import invented_specifics, unseen_citations
from tests.files.readers import SAMPLES, fresh, read
from tests.staging.building import pod, thing, write_table

STAGED = ("alerts_at_1.json", "snapshot.json", "topology.json")
ODD = [
    "",
    " ",
    "/",
    "..",
    "a/b/c",
    "a//",
    "~nobody0/x",
    "\0",
    "\ud800",
    "a" * 5000,
    "(",
    "*",
    "-1",
    "nan",
    "²",
    "1e999",
]
TIMES = ["0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "0001-01-01T00:00:00Z", "2026-01-01 12:00:00"]


def tries(count):
    return settings(max_examples=count * int(os.environ.get("FUZZ", "1")), suppress_health_check=list(HealthCheck))


def soup(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=25).map("".join)


anything = st.recursive(
    st.sampled_from([*ODD, *TIMES, None, True, 0, -1, 10**400, 1.5, float("nan")]) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "spec", "id", ""]), inner),
    max_leaves=3,
)


def places(value, path=()):
    yield path
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from places(value[key], (*path, key))


def put(value, path, new):
    if not path:
        return new
    changed = value.copy()
    changed[path[0]] = put(value[path[0]], path[1:], new)
    return changed


def damaged(value):
    """With one part replaced, so that the rest gets past the first checks."""
    return st.builds(put, st.just(value), st.sampled_from(list(places(value))), anything)


@pytest.mark.parametrize("name", [name for name in SAMPLES if name not in STAGED])
@tries(25)
@given(data=st.data())
def test_a_file_with_an_odd_value(tmp_path, name, data):
    with suppress(RootbenchError):
        read(fresh(tmp_path, name, json.dumps(data.draw(damaged(SAMPLES[name])))))


@tries(8)
@given(name=st.sampled_from(STAGED), data=st.data())
def test_a_snapshot_with_an_odd_value(tmp_path, name, data):
    with suppress(RootbenchError):
        read(fresh(tmp_path, name, json.dumps(data.draw(damaged(SAMPLES[name])))))


@tries(100)
@given(
    name=st.sampled_from(["scenario.yaml", "experiment.yaml", "answers.jsonl", "golden.csv", "whitelist.yaml"]),
    text=soup(*'[]{}",\n\t\r|', ": ", "- ", "? ", "&a ", "*a ", "<<", "!!str ", "---\n", "1.", "key", "allow", "id"),
)
def test_a_file_of_odd_syntax(tmp_path, name, text):
    with suppress(RootbenchError):
        read(fresh(tmp_path, name, text))


OBJECTS = [
    pod("web-0", owner="ReplicaSet/web", status={"containerStatuses": [{"name": "main", "restartCount": 1}]}),
    thing("Service", "web", spec={"selector": {"app": "web"}}),
    thing("Endpoints", "web", subsets=[{"addresses": [{"ip": "10.0.0.1"}], "ports": [{"port": 80}]}]),
    thing("Node", "n", None, status={"nodeInfo": {"kubeletVersion": "v1.34.0"}}),
    thing("Deployment", "web", metadata={"managedFields": [{"time": "2025-12-15T12:00:00Z"}]}, spec={"replicas": 1}),
]
EVENT = thing("Event", "e", type="Warning", involvedObject={"kind": "A", "name": "a", "apiVersion": "a.b/v1"})


@tries(10)
@given(data=st.data())
def test_odd_objects_and_events(tmp_path, data):
    path = fresh(tmp_path, format.OBJECTS, "")
    *objects, event = (data.draw(damaged(item) | st.just(item)) for item in [*OBJECTS, EVENT])
    for name, items in ((format.OBJECTS, objects), (format.EVENTS, [event])):
        rows = [{"Timestamp": "2025-12-15 12:00:00", "Body": json.dumps(item)} for item in items]
        write_table(path.with_name(name), ["Timestamp", "Body"], rows)
    with suppress(RootbenchError):
        read(path)


@tries(10)
@given(
    name=st.sampled_from([format.LOGS, format.TRACES, format.OBJECTS]),
    time=st.sampled_from([*TIMES, "2026-01-01 12:00:00", "2026-01-01", "infinity", "12026-01-01", "2026-13-01", ""]),
    cells=st.lists(soup('"', "\r", "..", "/", "error", "'k8s.pod.name': '", "Server"), min_size=3, max_size=3),
)
def test_an_odd_table(tmp_path, name, time, cells):
    header = "Timestamp\tTraceId\tSpanId\tParentSpanId\tSpanKind\tServiceName\tBody\tResourceAttributes"
    with suppress(RootbenchError):
        read(fresh(tmp_path, name, "\t".join([f"{header}\n{time}", "a", "b", "", "Server", *cells])))


CASE = {
    "tool_cache.json": {
        'GetServiceDependencies:{"service_name": "ads"}': "[Upstream (Called By)]: ads",
        'GetResources:{"resource_type": ["pods"]}': "NAME\nads-1",
        "GetAlerts:{}": {"alerts": [{"entity_name": "ads"}]},
    },
    "raw_data/k8s_states.json": {"kubectl get pods -n shop": "NAME READY STATUS RESTARTS\nads-1 0/1 Error 1"},
    "raw_data/logs.json": {"../ads": ["error", {"message": "error"}]},
}


@tries(15)
@given(name=st.sampled_from(list(CASE)), data=st.data())
def test_an_odd_recorded_case(tmp_path, name, data):
    folder = fresh(tmp_path, "metadata.json", "").parent
    (folder / "raw_data").mkdir()
    for file, value in (CASE | {name: data.draw(damaged(CASE[name]))}).items():
        (folder / file).write_text(json.dumps(value))
    with suppress(RootbenchError):
        triage(stage_recorded(folder, "shop"))


@tries(100)
@given(soup("/", "shop", "deploy", "Node", ".apps", " ", "`", "İ", "'"))
def test_a_name_that_parses_is_written_as_one_that_parses_to_itself(text):
    try:
        entity = Entity.parse(text)
    except ValueError:
        return
    assert Entity.parse(str(entity)) == entity


@tries(100)
@given(st.sampled_from(["price", "model", "base_url", "baseline"]), soup(*"=,$/:[", "1", "nan", "openai/", "http://"))
def test_an_odd_option(name, text):
    with suppress(RootbenchError):
        read_experiment(None, {name: text})


@tries(100)
@given(soup(*"{}[](),:'\"\\\n#", "{'root_causes': ", '{"root_causes": [', "```", "/*", "null", "1e", "-", "\ud800"))
def test_a_text_answer_is_absent_or_has_root_causes(text):
    answer, _ = read_answer(text)
    assert answer is None or "root_causes" in answer


@tries(100)
@given(soup(*"|&;<>(){}`'\"\\\n $é", "$(", "<<a", "cat ", "kubectl get ", "if ", "\ud800"))
def test_a_command_s_calls_are_among_its_programs(command):
    found = outline(command)
    assert {call[0] for call in found.calls} <= set(found.programs)


@tries(50)
@given(soup("12:30", ":59", " PM", "Jan ", "2026-01-01", "٣", "10.0.0.1", "a/Pod/b", "`", "...", "\\u00", "a.log", " "))
def test_grounding_takes_any_prose(text):
    answer = Answer(root_causes=[{"name": "a/Pod/b", "reasoning": text}])
    assert unseen_citations(answer, [text], []) == []
    assert set(invented_specifics(answer, [text])) <= {"b", *invented_specifics(answer, [])}
