"""Downloads, through the real client from a stand-in for the Hub on loopback."""

import hashlib
import json
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest

from tests.support.parts import public_data
from tests.support.product import rootbench
from tests.support.provider import in_turn, submit

FOLDERS = {"ArtificialAnalysis/ITBench-AA": "itbench-aa", "LLM4Ops/Cloud-OpsBench": "cloud-opsbench"}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        if not (asked := re.fullmatch(r"(?:/api)?/datasets/([^/]+/[^/]+)/(revision|tree|resolve)/(\w+)/?(.*)", path)):
            return self.send_error(404)
        repository, verb, commit, name = asked.groups()
        root = public_data(FOLDERS[repository])
        if verb == "resolve" and self.command == "GET" and self.server.outages:
            return self.send_error(self.server.outages.pop())
        if verb == "revision":
            body = json.dumps({"id": repository, "sha": self.server.head}).encode()
        elif verb == "tree":
            files = [file for file in (root / name).rglob("*") if file.is_file()]
            entries = [
                {"type": "file", "path": str(f.relative_to(root)), "size": f.stat().st_size, "oid": "0"} for f in files
            ]
            body = json.dumps(entries).encode()
        else:
            body = (root / name).read_bytes()
            self.server.downloads += [(commit, name)] * (self.command == "GET")
        self.send_response(200)
        for header in (
            ("Content-Length", len(body)),
            ("ETag", hashlib.sha1(body).hexdigest()),
            ("X-Repo-Commit", commit),
        ):
            self.send_header(*header)
        self.end_headers()
        return self.wfile.write(body * (self.command == "GET"))

    do_HEAD = do_GET

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    for folder in FOLDERS.values():
        public_data(folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.head, server.downloads, server.outages = "a" * 40, [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("ROOTBENCH_CACHE", str(tmp_path / "cache"))
        yield server
        server.shutdown()


def test_only_the_scenarios_asked_for_are_downloaded_after_their_size_is_stated(hub, provider, arguments, tmp_path):
    provider.script = in_turn(submit("otel-demo/ConfigMap/flagd-config"))
    command = arguments(suite="itbench-aa", scenario="Scenario-2")

    assert "To download: 45.9 kB" in rootbench(*command, "--dry-run").stdout
    assert [name for _, name in hub.downloads] == ["sre/Scenario-2/ground_truth.yaml"]
    done = rootbench(*command)
    assert "Downloading 45.9 kB in 5 files" in done.stderr and "100.0%" in done.stdout
    assert len(hub.downloads) == 6 and all(name.startswith("sre/Scenario-2/") for _, name in hub.downloads)
    assert json.loads((tmp_path / "run/run.json").read_text())["revision"].startswith("76df38a8")
    assert "RequestErrorRate (namespace=otel-demo, service_name=frontend-proxy)" in provider.requests[0].task


def test_a_resume_keeps_its_revision_when_the_dataset_moves_on(hub, provider, arguments, tmp_path):
    provider.script = in_turn(submit("deploy/redis-cart"))
    rootbench(*arguments(suite="cloud-opsbench", scenario="*/startup/*"))
    hub.head = "b" * 40
    rootbench(*arguments(suite="cloud-opsbench", scenario="*/service/*"))

    assert {commit for commit, _ in hub.downloads} == {"a" * 40} and len(hub.downloads) == 10
    assert "suite changed" in rootbench(*arguments(suite="cloud-opsbench@main"), status=1).stderr


def test_a_mirror_s_password_is_not_printed_when_a_download_is_tried_again(hub, arguments, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", f"http://me:Zq7vK2mXw9LpT4sd81hB@127.0.0.1:{hub.server_port}")
    hub.outages.append(429)
    errors = rootbench(*arguments(suite="itbench-aa", scenario="Scenario-2"), "--dry-run").stderr
    assert "429" in errors and "Zq7vK2mX" not in errors


def test_a_hub_that_cannot_be_reached_is_one_message(hub):
    errors = rootbench("scenarios", "--suite=itbench-aa", env={**os.environ, "HF_HUB_OFFLINE": "1"}, status=1).stderr
    assert errors.startswith("Error: cannot download ArtificialAnalysis/ITBench-AA") and errors.count("\n") == 1
