"""The run folder: read it, and add to it so that no crash loses or doubles what was there."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count, pairwise
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from rootbench.documents import read_json, reading, replace_text
from rootbench.errors import RootbenchError
from rootbench.models.model import Json
from rootbench.runs.records import FORMAT, Episode, Manifest, Slot
from rootbench.suites.suite import Marking

MANIFEST = "run.json"
EPISODES = "episodes.jsonl"
TRANSCRIPTS = "transcripts"


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def exists(self) -> bool:
        return (self.path / MANIFEST).is_file()

    @property
    def label(self) -> str:
        """Marks this folder's sandboxes, and not those of a copy of it."""
        return _digest(f"{os.getuid()} {self.path.resolve()}")

    def cache_key(self, transcript: Path) -> str:
        """Tells a provider which requests are of one attempt, before a pause and after it."""
        return _digest(f"{self.label} {transcript.name}")

    def manifest(self) -> Manifest:
        if not self.exists:
            raise RootbenchError(f"{self.path} is not a run: it has no {MANIFEST}")
        data = read_json(self.path / MANIFEST, dict[str, Any])
        if data.get("format") != FORMAT:
            raise RootbenchError(f"{self.path} has run format {data.get('format')}; this release reads {FORMAT}")
        with reading(self.path / MANIFEST):
            return Manifest.model_validate(data)

    def episodes(self) -> list[Episode]:
        episodes = []
        for number, line in enumerate(_whole_lines(self.path / EPISODES), start=1):
            with reading(f"{self.path / EPISODES}, line {number}"):
                episodes.append(Episode.model_validate_json(line))
        return episodes

    def marking(self, scenario: str) -> Marking:
        path = self._marking_path(scenario)
        with reading(path):
            return Marking.from_json(json.loads(path.read_bytes()))

    def transcripts(self) -> set[str]:
        return {path.name for path in (self.path / TRANSCRIPTS).glob("*.jsonl")}

    def events(self, transcript: str) -> list[Json]:
        with reading(path := self.path / TRANSCRIPTS / Path(transcript).name):
            return [json.loads(line) for line in _whole_lines(path)]

    def check_free(self) -> None:
        """A new run goes only where it can overwrite nothing."""
        if self.path.exists() and not self.exists:
            with reading(self.path):
                if any(not entry.name.startswith(".") for entry in self.path.iterdir()):
                    raise RootbenchError(f"{self.path} holds other files and no run; choose another --out")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold this to write. The system lets go of it when the process dies."""
        lock = FileLock(self.path / ".lock", blocking=False, thread_local=False)
        with reading(self.path):
            made = [folder for folder in (self.path, *self.path.parents) if not folder.exists()]
            self.path.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except Timeout:
                raise RootbenchError(f"another process is running {self.path}") from None
        try:
            yield
        finally:
            if not self.exists:  # A run that never began leaves nothing behind.
                with suppress(OSError):
                    os.unlink(lock.lock_file)
                    for folder in made:
                        folder.rmdir()
            lock.release()

    @property
    def reserve_path(self) -> Path:
        return self.path / ".reserve"

    def write_manifest(self, manifest: Manifest) -> None:
        replace_text(self.path / MANIFEST, manifest.model_dump_json(indent=1))

    def write_marking(self, scenario: str, marking: Marking) -> None:
        replace_text(self._marking_path(scenario), json.dumps(marking.to_json()))

    def add_episode(self, episode: Episode) -> None:
        append_line(self.path / EPISODES, episode.model_dump_json().encode(), sync=True)

    def attempts(self, slot: Slot) -> tuple[Path | None, Path]:
        """The transcript of an episode's last attempt, and where that of a new one goes.

        Each attempt has a file of its own, so that what an abandoned one cost stays known.
        """
        (self.path / TRANSCRIPTS).mkdir(exist_ok=True)
        stem = self.path / TRANSCRIPTS / f"{_slug(f'{slot.arm} {slot.scenario}')}.{slot.repeat}"
        paths = (Path(f"{stem}.{attempt}.jsonl") if attempt else None for attempt in count())
        return next((last, new) for last, new in pairwise(paths) if new and not new.exists())

    def _marking_path(self, scenario: str) -> Path:
        return self.path / "keys" / f"{_slug(scenario)}.json"


def _whole_lines(path: Path) -> Iterator[bytes]:
    """A last line without its newline was being written when the process died, and never counted."""
    if path.exists():
        with open(path, "rb") as file:
            yield from (line for line in file if line.endswith(b"\n") and line.strip())


def append_line(path: Path, line: bytes, sync: bool = False) -> None:
    """Add a line, in place of any that a kill or a full disk left torn."""
    with open(path, "a+b") as file:
        if (size := file.tell()) and os.pread(file.fileno(), 1, size - 1) != b"\n":
            file.seek(0)
            file.truncate(file.read().rfind(b"\n") + 1)
        file.write(line + b"\n")
        if sync:
            file.flush()
            os.fsync(file.fileno())


def _slug(text: str) -> str:
    return f"{re.sub(r'[^A-Za-z0-9]+', '-', text).strip('-')[-120:]}-{_digest(text)[:8]}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
