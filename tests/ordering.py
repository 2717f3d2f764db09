"""Hand out the slowest files first, so that none is left running alone at the end.

By itself xdist starts with the files that have the most tests, and the slowest have few.
"""

import pytest

SLOWEST = (
    "tests/sandboxes/test_conformance.py",
    "tests/bundled/test_package.py",
    "tests/runs/test_command_line.py",
    "tests/sandboxes/test_pods.py",
    "tests/probes/test_probes.py",
    "tests/runs/test_disturbances.py",
    "tests/models/test_protocols.py",
    "tests/capture/test_cluster.py",
    "tests/lab/test_cluster.py",
    "tests/replay/test_against_live.py",
    "tests/sandboxes/test_runaways.py",
    "tests/agents/test_designs.py",
    "tests/bundled/test_docs.py",
    "tests/runs/test_resume.py",
    "tests/routing/test_route.py",
    "tests/lab/test_scenarios.py",
    "tests/agents/test_gate.py",
    "tests/outside/test_programs.py",
    "tests/runs/test_money.py",
)


def pytest_configure(config):
    config.option.loadscopereorder = False


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    rank = {file: number for number, file in enumerate(SLOWEST)}
    items.sort(key=lambda item: rank.get(item.nodeid.partition("::")[0], len(rank)))
