"""A snapshot as one .tar.xz file."""

import lzma
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from rootbench.errors import RootbenchError
from rootbench.evidence.format import EVIDENCE
from rootbench.evidence.links import evidence_files

MAX_BYTES = 4 * 2**30
MAX_MEMBERS = 50_000
_CHUNK = 2**20
_MAX_HEADER_BYTES = 2**16
_MAX_HEADER_FIELDS = 100
_MAX_DEPTH = 3
"""Of evidence within a single top folder."""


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
    except (EOFError, MemoryError, OSError, RecursionError, ValueError, lzma.LZMAError, tarfile.TarError) as error:
        shutil.rmtree(target)
        reason = "it is truncated" if isinstance(error, EOFError) else str(error) or "it needs too much memory"
        raise RootbenchError(f"{archive} cannot be read as a .tar.xz snapshot: {reason}") from error
    return folder


def _snapshot_in(target: Path) -> Path:
    children = list(target.iterdir())
    for folder in [target, *children] if len(children) == 1 else [target]:
        if evidence_files(folder, EVIDENCE):
            return folder
    raise ValueError("it has no evidence at its top, or in a single folder there")


class _BoundedStream(lzma.LZMAFile):
    """tarfile reads a member's extended headers whole, whatever their size and number."""

    allowance = _MAX_HEADER_BYTES

    def read(self, size: int | None = -1) -> bytes:
        if size is None or not 0 <= size <= self.allowance:
            raise ValueError("a file header is too large")
        self.allowance -= size
        _check_size(self.tell() + size)
        return super().read(size)


def _members(tar: tarfile.TarFile, stream: _BoundedStream) -> Iterator[tarfile.TarInfo]:
    while member := tar.next():
        if len(member.pax_headers) > _MAX_HEADER_FIELDS:
            raise ValueError("a file header is too large")
        tar.members.clear()  # type: ignore[attr-defined]  # It would keep every header.
        stream.allowance = MAX_BYTES
        yield member
        stream.allowance = _MAX_HEADER_BYTES
    stream.allowance = MAX_BYTES + _CHUNK


def _extract(archive: Path, target: Path) -> None:
    with _BoundedStream(archive) as stream, tarfile.open(fileobj=stream, mode="r:") as tar:
        for count, member in enumerate(_members(tar, stream), 1):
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
            wanted = len(name.parts) <= _MAX_DEPTH and any(map(name.match, EVIDENCE))
            if wanted and (content := tar.extractfile(member)):
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                with (target / name).open("wb") as out:
                    shutil.copyfileobj(content, out, _CHUNK // 2)
        # xz keeps its checksum at the very end, past the point where tarfile stops reading.
        while stream.read(_CHUNK):
            pass


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"it unpacks to more than {MAX_BYTES / 2**30:g} GB; use a folder")
