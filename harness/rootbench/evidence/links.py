"""Pick a folder's evidence so that no link can pass off a key, or a file from elsewhere, as part of it."""

import os
from collections.abc import Iterable
from pathlib import Path

from rootbench.errors import RootbenchError

_KEYS = ("*.yaml", "metadata.json")


def evidence_files(folder: Path, patterns: Iterable[str]) -> list[Path]:
    """The files of `folder` that the allow-list `patterns` picks."""
    patterns, home = list(patterns), _real(folder)
    picked = {path for pattern in patterns for path in folder.glob(pattern)}
    # A glob passes over a link that leads nowhere, and the snapshot would quietly lack that file.
    picked.update(folder / name for name in patterns if (folder / name).is_symlink())
    files = sorted(path for path in picked if path.is_file() or path.is_symlink())
    keys = {_identity(key): key for pattern in _KEYS for key in folder.glob(pattern) if key.is_file()}
    for path in files:
        target = _real(path)
        if not path.is_file() or (target != home / path.relative_to(folder) and not _in_hub_cache(target, home)):
            raise RootbenchError(f"{path} is a link, which could show an agent any file; put a copy there")
        if key := keys.get(_identity(path)):
            raise RootbenchError(f"{path} is a link to {key.name}, which would show an agent the key")
    return files


def lies_within(path: Path, folder: Path) -> bool:
    """Whether it still does once links are followed."""
    target, home = _real(path), _real(folder)
    return target.is_relative_to(home) or _in_hub_cache(target, home)


def _in_hub_cache(target: Path, home: Path) -> bool:
    """The Hugging Face cache keeps every file as a link into the `blobs` folder of its repository."""
    return target.parent.name == "blobs" and home.is_relative_to(target.parent.with_name("snapshots"))


def _real(path: Path) -> Path:
    """Unlike `Path.resolve`, this does not raise on links that go in a circle."""
    return Path(os.path.realpath(path))


def _identity(path: Path) -> tuple[int, int]:
    return (status := path.stat()).st_dev, status.st_ino
