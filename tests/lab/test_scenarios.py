"""Scenario files: what is refused, and the rules that the bundled ones keep."""

import json
import re
from collections import Counter, defaultdict
from typing import get_args

import pytest
import yaml

from lab import manifest
from lab.alerts import STANDING
from lab.catalogue import write_catalogue
from lab.changes import Change
from lab.cli import CATALOGUE, bundled_files
from lab.plan import EARLIER, ROUTINE, read_plan
from lab.shelf import Shelf
from lab.steps import Step, outcome, starting_state
from rootbench.documents import read_yaml
from rootbench.entity import Entity
from rootbench.errors import RootbenchError
from rootbench.suites.scenario_file import Family, read_scenario
from tests.support.parts import REPOSITORY

FLAGS = "shop/ConfigMap/ads-flags"
FINDING = {"entity": FLAGS, "reasoning": "It changed.", "quotes": ["slate_ranking: joint"]}
FAULT = {"flags": "ads", "set": {"slate_ranking": "joint"}}


def written(folder, **fields):
    path = folder / "incident.yaml"
    path.write_text(yaml.safe_dump({"key": [[FLAGS]]} | fields))
    return path


def recordable(folder, **steps):
    steps = {"faults": [FAULT], "routine": 15} | steps
    return written(folder, alerts={"expected": ["HighLatency/ads"]}, steps=steps)


def test_a_key_is_enough_and_its_names_get_one_spelling(tmp_path):
    scenario = read_scenario(written(tmp_path, key=[["shop/cm/ads-flags"], ["node/worker-1"]]))
    assert scenario.key == [[Entity.parse(FLAGS)], [Entity("cluster", "Node", "worker-1")]]
    assert scenario.page is None


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"victms": []}, "victms: unknown key"),
        ({"key": []}, "key: fill in the root causes"),
        ({"key": [FLAGS]}, "key.0: write each cause as a list"),
        ({"key": [["ConfigMap/ads-flags"]]}, "key.0.0: .* has no namespace"),
        ({"key": [[7]]}, "key.0.0: expected a name"),
        ({"key": [[FLAGS], ["shop/cm/ads-flags"]]}, "in both key.0 and key.1"),
        ({"decoys": [FLAGS]}, "in both key.0 and decoys"),
        ({"split": "train"}, "split: Input should be 'dev' or 'test'"),
        ({"alerts": {"expected": ["HighLatency"]}}, "alerts.expected.0"),
        ({"investigation": {"commands": ["ls"] * 9, "causes": [FINDING]}}, "at most 8 items"),
        (
            {"investigation": {"commands": ["ls"], "causes": [FINDING | {"entity": "shop/Pod/x"}]}},
            f"nothing on the root cause {FLAGS}",
        ),
        (
            {"investigation": {"commands": ["ls"], "causes": [FINDING], "ruled_out": [FINDING]}},
            "ruled_out names .*, which is in the key",
        ),
    ],
)
def test_a_bad_file_is_refused_by_name_and_place(tmp_path, fields, message):
    with pytest.raises(RootbenchError, match=f"incident.yaml: .*{message}"):
        read_scenario(written(tmp_path, **fields))


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ({"decoy": []}, "steps.decoy: unknown key"),
        ({"faults": [{"flag": "ads"}]}, "steps.faults.0: a change has one of flags, patch"),
        ({"faults": [FAULT | {"set": {"slate_rankng": "joint"}}]}, "ads has no flag slate_rankng"),
        ({"faults": [FAULT | {"set": {"slate_ranking": "greedy"}}]}, "leaves .*ads-flags as it was"),
        ({"faults": [FAULT, {"delete": "shop/Service/ads"}]}, "shop/Service/ads, which is not in the key"),
        ({"decoys": [{"restart": "shop/Deployment/adz"}]}, "shop/Deployment/adz, which does not exist"),
        ({"decoys": [{"restart": "shop/Service/ads"}]}, "needs a Deployment"),
        ({"decoys": [{"create": "shop/Service/ads"}]}, "creates shop/Service/ads, which exists"),
        ({"decoys": [{"run": "shop/Pod/x", "command": ["true"]}]}, "and not a Pod"),
        ({"trigger": [FAULT]}, "both a fault and the trigger"),
        ({"routine": 3}, "3 harmless changes; a scenario needs 15"),
        ({"routine": 99}, "routine changes are free to draw"),
    ],
)
def test_bad_steps_are_refused_before_a_lab_starts(tmp_path, steps, message):
    with pytest.raises(RootbenchError, match=f"incident.yaml: .*{message}"):
        read_plan(recordable(tmp_path, **steps))


