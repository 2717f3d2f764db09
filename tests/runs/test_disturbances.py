"""Whatever befalls a run, it ends as an undisturbed one does, with each reply in its ledger once."""

import multiprocessing
import os
import random
import signal
import socket
import socketserver
import subprocess
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import asdict

import pytest

import rootbench
from tests.support.parts import require_backend
from tests.support.product import CAUSE, COMMAND
from tests.support.provider import Raw, shell, submit

TURNS = 12
KILLS = 50


class Script:
    """Each turn reads what the last one wrote, and the answer is right only if none was lost or done twice."""

    def __init__(self, turns=TURNS):
        self.turns, self.sent, self.asked = turns, [], Counter()

    def __call__(self, request):
        self.sent.append(request.number)
        self.asked[request.task, request.turn] += 1
        usage = {"tokens": (1000 * request.turn, 0, 0, 10), "text": f"reply {request.number}"}
        if request.turn < self.turns:
            return shell("echo turn >> /tmp/turns; wc -l < /tmp/turns; cat alerts/*", **usage)
        return submit(CAUSE if request.last.startswith(f"{self.turns - 1}\n") else "shop/Pod/wrong", **usage)


def facts(run):
    varying = ("seconds", "retries", "sandbox")
    return [{name: value for name, value in asdict(row).items() if name not in varying} for row in run.rows]


def entered(run):
    """The number of the request behind each reply in the ledger."""
    events = (event for name in run.folder.transcripts() for event in run.folder.events(name))
    return sorted(int(event["text"].split()[1]) for event in events if event["type"] == "reply")


@pytest.fixture
def settings(settings_for):
    return settings_for(scenario="*", repeats=2, price="1,1,1", concurrency=4)


@pytest.fixture
def check(provider, settings, tmp_path):
    def check(run, turns=TURNS):
        replies = entered(run)
        provider.script = Script(turns)
        undisturbed = rootbench.run(**{**settings, "out": tmp_path / "undisturbed"})
        assert facts(run) == facts(undisturbed) and {row.score for row in run.rows} == {1}
        assert len(set(replies)) == len(replies) == len(run.rows) * turns
        assert run.spent().spent == pytest.approx(undisturbed.spent().spent)
        return replies

    return check


def test_fifty_kills_at_random_moments(provider, settings, check):
    script, chance, arrived = Script(turns=20), random.Random(1), threading.Semaphore(0)
    context = multiprocessing.get_context("forkserver")  # So that the imports are paid for once.
    context.set_forkserver_preload(["rootbench.runs.session", "rootbench.models.chat", "rootbench.api"])
    settings["repeats"] = 3
    for _ in range(KILLS):
        # The provider holds back what is past this session's share, so that the kills do not outlast the run.
        share, killed = threading.Semaphore(chance.randrange(1, 4)), threading.Event()

        def rationed(request, share=share, killed=killed):
            arrived.release()
            return script(request) if share.acquire(blocking=False) or killed.wait(60) else None

        provider.script = rationed
        while arrived.acquire(blocking=False):
            pass
        environment = {"ROOTBENCH_CACHE": os.environ["ROOTBENCH_CACHE"]}
        session = context.Process(target=exec, args=[SESSION, {"settings": settings, "environment": environment}])
        session.start()
        if chance.random() < 0.7:
            assert arrived.acquire(timeout=60)
            time.sleep(chance.random() * 0.04)
        else:
            time.sleep(chance.random() * 0.2)
        session.kill()
        session.join()
        killed.set()
        assert session.exitcode == -signal.SIGKILL
    before = entered(rootbench.plan(**settings).stored)
    provider.script = script

    replies = check(rootbench.run(**settings), turns=20)

    assert len(before) > KILLS / 4 and set(before) < set(replies) <= set(script.sent)


SESSION = "import os, rootbench; os.environ.update(environment); rootbench.run(**settings)"


def test_a_provider_that_fails_three_calls_in_ten(provider, settings, check, quick_retries, model):
    script, chance = Script(), random.Random(1)
    faults = [Raw(429, {}, {"Retry-After": "0"}), Raw(500, "oops"), Raw(200, {"error": "overloaded"}), Raw(200, "{")]
    provider.script = lambda request: chance.choice(faults) if chance.random() < 0.3 else script(request)
    settings.update(model=model, notify=lambda message: None)

    while (run := rootbench.run(**settings)).pending:
        assert provider.count < 1000

    assert sum(row.retries for row in run.rows) == provider.count - len(script.sent) > 10
    assert check(run) == sorted(script.sent)


@pytest.mark.parametrize("kilobytes", [64, 200])
def test_a_full_disk(provider, settings, arguments, check, tmp_path, kilobytes):
    """The run is on a small file system of its own, and is then moved to one with room."""
    provider.script = script = Script(turns=30)
    (disk := tmp_path / "disk").mkdir()
    run = [*COMMAND, *arguments(**{**settings, "out": disk / "run"})]
    inside = f'mount -t tmpfs -o size={kilobytes}k none {disk}; trap "cp -r {disk}/run {tmp_path}" EXIT; "$@"'
    own_mounts = ["unshare", "--mount", *["--map-current-user", "--keep-caps"] * bool(os.getuid())]
    if os.getuid():  # bubblewrap will not start with capabilities that it was not installed with.
        run = ["setpriv", "--inh-caps=-all", "--ambient-caps=-all", *run]

    full = subprocess.run([*own_mounts, "sh", "-c", inside, "sh", *run], capture_output=True, text=True)

    assert full.returncode == 1 and "No space left" in full.stderr and "Traceback" not in full.stderr, full.stderr
    assert script.sent
    assert check(rootbench.run(**settings), turns=30) == sorted(script.sent)


class Engine(socketserver.ThreadingUnixStreamServer):
    """The real engine behind a socket that can die as the engine's would, while other tests go on using it."""

    daemon_threads = True

    def __init__(self, path, real):
        super().__init__(str(path), None)
        self.real, self.connections = real, []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def finish_request(self, client, address):
        with socket.socket(socket.AF_UNIX) as engine:
            engine.connect(self.real)
            self.connections += [client, engine]
            threading.Thread(target=self.relay, args=[client, engine], daemon=True).start()
            self.relay(engine, client)

    def relay(self, source, target):
        with suppress(OSError):
            while data := source.recv(2**16):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    def die(self):
        self.shutdown()
        self.server_close()
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


def test_a_docker_engine_that_dies(provider, settings, check, tmp_path_factory):
    require_backend("docker")
    real = os.environ.get("DOCKER_HOST", "/var/run/docker.sock").removeprefix("unix://")
    engine, script = Engine(tmp_path_factory.mktemp("engine") / "s", real), Script()

    def fatal(request):
        if request.number == 20:
            engine.die()
        return script(request)

    provider.script = fatal
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DOCKER_HOST", f"unix://{engine.server_address}")
        stopped = rootbench.run(**{**settings, "sandbox": "docker"})
    assert len(stopped.pending) >= 5 and "in a row failed" in stopped.stopped

    assert check(rootbench.run(**{**settings, "sandbox": "docker"})) == sorted(script.sent)


def test_processes_that_race_for_one_folder(provider, settings, arguments, check):
    provider.script = script = Script()
    racers = [subprocess.Popen([*COMMAND, *arguments(**settings)], stderr=subprocess.PIPE, text=True) for _ in range(3)]
    endings = [(racer.communicate()[1], racer.returncode) for racer in racers]

    assert all(status == 0 or "another process" in errors for errors, status in endings), endings
    assert check(rootbench.plan(**settings).stored) == sorted(script.sent)
