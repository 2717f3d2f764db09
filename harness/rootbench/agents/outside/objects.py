"""Call the user's Python object, on threads where it cannot hold up the run."""

import asyncio
import inspect
import pkgutil
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rootbench.agents.outside.kit import AsyncTools, EpisodeOver, Tools
from rootbench.agents.outside.runner import Assignment, Crash
from rootbench.errors import RootbenchError, UsageError

Function = Callable[[str, Any], Any]


def load_object(name: str, folder: Path) -> Function:
    """`folder` stays on the path, for what the agent imports later."""
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    try:
        found: Function = pkgutil.resolve_name(name)
    except (Exception, SystemExit) as error:
        raise UsageError(f"cannot load the agent {name}: {type(error).__name__}: {error}") from error
    try:
        inspect.signature(found).bind("prompt", "tools")
    except (TypeError, ValueError) as error:
        raise UsageError(f"the agent {name} must be callable as agent(prompt, tools): {error}") from error
    return found


@contextmanager
def side_loop() -> Iterator[asyncio.AbstractEventLoop]:
    """One loop for all of an agent's episodes, since an asynchronous client belongs to the loop that first used it."""
    loop, over = asyncio.new_event_loop(), asyncio.Event()

    def turn() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(over.wait())

    threading.Thread(target=turn, daemon=True).start()
    try:
        yield loop
    finally:
        loop.call_soon_threadsafe(over.set)


@dataclass(frozen=True)
class InProcess:
    function: Function
    loop: asyncio.AbstractEventLoop
    keys_hidden = False

    async def run(self, assignment: Assignment) -> Crash | None:
        if any(map(inspect.iscoroutinefunction, (self.function, type(self.function).__call__))):
            outcome = asyncio.run_coroutine_threadsafe(self._await(assignment), self.loop)
        else:
            outcome = Future()
            outcome.set_running_or_notify_cancel()
            threading.Thread(target=lambda: outcome.set_result(self._call(assignment)), daemon=True).start()
        error = await asyncio.wrap_future(outcome)
        if error is None or isinstance(error, EpisodeOver) or (isinstance(error, SystemExit) and not error.code):
            return None
        assignment.keep("stderr", "".join(traceback.format_exception(error)))
        return Crash("an exception", excused=isinstance(error, RootbenchError))

    def _call(self, assignment: Assignment) -> BaseException | None:
        try:
            if inspect.iscoroutine(result := self.function(assignment.prompt, Tools(assignment))):
                result.close()
                raise TypeError("the agent returned a coroutine; declare it, and any wrapper, with `async def`")
        except BaseException as error:
            return error
        return None

    async def _await(self, assignment: Assignment) -> BaseException | None:
        try:
            await self.function(assignment.prompt, AsyncTools(assignment))
        except BaseException as error:
            return error
        return None
