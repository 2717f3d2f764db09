"""One episode of an outside agent: the prompt and tools of our loop, with the user's code in the loop's place."""

import asyncio
import secrets
from collections.abc import Callable

from rootbench.agents.agent import StopReason, Task
from rootbench.agents.design import Design
from rootbench.agents.outside.desk import Desk
from rootbench.agents.outside.runner import KEPT_CHARACTERS, Assignment, Runner, finish
from rootbench.agents.outside.usage import Report
from rootbench.agents.prompting import open_conversation
from rootbench.agents.tools import Toolbox
from rootbench.errors import RootbenchError
from rootbench.evidence.secrecy import Scrubber
from rootbench.models.model import Json

GRACE_SECONDS = 60
"""After its answer, an agent may ask its model for a last word before it reports its usage."""


class Outside:
    def __init__(
        self, runner: Runner, design: Design, log: Callable[[Json], None], warn: Callable[[str], None]
    ) -> None:
        self.runner = runner
        self._design = design
        self._log = log
        self._secret = secrets.token_hex(24)
        self._scrubber = Scrubber(self._secret)
        self._notify = warn
        self._last_words = ""
        self._desk: Desk | None = None
        self.reports: list[Report] = []
        self.was_stopped = False
        """Whether we ended it, and so perhaps a request that it never reported."""

    @property
    def ending(self) -> StopReason | None:
        """Known once it has answered or used up its turns."""
        return self._desk.ending if self._desk else None

    @property
    def ended_at(self) -> float | None:
        return self._desk.ended_at if self._desk else None

    async def investigate(self, task: Task, tools: Toolbox) -> StopReason:
        from rootbench.agents.outside.server import serve_tools

        prompt = open_conversation(task, self._design, tools, turn="tool call")
        self._desk = desk = Desk(tools, self._design.max_turns, self._scrubber)
        async with serve_tools(tools.offered, desk, self._secret) as url:
            text = f"{prompt.system}\n\n{prompt.user}"
            serving = asyncio.create_task(desk.serve(GRACE_SECONDS))
            running = asyncio.create_task(
                self.runner.run(Assignment(text, url, desk, self._keep, self._warn, self.reports))
            )
            try:
                await asyncio.wait([serving, running], return_when=asyncio.FIRST_COMPLETED)
            finally:
                desk.stop_clock()
                self.was_stopped = running.cancel()
                serving.cancel()
                await finish(serving, running)
        if not serving.cancelled():
            serving.result()  # A sandbox that failed leaves the episode pending, whatever the agent made of it.
        if crash := None if running.cancelled() else running.result():
            self._log({"type": "message", "role": "note", "text": f"The agent ended with {crash.how}."})
        if desk.ending:
            return desk.ending
        if crash and crash.excused:
            raise RootbenchError(f"the agent asked to be run again{self._last_words}")
        self._warn((f"crashed with {crash.how}" if crash else "ended without an answer") + self._last_words)
        return "crashed" if crash else "gave_up"

    def _warn(self, text: str) -> None:
        self._notify(self._scrubber.output(text))

    def _keep(self, stream: str, printed: str) -> None:
        if not (text := self._scrubber.output(printed).rstrip()):
            return
        cut = "[The start is left out.]\n" * (len(text) > KEPT_CHARACTERS)
        self._log({"type": "message", "role": stream, "text": cut + text[-KEPT_CHARACTERS:]})
        if stream == "stderr":
            self._last_words = f": {text.splitlines()[-1].strip()[:300]}"
