"""`rootbench capture` against an API server that misbehaves."""

import json
from datetime import timedelta

import pytest
from click.testing import CliRunner

from rootbench.cli.capture import capture as command
from rootbench.errors import RootbenchError
from rootbench.evidence import format
from rootbench.evidence.capture import Sources, capture, recording
from rootbench.evidence.manifest import Manifest
from tests.capture.reading import all_text, bodies, rows
from tests.capture.servers import refusing, serving, write_kubeconfig

PODS, LOG = "/api/v1/pods", "/api/v1/namespaces/shop/pods/a/log"


def pod(name):
    status = {"name": "app", "restartCount": 0, "state": {"running": {}}}
    spec = {"nodeName": "worker-1", "containers": [{"name": "app"}]}
    return {
        "metadata": {"name": name, "namespace": "shop"},
        "spec": spec,
        "status": {"containerStatuses": [status]},
    }


@pytest.fixture
def replies():
    """By path: a reply, or a function of the query."""
    pods = {"name": "pods", "kind": "Pod", "namespaced": True, "verbs": ["list"]}
    return {
        "/version": (200, {"gitVersion": "v1.34.0"}),
        "/apis": (200, {"groups": []}),
        "/api/v1": (200, {"groupVersion": "v1", "resources": [pods]}),
        PODS: (200, {"items": [pod("a")]}),
        LOG: (200, b"2026-01-31T09:00:00Z login password=swordfish\n"),
    }


@pytest.fixture
def kubeconfig(replies, tmp_path_factory):
    def answer(path, query, _):
        reply = replies.get(path, (404, {"message": "not found"}))
        return reply(query) if callable(reply) else reply

    with serving(answer) as url:
        yield write_kubeconfig(tmp_path_factory.mktemp("kube") / "config", {"server": url})


def run(kubeconfig, out, *arguments):
    arguments = ["--kubeconfig", str(kubeconfig), "--out", str(out), *arguments]
    return CliRunner().invoke(command, arguments, catch_exceptions=False)


def test_it_says_what_is_absent_on_stderr_and_in_the_manifest(kubeconfig, replies, tmp_path):
    version = {"groupVersion": "metrics.k8s.io/v1beta1"}
    replies["/apis"] = 200, {"groups": [{"versions": [version], "preferredVersion": version}]}
    replies["/apis/metrics.k8s.io/v1beta1"] = 503, {"message": "down \x1b[2J"}
    with refusing() as url:
        prometheus = url.replace("//", "//me:swordfish@")
        result = run(kubeconfig, tmp_path / "out", "--prometheus", prometheus, "--since", "1h30m")
    manifest = Manifest.model_validate_json((tmp_path / "out" / format.MANIFEST).read_bytes())
    assert (manifest.namespace, manifest.end - manifest.start) == ("shop", timedelta(minutes=90))
    assert result.stdout == f"{tmp_path / 'out'}\n"
    for gap in (
        "API metrics.k8s.io/v1beta1 did not answer",
        "Metrics are absent",
        "alerts are",
        "Traces are",
    ):
        assert gap in result.stderr and gap in str(manifest.absent)
    assert "\x1b" not in result.stderr
    assert "swordfish" not in result.stderr + all_text(tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert (tmp_path / "out").stat().st_mode & 0o777 == 0o700


def test_redaction_can_be_turned_off(kubeconfig, tmp_path):
    assert "Nothing is redacted" in run(kubeconfig, tmp_path / "out", "--no-redact").stderr
    assert [row["Body"] for row in rows(tmp_path / "out" / format.LOGS)] == ["login password=swordfish"]


def test_a_list_survives_throttling_and_an_expired_page(kubeconfig, replies, tmp_path):
    script = iter(
        [
            (429, {"message": "slow down"}, {"Retry-After": 0}),
            (200, {"items": [pod("stale")], "metadata": {"continue": "next"}}),
            (410, {"message": "expired"}),
            (200, {"items": [pod("a"), pod("b")]}),
        ]
    )
    replies[PODS] = lambda _: next(script)
    capture(Sources(kubeconfig), tmp_path / "out")
    assert [item["metadata"]["name"] for item in bodies(tmp_path / "out" / format.OBJECTS)] == ["a", "b"]


def test_a_container_that_waits_to_restart_is_logged_once_and_whatever_the_window(kubeconfig, replies, tmp_path):
    crashing = pod("a")
    (status,) = crashing["status"]["containerStatuses"]
    status.update(restartCount=3, state={"waiting": {}}, lastState={"terminated": {}})
    replies[PODS] = 200, {"items": [crashing]}
    replies[LOG] = lambda query: (200, b"" if "sinceTime" in query else b"2020-01-01T00:00:00Z panic\n")
    capture(Sources(kubeconfig), tmp_path / "out")
    (row,) = rows(tmp_path / "out" / format.LOGS)
    assert row["Body"] == "panic" and "'k8s.container.restart_count': '3'" in row["ResourceAttributes"]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ((500, {"message": "dial tcp: connect: connection refused"}), "node worker-1 did not answer"),
        ((200, b"2026-01-31T09:00:00Z first\n", {"Content-Length": 999}), "IncompleteRead"),
        ((302, b"", {"Location": "/version"}), "HTTP 302"),
    ],
)
def test_a_log_that_fails_is_named(kubeconfig, replies, tmp_path, reply, reason):
    replies[LOG] = reply
    sentence = capture(Sources(kubeconfig), tmp_path / "out").absent[0]
    assert reason in sentence and "shop/a/app" in sentence


