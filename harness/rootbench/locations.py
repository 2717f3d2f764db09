"""Where the bundled data and the cache are."""

import os
from pathlib import Path
from typing import Literal

import platformdirs

PACKAGE = Path(__file__).resolve().parent


def bundled(name: Literal["sandbox", "scenarios", "snapshots"]) -> Path:
    """A data folder: inside the package in a wheel, at the top of the checkout in an editable install."""
    in_wheel = PACKAGE / "data"
    return (in_wheel if in_wheel.is_dir() else PACKAGE.parents[1]) / name


def cache() -> Path:
    """Everything here can be made again, so it is safe to delete while no run is going."""
    return Path(os.environ.get("ROOTBENCH_CACHE") or platformdirs.user_cache_dir("rootbench")).resolve()
