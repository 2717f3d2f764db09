"""Settings that multiply into arms, the briefing, baselines, and why an episode lost."""

import json
import os
from datetime import UTC, datetime

import pytest

import rootbench as api
from rootbench.entity import Entity
from rootbench.evidence.triage.briefing import MAX_CHARACTERS, write_briefing
from rootbench.evidence.triage.facts import Change, Triage, Trouble
from tests.support.parts import REPOSITORY, public_data
from tests.support.product import CAUSE, jsonl, rootbench
from tests.support.provider import Say, in_turn, shell, submit


def test_one_command_runs_the_matrix_and_the_requests_differ_as_it_says(provider, arguments, incident, tmp_path):
    provider.script = in_turn(shell("cat snapshot.json"), shell("python3 -V"), submit(CAUSE))
    matrix = {"whitelist": ["strict", "readonly", "open"], "evidence": ["none", "cited", "exclusion"]}
    rootbench(*arguments(suite=incident, max_turns=3, **matrix))

    tasks = {request.task for request in provider.requests}
    signs = ("--tail of at most 200", "any installed program", "quote of its own", "different suspect")
    assert len(tasks) == 9 and [sum(sign in task for task in tasks) for sign in signs] == [3, 3, 6, 3]
    for row in (rows := jsonl("results", tmp_path / "run")):
        assert row["denied_commands"] == (2 if "strict" in row["arm"] else 0 if "open" in row["arm"] else 1)
        assert (row["score"], row["rejected_submissions"]) == ((0, 1) if "evidence" in row["arm"] else (1, 0))
    assert len({row["arm"] for row in rows}) == 9


@pytest.mark.parametrize("example", sorted((REPOSITORY / "examples").glob("*.yaml")), ids=lambda path: path.stem)
def test_the_examples_run_as_they_are(example, provider, incident, tmp_path, monkeypatch):
    for prefix in ("ANTHROPIC", "OPENAI"):
        monkeypatch.setenv(f"{prefix}_BASE_URL", provider.url)
        monkeypatch.setenv(f"{prefix}_API_KEY", "scripted")
    provider.script = in_turn(Say([("submit", {"root_causes": [], "status": "no_incident"})]))
    run = api.run(example, suite=incident, repeats=1, sandbox="bubblewrap", out=tmp_path / "run")

    arms = {"whitelists-and-evidence": 9, "cheap-against-dear": 4, "turn-caps": 3}[example.stem]
    assert (len(run.rows), len(run.arms), run.stopped) == (arms, arms, None)
    if example.stem == "cheap-against-dear":
        assert {(r.body["model"], "# A briefing" in r.task, "thinking" in r.body) for r in provider.requests} == {
            ("claude-haiku-4-5", True, False),
            ("claude-opus-4-7", False, True),
        }


@pytest.mark.parametrize(
    ("name", "text", "status", "message"),
    [
        ("prompt.md", "{% if false %}{{ max_truns }}{% endif %}", 2, "unknown variable 'max_truns'"),
        ("prompt.md", "{{ page.title_case }}", 2, "title_case"),
        ("prompt.md", "{{ page", 2, "prompt.md: unexpected end"),
        ("plan.yaml", "evidense: cited", 2, "evidense: unknown key"),
        ("plan.yaml", "evidence: sited", 2, "evidence.0: Input should be 'none', 'cited' or 'exclusion'"),
        ("plan.yaml", "budget:", 2, "budget has no value"),
        ("plan.yaml", "agents: [rulez]", 2, "unknown agent 'rulez'"),
        (
            "plan.yaml",
            "models: [{name: compatible/a, design: {breifing: triage}}]",
            2,
            "breifing: unknown key",
        ),
        ("plan.yaml", "evidence: none\nevidence: cited", 1, "line 2: 'evidence' is given twice"),
    ],
)
def test_a_misspelling_is_named_before_any_request(provider, arguments, tmp_path, name, text, status, message):
    (tmp_path / name).write_text(text)
    given = ["--prompt"] * name.endswith(".md") + [tmp_path / name]
    command = arguments(model=None) if "models" in text else arguments()
    assert message in rootbench(*command, *given, status=status).stderr and not provider.requests


def test_the_briefing_states_the_facts(play, provider, incident):
    play(in_turn(submit(CAUSE)), suite=incident, briefing="triage")
    briefing = provider.requests[0].task.partition("# A briefing")[2].partition("# The answer")[0]

    for line in (
        "Trouble on shop/Deployment/ads since 10:06:00\n",
        "Trouble on shop/Deployment/reports since 09:00:00 (before the snapshot)",
        "10:05:00 shop/ConfigMap/ads-flags changed by ci: data.ranking greedy -> exhaustive",
        "containers.main.image cart:1.0.0 -> cart:2.0.1",
        "shop/ConfigMap/retired deleted",
        "shop/Deployment/reports: 0 of 1 replicas ready",
        "frontend calling ads: errors 0% -> 0%, p90 9 -> 900 ms",
        "ads, 3 times from 10:05:10: ERROR ranking took 900 ms",
    ):
        assert line in briefing
    assert "is cold" not in briefing and "banners" not in briefing


