"""A snapshot as one .tar.xz file."""

import lzma
import shutil
import tarfile
import tempfile
from pathlib import Path, PurePosixPath

from rootbench.errors import RootbenchError
from rootbench.evidence.format import EVIDENCE
from rootbench.evidence.staging import evidence_files

MAX_BYTES = 4 * 2**30
MAX_MEMBERS = 50_000
_CHUNK = 2**20


def pack(folder: Path, archive: Path) -> None:
    """Archive the evidence in `folder`, and nothing else. The same evidence gives the same bytes."""
    files = evidence_files(folder, EVIDENCE)
    if not files:
        raise RootbenchError(f"{folder} holds no evidence to pack")
    archive.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=archive.parent) as scratch:
        draft = Path(scratch, "draft")
        with tarfile.open(draft, "w:xz", format=tarfile.PAX_FORMAT) as tar:
            for path in files:
                # A new TarInfo has no owner and no time, which would differ from one machine to the next.
                member = tarfile.TarInfo(path.relative_to(folder).as_posix())
                member.size = path.stat().st_size
                with path.open("rb") as content:
                    tar.addfile(member, content)
        draft.replace(archive)


def unpack(archive: Path, target: Path) -> Path:
    """Extract into the new folder `target`, and return the snapshot's folder: `target`, or its only child."""
    target.mkdir()
    try:
        _extract(archive, target)
        folder = _snapshot_in(target)
    except (EOFError, OSError, RecursionError, ValueError, lzma.LZMAError, tarfile.TarError) as error:
        shutil.rmtree(target)
        reason = "it is truncated" if isinstance(error, EOFError) else error
        raise RootbenchError(f"{archive} cannot be read as a .tar.xz snapshot: {reason}") from error
    return folder


def _snapshot_in(target: Path) -> Path:
    children = list(target.iterdir())
    for folder in [target, *children] if len(children) == 1 else [target]:
        if evidence_files(folder, EVIDENCE):
            return folder
    raise ValueError("it has no evidence at its top, or in a single folder there")


class _BoundedStream(lzma.LZMAFile):
    """tarfile reads an extended header whole, whatever size it claims."""

    def read(self, size: int | None = -1) -> bytes:
        if size is None or not 0 <= size <= _CHUNK:
            raise ValueError("a file header is too large")
        _check_size(self.tell() + size)
        return super().read(size)


def _extract(archive: Path, target: Path) -> None:
    with _BoundedStream(archive) as stream, tarfile.open(fileobj=stream, mode="r:") as tar:
        for count, member in enumerate(tar, 1):
            if count > MAX_MEMBERS:
                raise ValueError(f"it holds more than {MAX_MEMBERS:,} files")
            name = PurePosixPath(member.name)
            if name.is_absolute() or ".." in name.parts:
                raise ValueError(f"{member.name[:200]!r} lies outside the snapshot")
            if member.isdir():
                continue
            if not member.isfile() or member.issparse():
                raise ValueError(f"{member.name[:200]!r} is not a plain file")
            _check_size(member.offset_data + member.size)
            if any(name.match(pattern) for pattern in EVIDENCE) and (content := tar.extractfile(member)):
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                with (target / name).open("wb") as out:
                    shutil.copyfileobj(content, out, _CHUNK // 2)
        # xz keeps its checksum at the very end, past the point where tarfile stops reading.
        while stream.read(_CHUNK):
            pass


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"it unpacks to more than {MAX_BYTES / 2**30:g} GB; use a folder")
