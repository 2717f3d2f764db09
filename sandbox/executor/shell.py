"""Run one command at a time, bounded in time, output and memory, and leave none of its processes behind."""

from __future__ import annotations

import contextlib
import os
import queue
import select
import signal
import threading
import time
from typing import Any

from executor.guard import SHELL, Guard
from executor.libc import spawn
from executor.output import Ends

REFUSED = 126
_MAX_PRINTED = 64 * 2**20
_STDIN = 0
_LOOK_SECONDS = 0.1


class Shell:
    def __init__(self, guard: Guard | None, environment: list[str], limits: dict[str, Any]) -> None:
        self._guard = guard
        self._environment = environment
        self._seconds: float = limits["command_seconds"]
        self._output_bytes: int = limits["output_bytes"]
        self._memory_bytes: int = limits["memory_bytes"]
        self._commands: queue.SimpleQueue[tuple[str, int, int]] = queue.SimpleQueue()
        self._statuses: queue.SimpleQueue[int] = queue.SimpleQueue()
        # Confinement belongs to a thread, so the rest of this process stays free to read the index.
        threading.Thread(target=self._start_commands, daemon=True).start()
        self._statuses.get()

    def run(self, request: dict[str, Any]) -> dict[str, Any]:
        refusal = self._guard.before(request) if self._guard else None
        if refusal:
            return {"output": "", "status": REFUSED, "refusal": refusal, "cut": None}
        (out, out_end), (err, err_end) = os.pipe(), os.pipe()
        streams = {out: Ends(self._output_bytes), err: Ends(self._output_bytes // 4)}
        self._commands.put((request["command"], out_end, err_end))
        cut = self._collect(streams)
        status = self._statuses.get()
        printed, errors = streams[out].text(), streams[err].text()
        refusal = self._guard.after(errors) if self._guard else None
        separator = "\n" if printed and errors and not printed.endswith("\n") else ""
        output = printed + separator + errors
        return {"output": output, "status": REFUSED if refusal else status, "refusal": refusal, "cut": cut}

    def _collect(self, streams: dict[int, Ends]) -> str | None:
        """Read until both streams close, and say why the command was stopped, if it was."""
        deadline, next_look = time.monotonic() + self._seconds, time.monotonic() + _LOOK_SECONDS
        unfinished, cut = list(streams), None
        while unfinished:
            for ready in select.select([_STDIN, *unfinished], [], [], max(next_look - time.monotonic(), 0))[0]:
                if ready == _STDIN:  # The harness sends nothing during a command, so it has gone.
                    os._exit(0)
                if chunk := os.read(ready, 2**16):
                    streams[ready].add(chunk)
                else:
                    unfinished.remove(ready)
                    os.close(ready)
            if unfinished and not cut and sum(stream.seen for stream in streams.values()) > _MAX_PRINTED:
                cut = "output"
            if unfinished and time.monotonic() >= next_look:
                cut = cut or self._look(deadline)
                next_look = time.monotonic() + _LOOK_SECONDS
            if cut:
                _kill_others()
        return cut

    def _look(self, deadline: float) -> str | None:
        from executor import restraint  # Most commands have ended before the first look.

        if time.monotonic() > deadline:
            return "time"
        restraint.give_way()
        return "memory" if restraint.memory_exceeds(self._memory_bytes) else None

    def _start_commands(self) -> None:
        nothing = os.open(os.devnull, os.O_RDONLY)
        if self._guard:
            self._guard.confine()
            self._environment += self._guard.environment
        self._statuses.put(0)
        while True:
            command, out, err = self._commands.get()
            shell = spawn([SHELL, "-c", "--", command, "bash"], self._environment, [nothing, out, err])
            self._statuses.put(_wait_for(shell))
            os.close(out)
            os.close(err)


def _wait_for(shell: int) -> int:
    """The shell's exit status, once it and everything that it started have ended."""
    while (ended := os.wait())[0] != shell:
        pass
    _kill_others()
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    code = os.waitstatus_to_exitcode(ended[1])
    return code if code >= 0 else 128 - code


def _kill_others() -> None:
    """As the first process of its namespace, reach all the rest, those that left their group included."""
    with contextlib.suppress(ProcessLookupError):
        os.kill(-1, signal.SIGKILL)
