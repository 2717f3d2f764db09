"""Start the user's program for one episode, and leave nothing of it behind."""

import asyncio
import os
import signal
import subprocess
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rootbench.agents.outside.command import Command
from rootbench.agents.outside.runner import KEPT_CHARACTERS, Assignment, Crash
from rootbench.agents.outside.usage import read_reports
from rootbench.agents.outside.veil import Veil
from rootbench.errors import RootbenchError

_STREAMS = {1: "stdout", 2: "stderr"}
_HELD_BYTES = 5 * KEPT_CHARACTERS
"""More than can be kept, so that a secret that this cuts in two is never part of what is."""
_CLOSING_SECONDS = 5


@dataclass(frozen=True)
class Program:
    command: Command
    veil: Veil | None
    scratch: Path
    """Holds the episodes' folders. The veil hides it, so that none reads another's notes."""

    @property
    def keys_hidden(self) -> bool:
        return self.veil is not None

    async def run(self, assignment: Assignment) -> Crash | None:
        with tempfile.TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True) as folder:
            usage = Path(folder, "usage.jsonl")
            transport, child = await self._start(assignment, usage)
            try:
                await child.exited.wait()
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(transport.get_pid(), signal.SIGKILL)
                try:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(child.closed.wait(), _CLOSING_SECONDS)
                finally:
                    transport.close()
                    self._collect(assignment, child, usage)
        if not (status := transport.get_returncode()):
            return None
        return Crash(f"exit status {status}" if status > 0 else f"signal {-status}", excused=status == os.EX_TEMPFAIL)

    async def _start(self, assignment: Assignment, usage: Path) -> tuple[asyncio.SubprocessTransport, "_Child"]:
        (start := usage.parent / "work").mkdir()
        variables = {
            "ROOTBENCH_PROMPT": assignment.prompt.replace("\0", "").encode(errors="replace").decode(),
            "ROOTBENCH_MCP_URL": assignment.url,
            "ROOTBENCH_USAGE_FILE": str(usage),
        }
        words = self.command.filled(variables)
        try:
            return await asyncio.get_running_loop().subprocess_exec(
                _Child,
                *(self.veil.around(words, usage.parent, start) if self.veil else words),
                cwd=start,
                env={**os.environ, **_without_proxy(), **self.command.environment, **variables, "PWD": str(start)},
                stdin=subprocess.DEVNULL,
                start_new_session=True,
            )
        except OSError as error:
            raise RootbenchError(f"cannot start {words[0]}: {error.strerror}") from error

    def _collect(self, assignment: Assignment, child: "_Child", usage: Path) -> None:
        for number, stream in _STREAMS.items():
            assignment.keep(stream, child.printed[number].decode(errors="replace"))
        try:
            assignment.reports.extend(read_reports(usage))
        except RootbenchError as error:
            assignment.warn(f"its usage report cannot be read, so its cost is unknown: {error}")


class _Child(asyncio.SubprocessProtocol):
    """Tells a program's exit from the closing of its streams, which something that it started may hold."""

    def __init__(self) -> None:
        self.printed = {number: bytearray() for number in _STREAMS}
        self.exited, self.closed = asyncio.Event(), asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self.printed[fd] += data
        del self.printed[fd][:-_HELD_BYTES]

    def process_exited(self) -> None:
        self.exited.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()


def _without_proxy() -> dict[str, str]:
    """A proxy could not reach our loopback, and would learn the secret."""
    listed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    hosts = listed if listed == "*" else ",".join(filter(None, [listed, "127.0.0.1"]))
    return {"no_proxy": hosts, "NO_PROXY": hosts}
