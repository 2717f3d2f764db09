"""The real parts that tests need. A missing one fails in CI and skips elsewhere."""

import os
import shutil
from functools import cache
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]


def require(present, what):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def public_data(relative):
    path = REPOSITORY.parent / "shared" / "data" / relative
    require(path.exists(), f"the public data at {path}")
    return path


@cache
def _engine_answers():
    import docker

    try:
        return docker.from_env().ping()
    except docker.errors.DockerException:
        return False


def require_backend(name):
    """A pod's image is the one that Docker builds."""
    require(shutil.which("bwrap") if name == "bubblewrap" else _engine_answers(), name)
    if name == "kubernetes":
        from lab import cluster

        require(not (lack := cluster.missing()), lack)
