"""Open a scenario's sandbox for a person, as an agent would have it."""

import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from rootbench.errors import UsageError
from rootbench.sandboxes.backends import choose_backend, explained
from rootbench.sandboxes.executor import open_sandbox
from rootbench.sandboxes.sandbox import Sandbox
from rootbench.sandboxes.whitelist import load_whitelist
from rootbench.suites.sources import open_suite
from rootbench.suites.suite import select


@asynccontextmanager
async def visit(
    scenario: str, source: str | Path, whitelist: str, backend_name: str, notify: Callable[[str], None]
) -> AsyncIterator[tuple[str, Sandbox]]:
    """The scenario's page, and its sandbox."""
    rules, suite = load_whitelist(whitelist), open_suite(source, notify)
    if len(ids := select(suite, [scenario])) > 1:
        raise UsageError(f"{scenario!r} fits {len(ids)} scenarios; name one")
    backend = choose_backend(backend_name, f"shell-{os.getpid()}", [suite.root], notify)
    suite.fetch(ids, "scenario")
    chosen = suite.scenario(ids[0])
    with explained(backend):
        async with open_sandbox(backend, chosen.staged, rules) as sandbox:
            yield chosen.page, sandbox