def test_a_trigger_moves_the_fault_among_the_changes_before_the_window(tmp_path):
    plan = read_plan(recordable(tmp_path, trigger=[{"restart": "shop/Deployment/ads"}]))
    assert sorted(step.role for step in plan.before) == ["fault", *["history"] * EARLIER]
    assert {step.role for step in plan.during} == {"routine", "trigger"}


def test_every_routine_change_fits_the_shop():
    start = starting_state(manifest.objects(manifest.PLATFORM + manifest.APPLICATIONS, postgres_user=0))
    for change in read_yaml(ROUTINE, list[Change]):
        assert outcome(start, [(Step("routine", change), "2000-01-01T00:00:00Z")]) != start


@pytest.fixture(scope="module")
def plans():
    return [read_plan(path) for path in bundled_files()]


def test_every_proof_is_of_its_archive_and_its_steps(plans):
    assert Counter(plan.scenario.status for plan in plans) == {"diagnosed": 59, "no_incident": 6}
    assert [plan.id for plan in plans if not Shelf(REPOSITORY).holds(plan)] == []


def test_every_proof_shows_what_it_must(plans):
    for plan in plans:
        key, expected = plan.scenario.key, set(plan.scenario.alerts.expected)
        seen = defaultdict(list)
        for observation in Shelf(REPOSITORY).proof(plan.id).observations:
            seen[observation.stage].append({a for a in observation.firing if not a.startswith("Quota")} - STANDING)
        assert seen["baseline"] == seen["causes undone" if key else "healthy"] == [set()], plan.id
        assert not key or (expected <= seen["incident"][0] and expected <= seen["causes alone"][0]), plan.id
        assert sum(bool(expected & firing) for firing in seen["one cause alone"]) == len(key) * (len(key) > 1), plan.id


def test_the_bundled_scenarios_are_complete_and_give_nothing_away(plans):
    for plan in plans:
        scenario = plan.scenario
        if scenario.key:
            assert scenario.split and scenario.difficulty and scenario.family and scenario.mechanism
            assert len(scenario.investigation.ruled_out) >= len(scenario.key)
        assert set(scenario.decoys) <= {step.change.target for step in plan.with_roles("decoy", "trigger")}
        assert {plan.during[0].role, plan.during[-1].role} <= {"routine", "decoy"}
        sent = json.dumps([step.change.model_dump() for step in plan.steps])
        assert not re.search(r"\b(fault|inject|decoy|broken|bad|wrong|block)", sent, re.IGNORECASE), plan.id
    assert {plan.scenario.family for plan in plans} == {*get_args(Family), None}


def test_the_catalogue_is_up_to_date():
    assert CATALOGUE.read_text() == write_catalogue(bundled_files())


def test_the_manuals_example_can_be_recorded(tmp_path):
    page = (REPOSITORY / "docs/scenarios.md").read_text()
    (tmp_path / "mine.yaml").write_text(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    assert read_plan(tmp_path / "mine.yaml").alone
    for change in re.findall(r"`(\{\w+: .*?\})`", page):
        assert read_plan(recordable(tmp_path, decoys=[yaml.safe_load(change)])).with_roles("decoy")
