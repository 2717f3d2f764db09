"""kubectl on a Cloud-OpsBench case, through the script that stands in for it."""

import json
import shlex
import subprocess

import pytest

from rootbench.evidence.recorded import stage_recorded
from tests.replay.support import serving
from tests.support.parts import REPOSITORY, public_data

POD = "adservice-64ddc5c766-f6lth"


@pytest.fixture(scope="module")
def case():
    return public_data("cloud-opsbench/benchmark/boutique/infrastructure/31")


@pytest.fixture(scope="module")
def states(case):
    return json.loads((case / "raw_data/k8s_states.json").read_text())


@pytest.fixture(scope="module")
def kubectl(case):
    with serving(stage_recorded(case, "boutique")) as port:

        def run(command):
            # With no PATH, the script fails if it starts any program.
            environment = {"PATH": "/nonexistent", "ROOTBENCH_REPLAY_PORT": str(port), "LANG": "C.UTF-8"}
            words = [REPOSITORY / "sandbox/replay/bin/kubectl", *shlex.split(command)]
            return subprocess.run(words, env=environment, capture_output=True, encoding="utf-8", timeout=60)

        yield run


def test_recorded_commands_print_their_text(kubectl, states):
    for command, text in list(states.items())[::7]:
        done = kubectl(command.removeprefix("kubectl").partition(" | ")[0])
        assert (done.returncode, done.stdout.rstrip()) == (0, text.rstrip()), command


@pytest.mark.parametrize(
    ("typed", "recorded"),
    [
        ("get po", "get pods -n boutique"),
        ("-nboutique get -owide pod", "get pods -n boutique -o wide"),
        ("get --output=wide Pods --namespace=boutique", "get pods -n boutique -o wide"),
        ("describe deploy/adservice", "describe deployments adservice -n boutique"),
        ("describe deployment.apps adservice", "describe deployments adservice -n boutique"),
        ("describe pod adservice", f"describe pods {POD} -n boutique"),
        ("describe pods -l app=adservice", f"describe pods {POD} -n boutique"),
        ("get no -A", "get nodes -n boutique"),
        ("get svc --selector app==frontend", "get services -n boutique -l app=frontend"),
        ("get netpol", "get networkpolicies -n boutique"),
        ("events", "get events -n boutique --sort-by='.lastTimestamp' | tail -n 20"),
        (
            "get ev --sort-by .metadata.creationTimestamp",
            "get events -n boutique --sort-by='.lastTimestamp' | tail -n 20",
        ),
    ],
)
def test_any_spelling(kubectl, states, typed, recorded):
    done = kubectl(typed)
    assert (done.returncode, done.stdout.rstrip()) == (0, states[f"kubectl {recorded}"].rstrip())


def test_what_follows_from_recorded_tables(kubectl, states):
    assert kubectl("get pods -l 'app in (adservice)' -o name").stdout == f"pod/{POD}\n"
    assert (
        kubectl("get pods --no-headers").stdout.splitlines() == states["kubectl get pods -n boutique"].splitlines()[1:]
    )
    assert kubectl("get pods -A").stdout == kubectl("get pods").stdout
    assert "boutique alone" in kubectl("get pods -A").stderr
    everything = kubectl("get all")
    assert everything.returncode == 0
    for kind in ("pods", "services", "deployments", "replicasets"):
        assert states[f"kubectl get {kind} -n boutique"].strip() in everything.stdout


def test_logs(kubectl, case):
    logs = json.loads((case / "raw_data/logs.json").read_text())
    service = max(logs, key=lambda name: len(logs[name]))
    expected = "\n".join(logs[service]).splitlines()
    assert kubectl(f"logs deploy/{service}").stdout.splitlines() == expected
    assert kubectl(f"logs {service}-64ddc5c766-f6lth --tail 3").stdout.splitlines() == expected[-3:]
    assert kubectl(f"logs -l app={service}").stdout.splitlines() == expected[-10:]
    assert "had no effect" in kubectl(f"logs {service} --since=1m").stderr


@pytest.mark.parametrize(
    "command",
    [
        "",
        "get pods -o json",
        "get pods -n other",
        "get pods,widgets",
        "top pods",
        "delete pod x",
        "get 'pöds\n\"$(x)' ''",
        "logs ../../etc/passwd",
        "logs frontend-proxy",
        "logs frontend --previous",
    ],
)
def test_what_was_not_recorded_says_where_to_look(kubectl, command):
    done = kubectl(command)
    assert done.returncode == 1
    assert "recorded" in done.stderr
    assert "/snapshot/kubectl/commands.txt" in done.stderr or "/var/log" in done.stderr
