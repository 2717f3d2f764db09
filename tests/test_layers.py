"""A package imports only those below it, and no agent can reach a suite."""

import ast
import sys

import rootbench
from tests.support.parts import REPOSITORY

LAYERS = [
    "cli",
    "api",
    "audit",
    "routing",
    "analysis",
    "runs",
    "agents",
    "suites",
    "sandboxes",
    "models",
    "evidence",
    "scoring",
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def rank(name):
    return LAYERS.index(name) if name in LAYERS else len(LAYERS)


def test_imports_go_one_way():
    package = REPOSITORY / "harness/rootbench"
    edges = {
        (path.relative_to(package).parts[0].removesuffix(".py"), name.split(".")[1])
        for path in package.rglob("*.py")
        for name in imports(path)
        if name.startswith("rootbench.")
    }
    assert ("runs", "agents") in edges and ("agents", "suites") not in edges
    assert [(a, b) for a, b in edges if rank(a) > rank(b) and not a.startswith("__")] == []


def test_no_function_of_the_api_is_shadowed_by_a_module():
    assert {path.stem for path in (REPOSITORY / "harness/rootbench").iterdir()}.isdisjoint(rootbench.__all__)


def test_the_sandbox_needs_only_the_standard_library():
    used = {name.split(".")[0] for path in (REPOSITORY / "sandbox").rglob("*.py") for name in imports(path)}
    assert used - sys.stdlib_module_names == {"executor", "replay"}
