"""Stage a snapshot in ITBench's format or ours, from a folder or an archive."""

import shutil
from collections.abc import Callable
from pathlib import Path

from rootbench.errors import RootbenchError
from rootbench.evidence.format import ALERTS, EVIDENCE
from rootbench.evidence.links import evidence_files
from rootbench.evidence.staging import Staged, link, stage_once

RECIPE = "snapshot 6"


def stage(source: Path) -> Staged:
    """The evidence in `source`, ready to mount. Only the first call for the same files does any work."""
    try:
        if source.is_dir():
            files = _placed(source)
            # In the Hugging Face cache a file's real path is a hash, which leaves out its name.
            recipe = "\n".join([RECIPE, *files])
            return stage_once(recipe, files.values(), lambda staged: _build(staged, source, files))
        return stage_once(RECIPE, [source], lambda staged: build_from_archive(staged, source))
    except (OSError, ValueError) as error:
        raise RootbenchError(f"cannot stage {source}: {error}") from error


def _placed(folder: Path) -> dict[str, Path]:
    """The evidence files, by their place in the staged snapshot."""
    places = {}
    for path in evidence_files(folder, EVIDENCE):
        name = path.relative_to(folder).as_posix()
        places[f"{ALERTS}/{name}" if name.startswith("alerts_") else name] = path
    return places


def _build(staged: Staged, source: Path, files: dict[str, Path]) -> None:
    from rootbench.evidence.derive import derive  # A cached snapshot needs none of what this imports.

    for name, path in files.items():
        link(path, staged.snapshot / name)
    try:
        derive(staged)
    except RootbenchError as error:
        raise RootbenchError(f"{source}: {str(error).replace(f'{staged.snapshot}/', '')}") from error


def build_from_archive(staged: Staged, archive: Path, alter: Callable[[Path], None] = lambda folder: None) -> None:
    from rootbench.evidence.archive import unpack

    scratch = staged.root / "unpacked"
    alter(folder := unpack(archive, scratch))
    _build(staged, archive, _placed(folder))
    shutil.rmtree(scratch)
