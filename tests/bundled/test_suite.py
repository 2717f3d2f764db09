"""The bundled suite, as it ships."""

import json
import re
import shutil

import yaml

import rootbench as api
from tests.staging.building import log_row, thing, write_logs, write_objects
from tests.support.parts import REPOSITORY
from tests.support.product import CAUSE, rootbench


def test_the_archives_are_small():
    assert sum(path.stat().st_size for path in (REPOSITORY / "snapshots").iterdir()) <= 60e6


def test_the_oracle_scores_1_even_under_exclusion(backend_name, tmp_path):
    """The audit plays all of them, in one back end."""
    settings = {"scenario": "shop-0?[18]", "repeats": 1, "sandbox": backend_name, "out": tmp_path}
    run = api.run(agent="oracle", evidence="exclusion", **settings)
    outcomes = [(row.score, row.decisive_share, row.denied_commands, row.axes) for row in run.rows]
    assert outcomes == [(1, 1, 0, ["correct"])] * 12
    assert run.manifest.revision == str(yaml.safe_load((REPOSITORY / "scenarios/_suite.yaml").read_text())["version"])


def test_a_nodes_pods_are_as_old_as_they_were_when_it_was_recorded():
    commands = ["kubectl describe node worker-1 | grep ' postgres-'", "kubectl get pods -l app=postgres --no-headers"]
    described, listed = api.shell("shop-001", commands, sandbox="bubblewrap")
    assert abs(seconds(described.text.split()[-1]) - seconds(listed.text.split()[-1])) <= 2


def test_the_control_plane_is_not_said_to_be_down():
    (seen,) = api.shell("healthy-1", "kubectl get componentstatuses", "probes", sandbox="bubblewrap")
    assert "Unhealthy" not in seen.text and "were not recorded" in seen.text


def test_top_gives_the_age_that_a_pod_without_metrics_had():
    (seen,) = api.shell("shop-005", "kubectl top pod -l app=recommendations", sandbox="bubblewrap")
    assert not re.search(r"age: \d+h", seen.text)


def seconds(age):
    return sum(
        int(count) * {"s": 1, "m": 60, "h": 3600, "d": 86400}[unit] for count, unit in re.findall(r"(\d+)(\w)", age)
    )


def test_the_classic_trap(tmp_path):
    run = api.run(agent=["alerting", f"constant:{CAUSE}"], scenario="shop-001", repeats=1, out=tmp_path)
    alerting, constant = run.rows
    assert {"shop/Deployment/ads", "shop/Deployment/frontend"} <= set(alerting.submitted)
    assert (alerting.score, alerting.losses, constant.score) == (0, ["named_victim"], 1)


def test_the_audit_finds_what_is_wrong_with_a_suite(tmp_path):
    for folder in ("scenarios", "snapshots"):
        (tmp_path / folder).mkdir()
    for id, key in (("ghost", "shop/ConfigMap/ghost"), ("unproven", CAUSE)):
        shutil.copy(REPOSITORY / "snapshots/shop-001.tar.xz", tmp_path / f"snapshots/{id}.tar.xz")
        reference = {"commands": ["ls"], "causes": [{"entity": key, "reasoning": "r", "quotes": ["never printed"]}]}
        (tmp_path / f"scenarios/{id}.yaml").write_text(json.dumps({"key": [[key]], "investigation": reference}))
    findings = {finding.check: (finding.state, finding.detail) for finding in api.audit_suite(tmp_path)}

    assert findings["keys that match nothing in their snapshot"] == ("failed", "ghost: shop/ConfigMap/ghost")
    for check in ("scenarios with no proof of their archive", "that the oracle fails under exclusion"):
        assert findings[check] == ("failed", "ghost; unproven")
    assert findings["that strict cannot solve"] == ("note", "ghost; unproven")
    assert findings["the best constant answer"][1].startswith("50.0%")


def test_the_audit_finds_an_answer_given_away(tmp_path):
    policy = thing("NetworkPolicy", "block-web", metadata={"labels": {"injected": "true"}})
    write_objects(tmp_path / "one", {"10:00:00": [policy, thing("ConfigMap", "default-badges")]})
    write_logs(tmp_path / "one", [log_row("10:00:00", "Simulating an outage")])
    (tmp_path / "one/scenario.yaml").write_text("key: [[shop/netpol/block-web], [shop/cm/default-badges]]")

    (line,) = [
        line for line in rootbench("audit", "--suite", tmp_path, status=1).stdout.splitlines() if "failed" in line
    ]
    assert all(word in line for word in ("the name shop/NetworkPolicy/block-web", "injected on", "'Simulating'"))
    assert "badges" not in line
