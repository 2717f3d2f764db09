import json
import shutil

import pytest

from rootbench import RootbenchError
from rootbench.inventory import Inventory
from rootbench.scoring.precision import score_names
from rootbench.suites.itbench_key import read_key
from tests.support.parts import public_data
from tests.support.product import jsonl, rootbench


def key_of(name):
    if name.startswith("upstream-"):
        return read_key(public_data(f"itbench-upstream-labels/scenario_{name[9:]}.groundtruth_v1.yaml"), name)
    return read_key(public_data(f"itbench-aa/sre/Scenario-{name}/ground_truth.yaml"), f"Scenario-{name}")


def test_all_101_keys_load_and_accept_their_own_names():
    paths = [
        *public_data("itbench-aa").glob("sre/*/ground_truth.yaml"),
        *public_data("itbench-upstream-labels").glob("*.yaml"),
    ]
    assert len(paths) == 101
    for path in paths:
        key = read_key(path, path.parent.name)
        assert score_names([group.name for group in key.root_causes], key, Inventory({})).value == 1, path


def test_every_expected_score_holds():
    answers = public_data("itbench-aa/expected-scores.jsonl")
    expected = [json.loads(line)["expected"] for line in answers.read_text().splitlines()]
    rows = jsonl("score", "--suite", public_data("itbench-aa"), answers)
    assert [row["score"] for row in rows] == pytest.approx(expected)
    assert all(match["why"] for row in rows for match in row["matches"])

    flagged = [n for n, row in enumerate(rows) if any(match["erratum"] for match in row["matches"])]
    published = jsonl("score", "--suite", public_data("itbench-aa"), answers, "--no-errata")
    assert len(flagged) == 2
    assert [row["score"] for row in published] == pytest.approx(
        [0 if n in flagged else s for n, s in enumerate(expected)]
    )


def test_the_constant_answer_scores_what_is_known_of_it():
    keys = [read_key(path, path.parent.name) for path in public_data("itbench-aa").glob("sre/*/ground_truth.yaml")]
    assert sum(score_names(["otel-demo/cm/flagd-config"], key, Inventory({})).value for key in keys) / 40 == 0.325


@pytest.mark.parametrize(
    ("key", "names", "score"),
    [
        ("1", ["otel-demo/Deployment/frontend-proxy"], 1),
        ("1", ["otel-demo/Deployment/frontend"], 0),
        ("3", ["otel-demo/cm/flagd-config", "otel-demo/svc/frontend", "otel-demo/deploy/frontend"], 1 / 2),
        (
            "3",
            ["otel-demo/cm/flagd-config", "otel-demo/deploy/frontend", "otel-demo/deploy/frontend-proxy"],
            1 / 3,
        ),
        ("3", ["otel-demo/ConfigMap/flagd-config-old"], 0),
        ("16", ["otel-demo/ReplicaSet/shipping-75d58f5d84", "otel-demo/Service/shipping"], 1),
        ("16", ["otel-demo/StatefulSet/shipping"], 0),
        ("17", ["chaos-mesh/StressChaos/otel-demo-product-catalog-network-delay"], 0),
        ("17", ["otel-demo/NetworkChaos/otel-demo-product-catalog-network-delay"], 0),
        ("20", ["otel-demo/Service/product-catalog"], 1),
        ("23", ["otel-demo/Pod/checkout-8546fdc74d-d68cn", "otel-demo/Service/checkout"], 1 / 2),
        ("26", ["chaos-mesh/HTTPChaos/otel-demo-email-http-chaos-post-body-tamper-x7k2p"], 1),
        ("31", ["otel-demo/netpol/frontend-block-all-ports"], 1),
        ("33", [" `OTEL-DEMO/deployments.apps/Ad` "], 1),
        ("33", ["otel-demo/Pod/ad-server-554b849958-zs8ds"], 0),
        ("33", ["otel-demo/Deployment/ad", "the ad service"], 1 / 2),
        ("37", ["otel-demo/ns/otel-demo"], 1),
        ("37", ["Namespace/otel-demo"], 1),
        ("38", ["otel-demo/hpa/ad", "otel-demo/hpa/cart"], 1),
        ("102", ["cluster/Namespace/otel-demo", "otel-demo/ResourceQuota/otel-demo-memory"], 1),
        ("upstream-38", ["otel-demo/hpa/ad"], 1),
        ("upstream-43", ["otel-demo/Pod/frontend-proxy-6b4d584985-xh66d"], 0),
        ("upstream-52", ["otel-demo/cm/flagd-config"], 0),
        (
            "upstream-52",
            ["otel-demo/cm/flagd-config", "otel-demo/quota/strict-resource-quota", "a/b/c"],
            2 / 3,
        ),
        ("upstream-53", ["book-info/Pod/reviews-v3-7d99fd7978-x2k4q"], 1),
        ("upstream-53", ["book-info/Deployment/reviews-v2"], 0),
    ],
)
def test_other_answers(key, names, score):
    assert score_names(names, key_of(key), Inventory({})).value == pytest.approx(score)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("groups: [{id: a, kind: Pod, filter: [a]}]", "no root cause"),
        ("groups: [{id: a, kind: Pod, root_cause: true}]", "neither a filter nor a name"),
        ("groups: [{id: a, kind: Pod, filter: ['(a'], root_cause: true}]", "not a regular expression"),
        ("fault: []", "groups: Field required"),
        ("just words", "expected a mapping"),
    ],
)
def test_a_broken_key_is_explained(tmp_path, text, message):
    (tmp_path / "ground_truth.yaml").write_text(text)
    with pytest.raises(RootbenchError, match=f"ground_truth.yaml: .*{message}"):
        read_key(tmp_path / "ground_truth.yaml", "Scenario-1")