def test_an_unreachable_cluster_leaves_nothing(tmp_path):
    with refusing() as url, pytest.raises(RootbenchError, match=f"cannot reach the cluster at {url}: Conn"):
        run(write_kubeconfig(tmp_path / "config", {"server": url}), tmp_path / "new" / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["config"]


def test_a_cluster_that_goes_away_leaves_nothing(kubeconfig, replies, tmp_path):
    replies[LOG] = lambda _: replies.clear() or (503, b"")
    with pytest.raises(RootbenchError, match="cannot reach the cluster"):
        run(kubeconfig, tmp_path / "out")
    assert list(tmp_path.iterdir()) == []


def test_an_interrupt_leaves_nothing(kubeconfig, tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(recording, "write_topology", interrupt)
    assert run(kubeconfig, tmp_path / "out").exit_code == 1
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("path", "reply", "message"),
    [
        ("/version", (401, {"message": "Unauthorized"}), "refused the credentials"),
        ("/version", (200, b"<html>"), "not that of a Kubernetes API server"),
        (PODS, (403, {"message": "forbidden"}), "may list nothing"),
    ],
)
def test_a_useless_server_is_an_error(kubeconfig, replies, tmp_path, path, reply, message):
    replies[path] = reply
    with pytest.raises(RootbenchError, match=message):
        run(kubeconfig, tmp_path / "out")


def test_an_existing_folder_is_left_alone(kubeconfig, tmp_path):
    (tmp_path / "mine").write_text("kept")
    with pytest.raises(RootbenchError, match="exists already"):
        run(kubeconfig, tmp_path)
    assert all_text(tmp_path) == "mine\nkept"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--context", "typo"], "typo"),
        (["-n", "../secrets"], "not the name of a namespace"),
        (["--prometheus", "prometheus"], "takes a URL"),
        (["--since", "0s"], "must start in the past"),
        (["--since", "2999-01-01"], "must start in the past"),
    ],
)
def test_a_bad_setting_is_named(kubeconfig, tmp_path, arguments, message):
    with pytest.raises(RootbenchError, match=message):
        run(kubeconfig, tmp_path / "out", *arguments)


def test_a_bad_window_is_a_usage_error(kubeconfig, tmp_path):
    assert run(kubeconfig, tmp_path / "out", "--since", "soon").exit_code == 2


@pytest.mark.parametrize("content", [None, "", "[1]", "token: swordfish: [", json.dumps({"clusters": []})])
def test_a_bad_kubeconfig_is_named_and_not_quoted(tmp_path, content):
    if content is not None:
        (tmp_path / "config").write_text(content)
    with pytest.raises(RootbenchError, match=str(tmp_path / "config")) as raised:
        run(tmp_path / "config", tmp_path / "out")
    assert "swordfish" not in str(raised.value)
