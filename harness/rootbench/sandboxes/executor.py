"""The harness's end of the conversation with a sandbox's executor, the same for every back end."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from dataclasses import asdict
from typing import Any, Protocol

from rootbench.evidence.staging import Staged
from rootbench.sandboxes.sandbox import Limits, Result, SandboxError
from rootbench.sandboxes.syntax import outline
from rootbench.sandboxes.whitelist import Whitelist

COMMAND = ("/usr/bin/python3", "-I", "-S", "-B", "/opt/rootbench")
MAX_COMMAND_BYTES = 100_000

_GRACE_SECONDS = 60
_SLACK_SECONDS = 5
_KILLED = 137  # A shell's status for SIGKILL, which Python on Windows cannot name.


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
    starts_at_once: int | None
    """Where a start is all this machine's work, more at once only make every one of them late."""

    def start(self, staged: Staged, whitelist: Whitelist) -> AbstractAsyncContextManager[Channel]: ...

    def sweep(self) -> None:
        """End every sandbox that carries this back end's label."""


class Executor:
    """A sandbox that is ready for commands, once started."""

    def __init__(self, backend: Backend, staged: Staged, whitelist: Whitelist, lifetime: AsyncExitStack) -> None:
        self._backend, self._staged, self._whitelist = backend, staged, whitelist
        self._limits, self._is_open = backend.limits, whitelist.is_open
        self._lifetime = lifetime
        self._history: list[str] = []

    async def start(self) -> None:
        """A new sandbox takes the place of any earlier one."""
        settings = {
            "whitelist": self._whitelist.for_executor(),
            "limits": asdict(self._limits),
            "limit_self": not self._backend.sets_limits,
            "scratch_options": self._limits.scratch_options,
        }
        await self._lifetime.aclose()
        self._channel = await self._lifetime.enter_async_context(self._backend.start(self._staged, self._whitelist))
        greeting = await _exchange(self._channel, settings, _GRACE_SECONDS)
        self.programs: list[str] = greeting["programs"]
        self.enforcement: list[str] = greeting["enforcement"]
        self.permitted = self._whitelist.describe(self.programs)

    async def run(self, command: str) -> Result:
        if "\0" in command or len(command.encode(errors="replace")) > MAX_COMMAND_BYTES:
            return Result("", 2, f"[Not run: a command has no NUL and at most {MAX_COMMAND_BYTES:,} bytes.]")
        began = time.monotonic()
        try:
            reply = await self._ask(command)
        except SandboxError:
            # A failure of ours earns the episode another try, which an agent must not be able to bring about.
            if not await self._ends_another(command, 2 * (time.monotonic() - began) + _SLACK_SECONDS):
                raise
            self._history.clear()
            await self.start()
            await self._ask("true")  # If any command at all ends a sandbox, the failure is ours after all.
            return Result("", _KILLED, "[The command ended the sandbox, most likely out of memory. /tmp is now empty.]")
        self._history.append(command)
        return Result(reply["output"], reply["status"], self._note(reply), bool(reply["refusal"]))

    async def _ask(self, command: str) -> Any:
        request = {"command": command, **({} if self._is_open else vars(outline(command)))}
        return await _exchange(self._channel, request, self._limits.command_seconds + _GRACE_SECONDS)

    async def _ends_another(self, command: str, seconds: float) -> bool:
        """Whether the same commands end a new sandbox too. The last one gets that long to do so."""
        await self.start()
        try:
            for earlier in self._history:
                await self._ask(earlier)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._ask(command), seconds)
        except SandboxError:
            return True
        return False

    def _note(self, reply: dict[str, Any]) -> str:
        if reply["refusal"]:
            return f"[Refused: {reply['refusal']}. You may run: {self.permitted}.]"
        if reply["cut"] == "time":
            return f"[Timed out after {self._limits.command_seconds:g} seconds.]"
        if reply["cut"] == "output":
            return "[Stopped for printing too much. Filter the output, or take its head.]"
        if reply["cut"] == "memory" or reply["status"] == _KILLED:
            return f"[Killed, most likely out of memory: the limit is {self._limits.memory_bytes >> 20} MB.]"
        return f"[Exit status {reply['status']}.]" if reply["status"] else ""


@asynccontextmanager
async def open_sandbox(backend: Backend, staged: Staged, whitelist: Whitelist) -> AsyncIterator[Executor]:
    async with AsyncExitStack() as lifetime:
        sandbox = Executor(backend, staged, whitelist, lifetime)
        await sandbox.start()
        yield sandbox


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
