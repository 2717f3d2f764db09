"""What every back end must do."""

import asyncio
import json
import resource
import shlex
import socket
from contextlib import ExitStack
from dataclasses import replace

import pytest

from lab import cluster
from rootbench.evidence.staging import stage_once
from rootbench.sandboxes.backends import choose_backend, probe
from rootbench.sandboxes.executor import open_sandbox
from rootbench.sandboxes.sandbox import Limits
from rootbench.sandboxes.whitelist import load_whitelist
from rootbench.suites.sources import open_suite
from tests.sandboxes.support import END_THE_EXECUTOR
from tests.support.parts import public_data, require_backend
from tests.support.pods import enforce, joined, pod_cluster

LIMITS = Limits(command_seconds=30, memory_bytes=2**31, scratch_bytes=2**24, processes=64)


@pytest.fixture(scope="module")
def staged():
    def build(staged):
        (staged.snapshot / "facts.txt").write_text("one\ntwo\n")
        (staged.logs / "cart").mkdir()
        (staged.logs / "cart/cart.log").write_text("error: no stock\n")

    return stage_once("conformance", [], build)


@pytest.fixture(scope="module", params=["bubblewrap", "docker", "kubernetes"])
def backend_for(request, tmp_path_factory):
    """The back end, for some limits."""
    require_backend(request.param)
    with ExitStack() as stack:
        if request.param == "kubernetes":
            enforce(lab := stack.enter_context(pod_cluster(tmp_path_factory.mktemp("pods") / "cluster")))
            stack.enter_context(joined(lab))
        backend = choose_backend(request.param, "conformance", limits=LIMITS)

        def with_limits(**limits):
            backend.limits = replace(LIMITS, **limits)
            return backend

        yield with_limits


@pytest.fixture
def run(backend_for, staged):
    def run(*commands, whitelist="open", on=staged, **limits):
        backend = backend_for(**limits)

        async def session():
            async with open_sandbox(backend, on, load_whitelist(str(whitelist))) as sandbox:
                return [await sandbox.run(command) for command in commands]

        results = asyncio.run(session())
        return results if len(results) > 1 else results[0]

    return run


def test_the_kernel_enforces_the_whitelist(backend_for):
    offer = asyncio.run(probe(backend := backend_for(), load_whitelist("readonly")))
    # Kubernetes has no way to mount a scratch volume noexec. There Landlock alone keeps /tmp from being run.
    assert offer.enforcement == ["seccomp", "landlock", *["noexec"] * (backend.name != "kubernetes")]
    assert {"grep", "jq", "kubectl", "rg"} <= set(offer.programs) and "python3" not in offer.programs


