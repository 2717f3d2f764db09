"""A file that was saved or typed another way gives the clean file's result, or a message that names the cause."""

import json

import pytest
import yaml

import rootbench
from rootbench.errors import RootbenchError
from rootbench.yaml_values import parse_yaml
from tests.files.readers import ALERT, SAMPLES, fresh, read
from tests.support.product import CAUSE, write_suite

LOGS = "Timestamp\tServiceName\tBody\n2026-01-01 12:00:00\tads\thello\n2026-01-01 12:00:01.5\tads\tbye\n"


def written(name, value):
    return yaml.safe_dump(value) if name.endswith(".yaml") else json.dumps(value, indent="\t")


def on_windows(text):
    return "\ufeff" + text.replace("\n", "\r\n\r\n")


def shouted(value):
    """Labels and a request's own fields are data, and keep their case."""
    if isinstance(value, dict):
        return {key.upper(): item if key == "labels" else shouted(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(shouted, value))
    return value.upper() if value in ("dev", "diagnosed", "strict", "cited", "firing", "shop", "incident-1") else value


@pytest.mark.parametrize("name", SAMPLES)
def test_a_bom_crlf_blank_lines_and_capitals_change_nothing(tmp_path, name):
    clean = read(fresh(tmp_path, name, written(name, SAMPLES[name])))
    value = SAMPLES[name] if name == "topology.json" else shouted(SAMPLES[name])
    assert read(fresh(tmp_path, name, on_windows(written(name, value)))) == clean


@pytest.mark.parametrize("name", SAMPLES)
def test_utf_16_is_refused_by_name(tmp_path, name):
    with pytest.raises(RootbenchError, match=f"{name}.*save it as UTF-8"):
        read(fresh(tmp_path, name, written(name, SAMPLES[name]).encode("utf-16")))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("answers.jsonl", '\n{"scenario": "a", "scenario": "b"}', "line 2 gives 'scenario' twice"),
        ("answers.jsonl", '{"scenario": "a", "Scenario": "b"}', "line 1: 'scenario' is given twice"),
        ("metadata.json", '{"result": {"fault_object": "app/a", "fault_object": "app/b"}}', "'fault_object' twice"),
        ("scenario.yaml", "key: [[a/Pod/b]]\nkey: [[a/Pod/c]]", "line 2: 'key' is given twice"),
        ("scenario.yaml", "key: [a/Pod/b, a/Pod/c]", r"\[\[A\], \[B\]\] is two"),
        ("scenario.yaml", "key:\n\t- [a/Pod/b]", "spaces, not tabs"),
        ("scenario.yaml", "split:\xa0dev\nkey: [[a/Pod/b]]", "no-break space"),
        ("scenario.yaml", "key: !!bool x", "take out the tag"),
        ("ground_truth.yaml", "groups:\n- {id: a, kind: Pod, name: a, name: b}", "'name' is given twice"),
        ("ground_truth.yaml", "groups: [{id: a, kind: Pod, filter: '(a', root_cause: yes}]", "regular expression"),
        ("whitelist.yaml", "allow: [jq]\nAllow: [grep]", "'allow' is given twice"),
        ("whitelist.yaml", "extends: open\nread: [/var/log]", "cannot narrow"),
        ("experiment.yaml", "price: ['1,1,1', '2,2,2']", "two are given for all models"),
        ("experiment.yaml", "budget: true", "budget: expected a number"),
        ("experiment.yaml", "max_turns: 1:30", "max_turns"),
        ("experiment.yaml", "model: {name: openai/a, extra: {think: off}}", "off may be a boolean or text"),
        ("alerts_at_1.json", '{"data": {"result": [1]}}', "expected a list of alerts"),
        ("topology.json", '{"edges": [{"from": "ads", "to": "a/Pod/b", "relation": ""}]}', "'ads' is not of the form"),
        ("otel_logs_raw.tsv", LOGS.replace("2026-01-01", "01/02/2026"), "the time 01/02/2026"),
        ("otel_logs_raw.tsv", LOGS.replace("ServiceName", "body"), "the column Body twice"),
    ],
)
def test_what_is_ambiguous_is_refused(tmp_path, name, text, message):
    with pytest.raises(RootbenchError, match=message):
        read(fresh(tmp_path, name, text))


@pytest.mark.parametrize("word", ["no", "ON", "010", "1e3", "1.10", "0x1F", "1:30", "1_000", "2026-01-01", ".inf", "="])
def test_yaml_keeps_an_unquoted_word_as_it_was_typed(tmp_path, word):
    ((summary, page),) = read(fresh(tmp_path, "golden.yaml", f"id: {word}\nprompt: {word}\nexpected_tools: logs"))
    assert (summary.id, page) == (word, word)
    assert read(fresh(tmp_path, "_suite.yaml", f"version: {word}")).version == word


def test_numbers_are_decimal(tmp_path):
    text = "repeats: 010\nbudget: 1e3\nscenario: 7\nout: 2026-01-01\nmodel: {name: openai/a, extra: {t: 0.70, n: 1e-2}}"
    experiment, (arm,) = read(fresh(tmp_path, "experiment.yaml", text))
    assert (experiment.repeats, experiment.budget, experiment.scenarios) == (10, 1000, ["7"])
    assert experiment.out == tmp_path / "case/2026-01-01"
    assert json.loads(arm.model_dump_json())["model"]["extra"] == {"t": 0.7, "n": 0.01}


def test_anchors_and_merges_work():
    assert parse_yaml("a: &a {x: 1, y: ~}\nb: {<<: *a, x: TRUE}")[0]["b"] == {"x": True, "y": None}


def test_answer_files_may_be_joined_with_their_byte_order_marks(tmp_path):
    line = "\ufeff" + json.dumps({"scenario": "incident-1", "root_causes": [CAUSE]}) + "\r\n"
    assert read(fresh(tmp_path, "answers.jsonl", line * 2)) == [("incident-1", 1, "diagnosed")] * 2


def test_a_table_from_a_spreadsheet_in_another_zone(tmp_path):
    saved = LOGS.replace("ServiceName", "service name").replace("Body", " BODY") + "\t\t\n"
    saved = saved.replace(" 12:00:00", "T17:30:00+05:30").replace(" 12:00:01.5\tads", " 07:00:01.5-0500\t ads ")
    assert read(fresh(tmp_path, "otel_logs_raw.tsv", on_windows(saved))) == read(
        fresh(tmp_path, "otel_logs_raw.tsv", LOGS)
    )


def test_alerts_page_under_any_name_that_is_evidence(tmp_path):
    page, *_ = read(fresh(tmp_path, "alerts_monday.json", json.dumps({"alerts": [ALERT]})))
    assert b"Slow (service_name=ads) since 2026-01-01T11:30:00Z" in page


def test_a_misnamed_key_does_not_make_the_suite_smaller(tmp_path):
    suite = write_suite(tmp_path / "suite", 2)
    (suite / "notes").mkdir()
    assert len(rootbench.scenarios(suite)) == 2
    (suite / "incident-2/scenario.yaml").rename(suite / "incident-2/scenario.yml")
    with pytest.raises(RootbenchError, match=r"incident-2/scenario\.yaml: No such file"):
        rootbench.scenarios(suite)
