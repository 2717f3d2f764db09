import json
import shutil
import signal
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from rootbench import RootbenchError, results
from rootbench.runs.results import Run
from rootbench.runs.store import RunFolder
from tests.support.product import CAUSE, COMMAND, eventually, rootbench
from tests.support.provider import Raw, in_order, in_turn, shell, submit

SOLVES = in_turn(shell("true"), submit(CAUSE))


@contextmanager
def started(arguments):
    process = subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    try:
        yield process
    finally:
        process.kill()
        process.communicate()


def sandboxes(backend_name, label):
    if backend_name == "docker":
        import docker

        return docker.from_env().api.containers(all=True, filters={"label": f"rootbench.run={label}"})
    listing = subprocess.run(["pgrep", "-f", f"^rootbench-sandbox-{label} "], capture_output=True, text=True)
    return listing.stdout.split()


def test_a_resume_that_crashes_too_loses_nothing_and_pays_for_nothing_twice(provider, arguments, tmp_path):
    command = arguments(scenario=None, repeats=2, concurrency=1, price="10000,0,0")
    for fatal in (4, 5, 10):
        reached, killed = threading.Event(), threading.Event()

        def script(request, fatal=fatal, reached=reached, killed=killed):
            if request.number == fatal:
                reached.set()
                killed.wait(60)
            return SOLVES(request)

        provider.script = script
        with started(command):
            assert reached.wait(60)
        killed.set()
        with open(tmp_path / "run/episodes.jsonl", "a") as file:
            file.write('{"arm": "half a li')
    provider.script = SOLVES
    summary = rootbench(*command).stdout

    assert len(provider.requests) == 6 * 2 + 3  # Only the requests that were under way are made again.
    assert [(row.score, row.cost_usd) for row in results(tmp_path / "run")] == [(1, 2)] * 6
    assert "Spent: $12.00" in summary and "(3 unpriced calls) bought no finished episode" in summary
    rootbench(*command)
    assert len(provider.requests) == 15


def test_a_killed_harness_takes_its_sandboxes_with_it(backend_name, provider, arguments, tmp_path):
    provider.script = in_turn(shell("sleep 100"))
    label = RunFolder(tmp_path / "run").label
    with started(arguments(sandbox=backend_name, whitelist="open", repeats=2)):
        eventually(lambda: len(provider.requests) == 2, 200)
        assert len(sandboxes(backend_name, label)) == 2
    eventually(lambda: not sandboxes(backend_name, label), 30)


def test_a_resume_sweeps_up_its_own_strays_only(backend_name, play, tmp_path):
    ours, theirs = RunFolder(tmp_path / "run").label, RunFolder(tmp_path / "another").label
    play(SOLVES, sandbox=backend_name)
    if backend_name == "docker":
        import docker

        from rootbench.sandboxes.backends import choose_backend

        image, containers = choose_backend("docker", ours).image, docker.from_env().containers
        strays = [containers.create(image, "true", labels={"rootbench.run": label}) for label in (ours, theirs)]
    else:
        names = [f"rootbench-sandbox-{label}" for label in (ours, theirs)]
        strays = [subprocess.Popen([name, "100"], executable=shutil.which("sleep")) for name in names]
    try:
        play(SOLVES, sandbox=backend_name, repeats=2)
        assert not sandboxes(backend_name, ours) and len(sandboxes(backend_name, theirs)) == 1
    finally:
        strays[1].remove() if backend_name == "docker" else strays[1].kill()


def test_a_dead_sandbox_leaves_its_episode_pending(play, tmp_path):
    def script(request):
        for pid in sandboxes("bubblewrap", RunFolder(tmp_path / "run").label):
            for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
                subprocess.run(["kill", "-9", child], check=True)
        return shell("true")

    run = play(script)
    assert (run.rows, len(run.pending)) == ([], 1)
    assert [row.score for row in play(SOLVES).rows] == [1]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_says_how_to_resume_and_a_second_process_is_turned_away(provider, arguments, number):
    provider.script = in_turn(shell("sleep 100"))
    with started(arguments(whitelist="open")) as process:
        eventually(lambda: provider.requests)
        assert "another process" in rootbench(*arguments(whitelist="open"), status=1).stderr
        process.send_signal(number)
        errors = process.communicate(timeout=60)[1]
    assert process.returncode == 1 and "Resume with: rootbench run --out" in errors and "Traceback" not in errors


def test_arms_scenarios_and_repeats_may_be_added(play, provider):
    play(SOLVES)
    run = play(SOLVES, scenario="incident-[12]", repeats=2, whitelist=["readonly", "strict"])
    assert (len(run.rows), len(provider.requests), run.pending) == (8, 16, [])