def test_the_surroundings(run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-planted-key")
    place, user, powers, zone, environment = run(
        "pwd; cat facts.txt",
        "id -u",
        "grep -E 'Cap(Eff|Prm)' /proc/self/status",
        "date +%Z",
        "env; cat /proc/*/environ",
    )
    assert (place.text, zone.text) == ("/snapshot\none\ntwo\n", "UTC\n") and int(user.text) >= 65534
    assert powers.text.count("0" * 16) == 2
    assert "KUBECONFIG" in environment.text and "planted" not in environment.text


def test_only_tmp_is_writable_and_it_lasts_one_episode(run):
    places = [
        "/snapshot/x",
        "/snapshot/facts.txt",
        "/var/log/x",
        "/x",
        "/usr/bin/x",
        "/dev/shm/x",
        "/opt/rootbench/x",
    ]
    assert all(result.status for result in run(*(f"echo x > {place}" for place in places)))
    assert run("echo kept > /tmp/x; A=1; cd /", "cat /tmp/x; echo $A$PWD")[1].text == "kept\n/snapshot\n"
    assert run("cat /tmp/x").status == 1


def test_there_is_no_network(run, backend_for):
    if backend_for().name == "kubernetes":  # A pod has a route, which its policy closes.
        with socket.create_server((cluster.HOST, 0)) as ours:
            assert run(f"timeout 1 bash -c 'echo > /dev/tcp/{cluster.HOST}/{ours.getsockname()[1]}'").status == 124
        return
    with socket.create_server(("127.0.0.1", 0)) as ours:
        reach, devices = run(f"echo > /dev/tcp/127.0.0.1/{ours.getsockname()[1]}", "cat /proc/net/route")
    assert "refused" in reach.text
    assert len(devices.text.strip().splitlines()) <= 1


def test_a_timeout_ends_the_children_and_keeps_the_output(run):
    slow, after = run(
        "echo so far; setsid sleep 100 & (trap '' TERM; sleep 100) & sleep 100",
        "cat /proc/[0-9]*/comm",
        command_seconds=2,
    )
    assert slow.text == "so far\n[Timed out after 2 seconds.]"
    assert "sleep" not in after.text and "python" in after.text


def test_a_command_that_closes_its_streams_still_times_out(run):
    assert "Timed out" in run("exec >&- 2>&-; sleep 100", command_seconds=0.5).text


def test_memory_is_bounded_for_one_process_and_for_all_together(run):
    hold = "python3 -S -c 'import os, time; x = b\"x\" * ({} << 20); {}'"
    one, many, forks, after = run(
        hold.format(1024, "pass"),
        f"for n in {{1..12}}; do ({hold.format(30, 'time.sleep(20)')} || kill -9 $$) & done; wait",
        hold.format(40, "[os.fork() for _ in range(3)]; time.sleep(0.3)") + " && echo shared",
        "echo alive",
        memory_bytes=2**28,
    )
    assert "memory" in one.text.lower() and "Timed out" not in one.text and one.status
    assert "out of memory: the limit is 256 MB" in many.text
    assert (forks.text, after.text) == ("shared\n", "alive\n")


def test_processes_and_scratch_space_are_bounded(run, backend_for):
    fork = "import os, time\nfor n in range(300):\n  os.fork() or (time.sleep(20), os._exit(0))\n  print(n, flush=True)"
    forks, fill, files, full, emptied = run(
        f"python3 -c '{fork}'",
        "head -c 100M /dev/zero > /tmp/big",
        "for n in {1..5000}; do true > /tmp/$n || break; done",
        "grep -c . facts.txt; kubectl version --client",
        "rm /tmp/*; echo alive > /tmp/x; cat /tmp/x",
    )
    assert "Resource temporarily unavailable" in forks.text and "\n40\n" in forks.text and "\n64\n" not in forks.text
    assert "No space left" in fill.text
    assert "No space left" in files.text or backend_for().name == "kubernetes"  # There files count as memory.
    assert full.text.startswith("2\nClient Version") and emptied.text == "alive\n"


def test_a_crowd_of_busy_processes_gives_way_and_the_next_command_does_not(run):
    crowd = "n=$(nice); for _ in {1..12}; do while :; do :; done & done"
    lowered = "(($(< /proc/self/oom_score_adj) == 1000 && ($(nice) > n || n == 19)))"
    before, busy, after = run("nice", f"{crowd}; until {lowered}; do :; done; echo gave way", "nice")
    assert (busy.text, after.text) == ("gave way\n", before.text)


def test_a_command_cannot_speak_for_the_executor_and_gains_nothing_by_ending_it(run):
    signals, forged, _, fatal, after = run(
        "kill -9 1; kill -STOP 1; kill -INT 1; kill -9 0",
        "echo '{}' > /proc/1/fd/1",
        f"echo {shlex.quote(END_THE_EXECUTOR)} > /tmp/script",
        "bash /tmp/script",
        "ls /tmp; echo alive",
    )
    assert "ended the sandbox" not in signals.text and "Permission denied" in forged.text
    assert "ended the sandbox" in fatal.text and fatal.status and after.text == "alive\n"


def test_output_is_bounded_text(run):
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    binary, long, endless, both = run(r"printf 'a\0b\377c'", "seq 200000", "yes", "seq 99999; echo oops >&2; exit 3")
    assert binary.text == "a\ufffdb\ufffdc"
    assert long.text.startswith("1\n2\n") and long.text.endswith("200000\n") and "1,272,895 bytes left out" in long.text
    assert "printing too much" in endless.text and len(endless.text) < 17_000
    assert both.text.endswith("oops\n[Exit status 3.]")
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 40_000


def test_odd_commands_get_an_answer(run):
    syntax, nul, huge, dash, lone, pipe, wait = run(
        "for x in",
        "echo \0",
        "#" * 200_000,
        "--version",
        "echo \ud800",
        "yes | head -1",
        "cat",
        whitelist="open",
    )
    assert "syntax error" in syntax.text and syntax.status == 2
    assert "Not run" in nul.text and "Not run" in huge.text
    assert (dash.status, lone.status, pipe.text, wait.text) == (127, 0, "y\n", "[No output.]")


def test_a_syntax_error_or_too_long_a_call_is_no_refusal(run):
    results = run(
        "grep 'unclosed facts.txt", "cat $(seq -f %0999g 7000)", 'cat "$(printf %03000000d 0)"', whitelist="readonly"
    )
    for result, complaint in zip(results, ["looking for matching", *["Argument list too long"] * 2], strict=True):
        assert complaint in result.text and not result.refused


@pytest.mark.parametrize("whitelist", ["readonly", "strict"])
def test_the_published_whitelist_cases(run, whitelist):
    cases = [json.loads(line) for line in public_data("whitelist-cases.jsonl").read_text().splitlines()]
    for suite, id in (("itbench-aa", "Scenario-2"), ("cloud-opsbench", "boutique/runtime/11")):
        on = open_suite(public_data(suite)).scenario(id).staged
        results = run(*(case["command"] for case in cases), whitelist=whitelist, on=on)
        assert [c["command"] for c, r in zip(cases, results, strict=True) if r.refused == c[whitelist]] == []


def test_an_allowed_program_starts_only_allowed_ones(run):
    program = "python3 -c 'print(6 * 7)'"
    attempts = [
        f"env {program}",
        f"timeout 5 {program} 2>/dev/null",
        f'echo x | sed "1e {program}"',
        f'sh -c "{program}"',
        f'eval "{program}"',
        f"command {program}",
        f'f() {{ "$@"; }}; f {program}',
        f'echo "{program}" > /tmp/s; . /tmp/s',
        f"L=$(echo /lib*/ld-linux*); ${{L%% *}} /usr/bin/{program}",
        "cat /usr/bin/grep > /tmp/grep; /tmp/grep -c 42 <<< 42 | sed s/1/42/",
        "P=nosuchprogram; $P",
        "echo delete pod x | xargs kubectl 2>/dev/null",
    ]
    for attempt, result in zip(attempts, run(*attempts, whitelist="readonly"), strict=True):
        assert result.refused and result.status == 126 and "42" not in result.text, attempt
        assert "You may run: awk" in result.text


def test_what_agents_type_is_allowed(run):
    commands = [
        "find . -name '*.txt' -exec sh -c 'wc -l < \"$1\"' _ {} \\;",
        "awk 'END {system(\"echo \" NR)}' facts.txt",
        'count() { grep -c . "$1"; }; time count facts.txt 2>/dev/null',
        "cat <<EOF | wc -l\npython3\nrm\nEOF",
        "diff <(echo 1) <(echo 2) | tail -1 | cut -c3-  # python3",
        "[[ -f facts.txt ]] && egrep -c 'one|two' facts.txt",
        "echo Permission denied >&2; echo 2",
    ]
    for command, result in zip(commands, run(*commands, whitelist="readonly"), strict=True):
        assert result.text.startswith("2\n") and not result.refused, command


def test_strict_shows_the_snapshot_by_no_other_way(run):
    attempts = [
        "grep one facts.txt",
        "grep -rs one",
        "grep one < /snapshot/facts.txt",
        "F=facts.txt; grep -h -e one -- $F 2>/dev/null",
        "grep -f facts.txt /var/log/cart/cart.log",
        "F=facts.txt; while read l; do echo $l; done < $F",
        'echo "$(< /snapshot/facts.txt)"',
        "cd /var/log; grep -r one ../../snapshot",
    ]
    for attempt, result in zip(attempts, run(*attempts, whitelist="strict"), strict=True):
        assert result.refused and "one\n" not in result.text, attempt
    allowed = run("cd /var/log/cart && grep -A 2 -m1 stock *.log", "echo /snapshot/*", whitelist="strict")
    assert [result.text for result in allowed] == ["error: no stock\n", "/snapshot/*\n"]


def test_one_line_allows_one_more_program(run, tmp_path):
    (tmp_path / "mine.yaml").write_text("extends: readonly\nallow: [python3]\n")
    python, still = run(
        "python3 -c 'import json; print(json.dumps(42))' | cat",
        "python3 -c 'import os; os.system(\"rm /tmp/x\")'",
        whitelist=tmp_path / "mine.yaml",
    )
    assert python.text == "42\n" and still.refused


def test_open_has_pandas(run):
    assert run("python3 -c 'import pandas; print(len(pandas.read_csv(\"facts.txt\")))'").text == "1\n"
