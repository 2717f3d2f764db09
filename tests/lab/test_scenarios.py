"""Scenario files: what is refused, and the rules that the bundled ones keep."""

import json
import re

import pytest
import yaml

from lab import manifest
from lab.plan import ROUTINE, Step, outcome, read_plan, starting_state
from lab.steps import Change, Create
from rootbench.documents import read_yaml
from rootbench.entity import Entity
from rootbench.errors import RootbenchError
from rootbench.suites.scenario_file import read_scenario
from tests.support.parts import REPOSITORY

BUNDLED = sorted((REPOSITORY / "scenarios").glob("*.yaml"))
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
        ({"key": [FLAGS]}, "key.0: Input should be a valid list"),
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
        ({"decoys": [{"create": {"kind": "Pod"}}]}, "needs apiVersion, kind and metadata.name"),
        ({"trigger": [FAULT]}, "both a fault and the trigger"),
        ({"routine": 3}, "3 harmless changes; a scenario needs 15"),
        ({"routine": 99}, "routine changes are free to draw"),
    ],
)
def test_bad_steps_are_refused_before_a_lab_starts(tmp_path, steps, message):
    with pytest.raises(RootbenchError, match=f"incident.yaml: .*{message}"):
        read_plan(recordable(tmp_path, **steps))


def test_a_trigger_moves_the_fault_before_the_window(tmp_path):
    plan = read_plan(recordable(tmp_path, trigger=[{"restart": "shop/Deployment/ads"}]))
    assert [step.role for step in plan.before] == ["fault"]
    assert {step.role for step in plan.during} == {"routine", "trigger"}


def test_every_routine_change_fits_the_shop_and_has_an_object_to_itself():
    changes = read_yaml(ROUTINE, list[Change])
    start = starting_state(manifest.objects(manifest.APPLICATIONS, postgres_user=0))
    end = outcome(start, [(Step("routine", change), "now") for change in changes])
    assert sum(start.get(entity) != item for entity, item in end.items()) == len(changes)


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_a_bundled_scenario_is_complete_and_gives_nothing_away(path):
    plan = read_plan(path)
    scenario = plan.scenario
    assert scenario.split and scenario.difficulty and scenario.family and scenario.mechanism
    assert len(scenario.investigation.ruled_out) >= len(scenario.key)
    assert set(scenario.decoys) <= {step.change.target for step in plan.with_roles("decoy", "trigger")}
    assert {plan.during[0].role, plan.during[-1].role} <= {"routine", "decoy"}
    assert [step.change for step in read_plan(path).steps] == [step.change for step in plan.steps]
    sent = [c.create if isinstance(c := step.change, Create) else c.model_dump() for step in plan.steps]
    assert not re.search(r"\b(fault|inject|decoy|broken|bad|wrong|block)", json.dumps(sent), re.IGNORECASE)


def test_no_mechanism_is_in_both_splits():
    scenarios = [read_scenario(path) for path in BUNDLED]
    dev, test = ({s.mechanism for s in scenarios if s.split == split} for split in ("dev", "test"))
    assert dev and test and dev.isdisjoint(test)
