"""A benchmark for agents that diagnose Kubernetes incidents.

import rootbench

run = rootbench.run(model="anthropic/claude-opus-4-7", repeats=1, budget=20)
print([(row.scenario, row.score, row.cost_usd) for row in run.rows])
"""

from typing import TYPE_CHECKING

from rootbench.errors import RootbenchError, UsageError

if TYPE_CHECKING:
    from rootbench.api import (
        audit_suite,
        compare,
        doctor,
        plan,
        report,
        results,
        route,
        run,
        scenarios,
        score,
        shell,
        swap,
    )

__all__ = [
    "RootbenchError",
    "UsageError",
    "audit_suite",
    "compare",
    "doctor",
    "plan",
    "report",
    "results",
    "route",
    "run",
    "scenarios",
    "score",
    "shell",
    "swap",
]


def __getattr__(name: str) -> object:
    """The API loads on first use, so that the command line starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'rootbench' has no attribute {name!r}")
    import importlib

    return getattr(importlib.import_module("rootbench.api"), name)
