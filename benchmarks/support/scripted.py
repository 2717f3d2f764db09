"""A scripted model whose own cost stays out of the harness's time, and a checked run against it.

The tests' provider parses each request's whole history. This one finds the last tool result in the bytes.
"""

import re
import time
from dataclasses import dataclass
from itertools import cycle, islice

import rootbench
from benchmarks.support.timing import timed
from tests.support import provider
from tests.support.product import COMMAND
from tests.support.provider import Provider, Raw, Request, Say, shell

_LAST_CALL = re.compile(rb'"call_turn(\d+)_')


@dataclass(frozen=True)
class Step:
    command: str
    sign: str
    """Plain ASCII that the command must print."""


@dataclass(frozen=True)
class Investigation:
    """A script that goes round its steps, and answers in its last turn."""

    steps: list[Step]
    turns: int
    answer: Say

    @property
    def taken(self):
        return list(islice(cycle(self.steps), self.turns - 1))

    def __call__(self, turn, latest):
        if turn > 1 and (step := self.steps[(turn - 2) % len(self.steps)]).sign.encode() not in latest:
            raise ValueError(f"`{step.command}` did not print {step.sign!r}: {latest[:400]}")
        return self.answer if turn >= self.turns else shell(self.steps[(turn - 1) % len(self.steps)].command)


class _Handler(provider._Handler):
    _room = b""

    def do_POST(self):
        began, server = time.perf_counter(), self.server
        latest = self._read_latest(int(self.headers["Content-Length"]))
        turn = int(found[1]) + 1 if (found := _LAST_CALL.match(latest)) else 1
        try:
            reply = _encoded(server.script(turn, latest), provider.PROTOCOLS[self.path], turn)
        except ValueError as error:
            reply = Raw(400, {"error": {"type": "invalid_request_error", "message": str(error)}})
        # The server's work is part of the delay, not added to it.
        time.sleep(max(began + server.delay - time.perf_counter(), 0))
        server.held.append(time.perf_counter() - began)
        self._send(reply)

    def _read_latest(self, size):
        """The connection keeps its buffer: fresh memory for each long history costs more than receiving it."""
        if size > len(self._room):
            self._room = bytearray(2 * size)
        self.rfile.readinto(memoryview(self._room)[:size])
        return bytes(self._room[max(self._room.rfind(b'"call_turn', 0, size), 0) : size])


def _encoded(say, protocol, turn):
    request = Request(protocol, {}, {}, f"turn{turn}")
    if protocol == "compatible":
        return Raw(200, provider._chat(say, request))
    return provider.stream((provider._messages if protocol == "anthropic" else provider._responses)(say, request))


class Scripted(Provider):
    """Its script is a function of the turn, and of the request's bytes from the last tool result on."""

    def __init__(self, script=None, delay=0):
        super().__init__(script, keep=False)
        self.RequestHandlerClass = _Handler
        self.delay = delay
        self.held = []
        """For each request, the seconds until its reply."""

    def settings(self, name="compatible/scripted"):
        return {"model": name, "base_url": self.url, "price": "1,0.1,5"}


def flags(settings):
    return [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]


def check_solved(run, episodes, turns=None):
    rows = rootbench.results(run)
    assert len(rows) == episodes, f"{len(rows)} episodes finished, of {episodes}"
    for row in rows:
        faults = row.denied_commands + row.rejected_submissions + row.retries
        assert row.score == 1 and not faults and turns in (None, row.turns), row


def timed_run(model, episodes, **settings):
    """Time `rootbench run` on the model's investigation. Also returns the CPU seconds that the model's server used."""
    model.held.clear()
    before = time.process_time()
    done = timed([*COMMAND, "run", *flags(model.settings() | settings)])
    server_cpu = time.process_time() - before
    check_solved(settings["out"], episodes, model.script.turns)
    assert len(model.held) == episodes * model.script.turns
    return done, server_cpu