def test_answers_in_each_published_form(tmp_path):
    right, wrong = "otel-demo/ConfigMap/flagd-config", "otel-demo/Deployment/ad"
    records = [
        {
            "scenario": "Scenario-3",
            "contributing_factors": [{"name": right, "evidence": ["a"]}, {"name": wrong}],
        },
        {"Scenario": "scenario-3", "entities": [{"id": right, "contributing_factor": True}, {"name": wrong}]},
        {"scenario": 3, "root_causes": [{"namespace": "otel-demo", "kind": "cm", "name": "flagd-config"}]},
        {"scenario": 3, "root_causes": [right], "status": "no_incident"},
    ]
    (tmp_path / "a.jsonl").write_bytes(b"\xef\xbb\xbf" + "\r\n\r\n".join(map(json.dumps, records)).encode())
    (output := tmp_path / "outputs/Scenario-3/1/agent_output.json").parent.mkdir(parents=True)
    output.write_text(json.dumps({"entities": records[1]["entities"]}))

    score = ["score", "--suite", public_data("itbench-aa")]
    assert [row["score"] for row in jsonl(*score, tmp_path / "a.jsonl")] == [0.5, 1, 1, 0]
    assert [row["score"] for row in jsonl(*score, tmp_path / "outputs")] == [1]
    for bad, message in (
        ({"scenario": "Scenario-99", "root_causes": []}, "no scenario"),
        ({"scenario": 3}, "exactly one"),
    ):
        (tmp_path / "b.jsonl").write_text(f"{json.dumps(records[0])}\n\n{json.dumps(bad)}\n")
        errors = rootbench(*score, tmp_path / "b.jsonl", status=1).stderr
        assert "b.jsonl, line 3" in errors and message in errors


def test_layouts_and_a_scenario_that_lost_its_key(tmp_path):
    home = tmp_path / "snapshots/sre/v0.2-1234"
    for name in ("Scenario-9", "Scenario-11"):
        (home / name).mkdir(parents=True)
        shutil.copy(public_data(f"itbench-aa/sre/{name}/ground_truth.yaml"), home / name)
    for folder in (tmp_path, home.parent, home):
        assert [row["id"] for row in jsonl("scenarios", "--suite", folder)] == ["Scenario-9", "Scenario-11"]

    (home / "Scenario-12").mkdir()
    assert "Scenario-12/ground_truth.yaml: No such file" in rootbench("scenarios", "--suite", home, status=1).stderr