def test_the_briefing_is_bounded_and_each_part_keeps_its_share():
    entities = [Entity("shop", "Deployment", f"service-{n}") for n in range(5000)]
    changes = [Change(entity=entity, time=datetime.now(UTC), what="x" * 999) for entity in entities]
    briefing = write_briefing(Triage(changes=changes, unhealthy=[Trouble(entity=e, what="down") for e in entities]))
    assert 0.9 * MAX_CHARACTERS < len(briefing) <= MAX_CHARACTERS
    assert briefing.count(" more") == 2 and briefing.count("down") > 50


def test_baselines_need_no_sandbox_and_never_read_the_key(incident, tmp_path):
    expected = {
        "alerting": ["shop/Deployment/ads", "shop/Deployment/frontend"],
        "unhealthy": ["shop/Deployment/reports"],
        "last-change": ["shop/Deployment/cart"],
        "last-change-before-onset": [CAUSE],
        "all-changes": ["shop/ConfigMap/retired", CAUSE, "shop/Deployment/cart"],
        "rules": [CAUSE],
        "constant:shop/Service/x": ["shop/Service/x"],
    }
    bare = {**os.environ, "PATH": str(tmp_path), "DOCKER_HOST": f"unix://{tmp_path}/no.sock"}
    original = (incident / "scenario.yaml").read_text()
    for number, key in enumerate(["key: [[shop/Deployment/cart]]", original]):
        (incident / "scenario.yaml").write_text(key)
        agents = [f"--agent={name}" for name in expected]
        rootbench("run", *agents, "--evidence=cited", "--suite", incident, "--out", tmp_path / str(number), env=bare)
        rows = jsonl("results", tmp_path / str(number))
        assert {row["arm"]: row["submitted"] for row in rows} == expected
        assert {(row["cost_usd"], row["turns"]) for row in rows} == {(0, 1)}


def test_baselines_read_recorded_cases_too(tmp_path):
    run = api.run(agent=["unhealthy", "last-change"], suite=public_data("cloud-opsbench"), repeats=1, out=tmp_path)
    rows = {(row.arm, row.scenario): row for row in run.rows}
    assert "boutique/Service/checkoutservice" in rows["unhealthy", "boutique/service/49"].submitted
    assert rows["last-change", "boutique/service/49"].status == "insufficient_evidence"


@pytest.mark.parametrize(
    ("names", "losses"),
    [
        ([CAUSE], []),
        ([CAUSE, "shop/Pod/ads-7d9f8b6c5-x2k4q"], ["named_victim"]),
        (["deploy/cart", "deploy/reports"], ["named_decoy", "named_injector"]),
        (["shop/ConfigMap/ghost"], ["named_nonexistent"]),
        (["shop/ConfigMap/banners"], ["named_unrelated"]),
        ([], ["no_answer"]),
    ],
)
def test_why_an_episode_lost(play, incident, names, losses):
    assert play(in_turn(submit(*names)), suite=incident).rows[0].losses == losses


def test_missing_one_of_two_causes(play, settings_for):
    (settings_for()["suite"] / "incident-1/scenario.yaml").write_text(f"key: [[{CAUSE}], [shop/Secret/db]]")
    (row,) = play(in_turn(submit(CAUSE))).rows
    assert (row.score, row.losses, row.decisive_share) == (0, ["missed_one_of_several"], None)


@pytest.mark.parametrize(
    ("command", "share"),
    [("ls", 0), ("kubectl get cm -o json", 0.5), ("kubectl get cm -o yaml; cat /var/log/ads/*", 1)],
)
def test_a_lucky_guess_is_told_from_a_diagnosis(play, incident, command, share):
    (row,) = play(in_turn(shell(command), submit(CAUSE)), suite=incident, briefing="triage").rows
    assert (row.score, row.decisive_share) == (1, share)


def test_the_oracle_answers_only_when_the_decisive_lines_appear(play, incident):
    run = play(
        None,
        model=None,
        agent="oracle",
        suite=incident,
        whitelist=["readonly", "strict"],
        evidence="exclusion",
    )
    assert [(row.score, row.stop_reason, row.turns) for row in run.rows] == [
        (1, "submitted", 4),
        (0, "gave_up", 3),
    ]
    assert "ranking: exhaustive" in json.dumps(run.folder.events(run.rows[1].transcript)[-1])
