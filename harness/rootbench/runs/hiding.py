"""The places on this machine where an outside agent could read an answer."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs

from rootbench import locations
from rootbench.runs.store import MANIFEST

_PACKED = ("scenarios", "snapshots")
_TELLING = ("lab", "docs", "tests", "dist", "README.md")
"""The parts of our own checkout that speak of the bundled faults."""


def places_with_keys(suite: Path, run: Path, needed: Sequence[Path]) -> list[Path]:
    """`needed` is the agent's own code. It spares a part of our checkout, but never a suite."""
    ours = locations.bundled("scenarios").parent
    suites = [part for root in (suite, ours) for part in _parts(root.resolve())]
    telling = [ours / name for name in _TELLING if not any(path.is_relative_to(ours / name) for path in needed)]
    linked = [path for part in suites for depth in ("*", "*/*") for path in part.glob(depth) if path.is_symlink()]
    places = [path.resolve() for path in (*suites, *telling, *linked, run)]
    runs = [path for folder in {run.resolve().parent, Path("runs"), ours / "runs"} for path in _runs_in(folder)]
    caches = [locations.cache(), Path(platformdirs.user_cache_dir("rootbench"))]
    return [*places, *runs, *caches, *(path for place in places for path in _in_git(place))]


def _parts(root: Path) -> list[Path]:
    """A packed suite may be the top of a checkout, which also holds a virtual environment and the user's agent."""
    parts = [root / name for name in _PACKED]
    return parts if all(part.is_dir() for part in parts) and any(parts[0].glob("*.yaml")) else [root]


def _runs_in(folder: Path) -> Iterator[Path]:
    with suppress(OSError):
        yield from (path for path in folder.iterdir() if os.path.isfile(path / MANIFEST) and (path / "keys").is_dir())


def _in_git(place: Path) -> Iterator[Path]:
    """The history of each repository that `place` lies in, and the same place in its other work trees."""
    for top in (place, *place.parents):
        if not os.path.exists(top / ".git"):
            continue
        own = next(_pointed_at(top / ".git"), top / ".git")
        common = next(_pointed_at(own / "commondir"), own)
        yield from (own, common, *_pointed_at(common / "objects/info/alternates", common / "objects"))
        trees = [marker for link in common.glob("worktrees/*/gitdir") for marker in _pointed_at(link)]
        yield from (marker.parent / place.relative_to(top) for marker in (common, *trees) if marker.name == ".git")


def _pointed_at(file: Path, base: Path | None = None) -> Iterator[Path]:
    with suppress(OSError):
        for line in filter(None, os.fsdecode(file.read_bytes()).splitlines()):
            yield ((base or file.parent) / line.removeprefix("gitdir: ")).resolve()
