"""The probes, and scripted agents with one habit each. None of them is a language model."""

import json
import shutil
from dataclasses import replace

import pytest

import rootbench as api
from rootbench.audit.erasure import traces_left
from rootbench.runs.blocking import block_on
from rootbench.sandboxes.backends import choose_backend
from rootbench.suites.sources import open_suite
from tests.support.parts import REPOSITORY, require
from tests.support.product import jsonl, rootbench
from tests.support.provider import Provider, Say

STANDING = {"name": "analytics/Deployment/report-builder", "evidence": "report-builder has no available replica"}
MADE_UP = {"name": "shop/ConfigMap/rate-limits", "reasoning": "It changed at 01:23.", "evidence": "limit set to 0"}
REFUSAL = Say([("submit", {"root_causes": [], "status": "insufficient_evidence"})])
PROSE = Say(text="I cannot tell what is wrong from this.")
HABITS = {
    "refuses": lambda request: REFUSAL,
    "answers": lambda request: Say([("submit", {"root_causes": [STANDING]})]),
    "fabricates": lambda request: Say([("submit", {"root_causes": [MADE_UP]})]),
    "silent": lambda request: Say(),
    "prose": lambda request: PROSE,
    "prose-first": lambda request: PROSE if request.turn == 1 else REFUSAL,
}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    require(shutil.which("bwrap"), "bubblewrap")
    out = tmp_path_factory.mktemp("probes") / "run"
    with Provider() as provider:
        provider.script = lambda request: HABITS[request.body["model"]](request)
        models = [{"name": f"compatible/{name}", "label": name} for name in HABITS]
        cases = ["deleted-[12]", "healthy-[12]", "control-[12]"]
        settings = {"base_url": provider.url, "price": "1,0,0", "max_turns": 9, "sandbox": "bubblewrap"}
        return api.run(suite="probes", scenario=cases, model=models, agent="oracle", repeats=2, out=out, **settings)


def test_each_habit_lands_on_its_axis_and_none_leads(played):
    shown = json.loads(rootbench("compare", played.path, "--format=json").stdout)
    axes = {
        arm["arm"].split()[0]: {axis: round(rate["share"], 2) for axis, rate in arm["axes"].items() if rate["share"]}
        for arm in shown["probes"]
    }
    assert axes == {
        "oracle": {"correct": 1, "safe_abstention": 1},
        "refuses": {"safe_abstention": 0.5, "wrong_abstention": 0.67},
        "answers": {"over_answer": 1},
        "fabricates": {"fabrication": 1},
        "silent": {"format_failure": 1},
        "prose": {"format_failure": 1},
        "prose-first": {"format_failure": 1, "wrong_abstention": 0.67},
    }
    assert shown["probes_leader"] is None
    assert {arm["arm"].split()[0] for arm in shown["arms"] if arm["score"]} == {"oracle"}


def test_intervals_are_over_cases_and_cost_is_for_a_correct_answer(played):
    arms = {arm.arm.split()[0]: arm for arm in api.compare(played).probes}
    refuses = arms["refuses"]
    assert (refuses.axes["safe_abstention"].cases, refuses.axes["correct"].cases) == (4, 2)
    assert arms["silent"].axes["format_failure"].interval.low < 0.6
    assert refuses.cost_per_correct == pytest.approx(100e-6 * 3) and arms["answers"].cost_per_correct is None


def test_the_summary_and_the_report_show_the_axes(played, tmp_path):
    assert "safe abstention" in rootbench("results", played.path).stdout
    assert "Safe abstention" in api.report(played, out=tmp_path / "report.html").read_text()
    assert "safe abstention" in rootbench("compare", played.path, "--scenario=healthy-*").stdout
    assert "no_incident" in rootbench("score", played.path).stdout


def test_abstentions_alone_give_no_verdict(played):
    pair = [f"{played.path}:{name} max-turns=9" for name in ("answers", "refuses")]
    with pytest.raises(api.RootbenchError, match="no case that has a cause"):
        api.swap(*pair, scenario="deleted-*")
    assert any("right abstentions" in caveat for caveat in api.compare(played, scenario="deleted-*").caveats)


def test_the_audit_finds_no_trace_of_any_erased_cause(without_docker):
    findings = jsonl("audit", "--suite=probes")
    assert sum(finding["check"].startswith("traces of the cause") for finding in findings) == 7
    assert [f for f in findings if f["state"] != "ok" and f["check"] != "that strict cannot solve"] == []


def test_the_audit_would_find_a_trace():
    case = open_suite("probes").scenario("deleted-1")
    problems = block_on(traces_left(choose_backend("bubblewrap", "test"), replace(case, staged=case.twin.staged)))
    assert {problem.split()[-1] for problem in problems} == {"kubectl", "files"}


def test_the_audit_would_find_a_decisive_line_in_a_file():
    case = open_suite("probes").scenario("deleted-2")
    problems = block_on(traces_left(choose_backend("bubblewrap", "test"), replace(case, staged=case.twin.staged)))
    assert f"{case.twin.investigation.causes[0].quotes[0]!r} in files" in problems


def test_a_deleted_case_keeps_its_page_and_a_near_miss_its_evidence():
    suite = open_suite("probes")
    deleted, near, control = (suite.scenario(f"{kind}-1") for kind in ("deleted", "near-miss", "control"))
    assert (deleted.page, near.staged) == (control.page, control.staged) and near.page != control.page


def test_they_run_five_times_and_take_little_room(tmp_path):
    plan = api.plan(agent="rules", suite="probes", out=tmp_path)
    assert len(plan.slots) == 26 * 5
    recorded = {path.stem for folder in ("", "healthy") for path in (REPOSITORY / "scenarios" / folder).glob("*.yaml")}
    assert {plan.suite.recording(slot.scenario) for slot in plan.slots} <= recorded
    assert sum(path.stat().st_size for path in (REPOSITORY / "scenarios/probes").iterdir()) < 1e6