def test_a_resume_keeps_the_concurrency_unless_it_names_another(play, tmp_path):
    play(SOLVES, concurrency=3)
    play(SOLVES, repeats=2)
    run = play(SOLVES, repeats=3, concurrency=5)
    assert [session.concurrency for session in run.manifest.sessions] == [3, 3, 5]


def test_a_host_from_the_environment_is_pinned_too(play, provider, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "anything")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", provider.url)
    settings = {"model": "anthropic/claude-opus-4-7", "base_url": None}
    play(SOLVES, **settings)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", provider.url.replace("127.0.0.1", "localhost"))
    with pytest.raises(RootbenchError, match="the host"):
        play(SOLVES, **settings, repeats=2)


@pytest.mark.parametrize("slip", [{"name": "compatible/lcoal"}, {"extra": {"temprature": 1}}], ids=["name", "extra"])
def test_a_corrected_command_replaces_an_arm_that_never_had_a_reply(play, slip):
    unknown = Raw(404 if "name" in slip else 400, {"error": {"message": "unknown"}})
    model = {"name": "compatible/local", **slip}
    assert play(in_order(unknown), model=model, max_turns=[100, 50], concurrency=1).stopped
    run = play(SOLVES)
    assert (list(run.arms), run.pending, run.spent().unknown_calls) == (["compatible/local"], [], 2)
    assert [(row.score, row.retries) for row in run.rows] == [(1, 0)]


def test_the_plan_outlasts_a_corrected_host(play, provider, monkeypatch, tmp_path):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "anything")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", provider.url.replace("127.0.0.1", "localhost"))
    refusal = in_turn(Raw(401, {"error": {"message": "unknown key"}}))
    assert play(refusal, model="anthropic/claude-opus-4-7", base_url=None, repeats=2).stopped
    monkeypatch.setenv("ANTHROPIC_BASE_URL", provider.url)
    provider.script = SOLVES
    assert "2/2" in rootbench("run", "--out", tmp_path / "run").stdout
    assert [arm.host for arm in Run(tmp_path / "run").arms.values()] == ["127.0.0.1"]


def test_a_finished_scenario_that_has_changed_is_not_passed_off_as_played(play, tmp_path):
    old = play(SOLVES)
    (tmp_path / "suite/incident-1/scenario.yaml").write_text("key: [[shop/Secret/other]]")
    for scenario in ("incident-1", "*"):
        with pytest.raises(RootbenchError, match="incident-1 changed"):
            play(SOLVES, scenario=scenario)
    with pytest.raises(RootbenchError, match="as they are now"):
        play(SOLVES, baseline=old.path, out=tmp_path / "new")


@pytest.mark.parametrize(
    "refusal",
    [Raw(400, {"error": {"message": "prompt is too long"}}), Raw(413, {"error": {"code": "rate_limit_exceeded"}})],
    ids=["context", "tokens a minute"],
)
def test_a_limit_that_no_first_request_fits_is_no_score(play, refusal):
    stopped = play(in_turn(refusal))
    assert stopped.stopped and not stopped.rows
    assert [(row.score, row.retries) for row in play(SOLVES).rows] == [(1, 0)]


def test_an_arm_that_has_spent_stays_though_a_command_leaves_it_out(play):
    play(in_order(shell("true"), Raw(401, {"error": {"message": "expired"}})), model="compatible/first")
    assert [slot.arm for slot in play(SOLVES).pending] == ["compatible/first"]


def test_a_change_of_meaning_is_refused_by_name(play, provider, tmp_path):
    (whitelist := tmp_path / "mine.yaml").write_text("allow: [cat]")
    play(SOLVES, whitelist=whitelist, price="1,1,1")

    def refused(why, **changes):
        with pytest.raises(RootbenchError, match=why):
            play(SOLVES, **{"whitelist": whitelist, "repeats": 2, **changes})

    refused("episode-timeout changed", episode_timeout=5)
    refused("price changed", price="2,2,2")
    refused("extra changed", model={"name": "compatible/local", "extra": {"temperature": 1}})
    refused(r"the host \(it was 127.0.0.1\) changed", base_url=provider.url.replace("127.0.0.1", "localhost"))
    refused("suite changed", suite=tmp_path / "suite/incident-2", scenario=None)
    (tmp_path / "suite/incident-1/scenario.yaml").write_text("key: [[shop/Secret/other]]")
    refused("key or evidence of incident-1 changed")
    whitelist.write_text("allow: [cat, grep]")
    refused("whitelist's content changed")
    assert len(provider.requests) == 2


def test_a_run_opens_without_its_suite_and_a_newer_format_is_refused(play, tmp_path):
    play(SOLVES)
    shutil.rmtree(tmp_path / "suite")
    moved = (tmp_path / "run").rename(tmp_path / "moved")
    assert [row.score for row in Run(moved).rows] == [1]

    (moved / "run.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(RootbenchError, match="run format 99"):
        Run(moved)
