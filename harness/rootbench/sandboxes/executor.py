"""The harness's end of the conversation with a sandbox's executor, the same for every back end."""

import asyncio
import json
import signal
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import asdict
from typing import Any, Protocol

from rootbench.evidence.staging import Staged
from rootbench.sandboxes.sandbox import Limits, Result, SandboxError
from rootbench.sandboxes.syntax import outline
from rootbench.sandboxes.whitelist import Whitelist

COMMAND = ("/usr/bin/python3", "-I", "-S", "-B", "/opt/rootbench")
MAX_COMMAND_BYTES = 100_000

_GRACE_SECONDS = 60


class Channel(Protocol):
    """The standard streams of a running executor."""

    def send(self, line: bytes) -> None: ...

    async def receive(self) -> bytes:
        """The next line. Raises SandboxError if the sandbox has ended."""


class Backend(Protocol):
    name: str
    limits: Limits
    sets_limits: bool
    """If not, the executor sets them on itself."""

    def start(self, staged: Staged, whitelist: Whitelist) -> AbstractAsyncContextManager[Channel]: ...

    def sweep(self) -> None:
        """End every sandbox that carries this back end's label."""


class Executor:
    """A sandbox that is ready for commands."""

    def __init__(self, channel: Channel, whitelist: Whitelist, limits: Limits, greeting: Any) -> None:
        self._channel = channel
        self._whitelist = whitelist
        self._limits = limits
        self.programs: list[str] = greeting["programs"]
        self.enforcement: list[str] = greeting["enforcement"]
        self.permitted = whitelist.describe(self.programs)

    async def run(self, command: str) -> Result:
        if "\0" in command or len(command.encode(errors="replace")) > MAX_COMMAND_BYTES:
            return Result("", 2, f"[Not run: a command has no NUL and at most {MAX_COMMAND_BYTES:,} bytes.]")
        request = {"command": command, **({} if self._whitelist.is_open else vars(outline(command)))}
        reply = await _exchange(self._channel, request, self._limits.command_seconds + _GRACE_SECONDS)
        return Result(reply["output"], reply["status"], self._note(reply), bool(reply["refusal"]))

    def _note(self, reply: dict[str, Any]) -> str:
        if reply["refusal"]:
            return f"[Refused: {reply['refusal']}. You may run: {self.permitted}.]"
        if reply["cut"] == "time":
            return f"[Timed out after {self._limits.command_seconds:g} seconds.]"
        if reply["cut"] == "output":
            return "[Stopped for printing too much. Filter the output, or take its head.]"
        if reply["status"] == 128 + signal.SIGKILL:
            return f"[Killed, most likely out of memory: the limit is {self._limits.memory_bytes >> 20} MB.]"
        return f"[Exit status {reply['status']}.]" if reply["status"] else ""


@asynccontextmanager
async def open_sandbox(backend: Backend, staged: Staged, whitelist: Whitelist) -> AsyncIterator[Executor]:
    settings = {
        "whitelist": whitelist.for_executor(),
        "limits": asdict(backend.limits),
        "limit_self": not backend.sets_limits,
    }
    async with backend.start(staged, whitelist) as channel:
        yield Executor(channel, whitelist, backend.limits, await _exchange(channel, settings, _GRACE_SECONDS))


async def _exchange(channel: Channel, request: object, seconds: float) -> Any:
    channel.send(json.dumps(request).encode() + b"\n")
    try:
        async with asyncio.timeout(seconds):
            return json.loads(await channel.receive())
    except TimeoutError as error:
        raise SandboxError(f"the sandbox gave no answer in {seconds:g} seconds") from error
    except (OSError, ValueError) as error:
        raise SandboxError(f"the connection to the sandbox broke: {error}") from error


def ended(last_words: bytes) -> SandboxError:
    lines = last_words.decode(errors="replace").strip().splitlines()
    return SandboxError("the sandbox ended" + (f": {lines[-1]}" if lines else ""))
