"""Take an outside agent's calls, from any thread, one at a time and within the turn cap."""

import asyncio
import json
import time
from concurrent.futures import Future
from contextlib import suppress

from rootbench.agents.agent import StopReason
from rootbench.agents.responding import turns_warning
from rootbench.agents.tools import Toolbox
from rootbench.evidence.secrecy import Scrubber
from rootbench.models.model import Json, ToolCall

OVER = "[Not run: the episode is over. Stop now.]"
LATE_CALLS = 5
"""An agent that makes so many calls after the end is spending money, not winding up."""


class Desk:
    def __init__(self, tools: Toolbox, max_turns: int, scrubber: Scrubber) -> None:
        self._tools = tools
        self._max_turns = max_turns
        self._scrubber = scrubber
        self._loop = asyncio.get_running_loop()
        self._waiting: asyncio.Queue[tuple[str, Json | None, Future[str]]] = asyncio.Queue()
        self.closed = False
        self.ending: StopReason | None = None
        self.ended_at: float | None = None

    def ask(self, name: str, arguments: object) -> Future[str]:
        """A caller that hangs up cannot cut a command short, which would leave the sandbox a reply behind."""
        call = ToolCall.parse("", name, json.dumps(self._scrubber.data(arguments)), cut_off=False)
        reply: Future[str] = Future()
        reply.set_running_or_notify_cancel()
        try:
            self._loop.call_soon_threadsafe(self._admit, self._scrubber.known(name), call.arguments, reply)
        except RuntimeError:  # The whole run has ended.
            reply.set_result(OVER)
        return reply

    async def serve(self, grace_seconds: float) -> None:
        """Answer calls until the episode ends, and then leave the agent time to wind up and report its usage."""
        try:
            while self.ending is None:
                name, arguments, reply = await self._waiting.get()
                result = OVER
                try:
                    result = await self._take_turn(name, arguments)
                finally:
                    reply.set_result(result)
            with suppress(TimeoutError):
                async with asyncio.timeout(grace_seconds):
                    for _ in range(LATE_CALLS):
                        (await self._waiting.get())[2].set_result(OVER)
        finally:
            self.closed = True
            while not self._waiting.empty():
                self._waiting.get_nowait()[2].set_result(OVER)

    def stop_clock(self) -> None:
        """Winding up is no part of an episode's time."""
        self.ended_at = self.ended_at or time.monotonic()

    def _admit(self, name: str, arguments: Json | None, reply: Future[str]) -> None:
        if self.closed:
            reply.set_result(OVER)
        else:
            self._waiting.put_nowait((name, arguments, reply))

    async def _take_turn(self, name: str, arguments: Json | None) -> str:
        result = await self._tools.call(name, arguments)
        turns_left = self._max_turns - self._tools.calls
        if self._tools.answer or not turns_left:
            self.ending = "submitted" if self._tools.answer else "max_turns"
            self.stop_clock()
        note = turns_warning(turns_left) if turns_left else "[No turns left. The episode is over.]"
        return result if self._tools.answer or not note else f"{result}\n{self._tools.tell('user', note)}"
