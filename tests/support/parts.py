"""The real parts that tests need. A missing one fails in CI and skips elsewhere."""

import os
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
