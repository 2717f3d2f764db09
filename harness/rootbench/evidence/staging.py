"""The staging cache: evidence laid out as a sandbox mounts it, built once for each state of its sources."""

import hashlib
import json
import os
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from rootbench import locations
from rootbench.evidence.format import TOPOLOGY
from rootbench.inventory import Inventory


@dataclass(frozen=True)
class Staged:
    """Evidence ready to mount. It holds no key, and its path is a hash that says nothing of the fault."""

    root: Path

    @property
    def snapshot(self) -> Path:
        return self.root / "snapshot"

    @property
    def logs(self) -> Path:
        """One folder for each service."""
        return self.root / "log"

    @property
    def index(self) -> Path:
        """What the kubectl replay answers from."""
        return self.root / "index"

    @property
    def has_evidence(self) -> bool:
        """Staging derives a topology even from nothing."""
        return any(path.name != TOPOLOGY for path in self.snapshot.iterdir())

    @property
    def is_recorded(self) -> bool:
        """Whether kubectl answers from recorded text, and so needs no real kubectl."""
        return self.recording.exists()

    @cached_property
    def end(self) -> datetime | None:
        """What the replay takes for now. None if the evidence has no times, or is recorded text."""
        facts = self.index / "cluster.json"
        seconds = json.loads(facts.read_bytes())["end"] if facts.exists() else 0
        return datetime.fromtimestamp(seconds, UTC) if seconds else None

    def sizes(self) -> dict[str, int]:
        """Tells changed evidence from the same evidence in another place, without reading gigabytes."""
        files = (Path(folder, name) for folder, _, names in os.walk(self.snapshot) for name in names)
        return dict(sorted((str(path.relative_to(self.snapshot)), path.stat().st_size) for path in files))

    @property
    def recording(self) -> Path:
        """The index of a snapshot of recorded text: its namespace, and the file of each kubectl command."""
        return self.index / "recorded.json"

    def mounts(self) -> dict[str, Path]:
        """Where a sandbox shows each part."""
        return {"/snapshot": self.snapshot, "/var/log": self.logs, "/run/index": self.index}

    def inventory(self) -> Inventory:
        return Inventory.from_json(json.loads((self.root / "inventory.json").read_bytes()))

    def write_inventory(self, inventory: Inventory) -> None:
        (self.root / "inventory.json").write_text(json.dumps(inventory.to_json()))


def stage_once(recipe: str, sources: Iterable[Path], build: Callable[[Staged], None]) -> Staged:
    """What `build` makes of `sources`. Change `recipe` whenever `build` would make something else."""

    def fill(root: Path) -> None:
        staged = Staged(root)
        for folder in (staged.snapshot, staged.logs, staged.index):
            folder.mkdir()
        build(staged)

    return Staged(cached_folder(recipe, sources, fill))


def stage_nothing() -> Staged:
    return stage_once("nothing", [], lambda staged: None)


def cached_folder(recipe: str, sources: Iterable[Path], fill: Callable[[Path], None]) -> Path:
    """A folder that any user may read, cached by the size and time of its sources. It is whole or absent."""
    states = [(str(path.resolve()), (s := path.stat()).st_size, s.st_mtime_ns) for path in sorted(sources)]
    home = locations.cache() / "staged"
    final = home / hashlib.sha256(json.dumps([recipe, states]).encode()).hexdigest()[:24]
    if final.is_dir():
        return final
    # What is inside is open to the sandbox's user; this keeps it from the machine's other users.
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="partial-", dir=home) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        fill(draft)
        _open_to_all(draft)
        try:
            draft.rename(final)
        except OSError:
            if not final.is_dir():  # Otherwise another process finished the same work first.
                raise
    return final


def link(source: Path, target: Path) -> None:
    """Put a file in a staged folder without copying it, where the file system and its permissions allow."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.stat().st_mode & stat.S_IROTH:
        try:
            return os.link(source.resolve(), target)
        except OSError:
            pass  # Another file system, or another user's file.
    shutil.copyfile(source, target)
    return None


def _open_to_all(root: Path) -> None:
    for folder, _, names in os.walk(root):
        os.chmod(folder, 0o755)
        for path in (os.path.join(folder, name) for name in names):
            if not (mode := os.stat(path).st_mode) & stat.S_IROTH:
                os.chmod(path, 0o755 if mode & stat.S_IXUSR else 0o644)
