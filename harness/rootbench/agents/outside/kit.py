"""What an agent in this process is handed beside its prompt."""

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from typing import Any

from rootbench.agents.outside.runner import Assignment
from rootbench.agents.outside.usage import Report
from rootbench.agents.tools import SHELL, SUBMIT

Entries = Sequence[str | Mapping[str, Any]]


class EpisodeOver(BaseException):
    """Stops an agent that goes on calling. Frameworks would hand an ordinary exception to their model."""


class _Kit:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self.mcp_url = assignment.url

    def report_usage(self, **usage: Any) -> None:
        self._assignment.reports.append(Report(**usage))

    def _shell(self, command: str) -> Future[str]:
        return self._ask(SHELL.name, {"command": command})

    def _submit(self, root_causes: Entries, status: str, ruled_out: Entries) -> Future[str]:
        return self._ask(SUBMIT.name, {"root_causes": root_causes, "status": status, "ruled_out": ruled_out})

    def _ask(self, name: str, arguments: object) -> Future[str]:
        if self._assignment.desk.closed:
            raise EpisodeOver
        return self._assignment.desk.ask(name, arguments)


class Tools(_Kit):
    """For a plain function. Each call returns what a model would be told."""

    def shell(self, command: str) -> str:
        return self._shell(command).result()

    def submit(self, root_causes: Entries, status: str = "diagnosed", ruled_out: Entries = ()) -> str:
        return self._submit(root_causes, status, ruled_out).result()


class AsyncTools(_Kit):
    """For a coroutine function."""

    async def shell(self, command: str) -> str:
        return await asyncio.wrap_future(self._shell(command))

    async def submit(self, root_causes: Entries, status: str = "diagnosed", ruled_out: Entries = ()) -> str:
        return await asyncio.wrap_future(self._submit(root_causes, status, ruled_out))
