"""The nodes' images, with no registry: unpacked once by containerd, and linked into each node."""

import hashlib
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from lab import host
from lab.images import Image, write_archive

STORES_KEPT = 4


def install(images: Sequence[Image], libs: Sequence[Path]) -> None:
    """Give each node's /var/lib a containerd store that holds `images`."""
    home = host.BUILD / "stores"
    home.mkdir(mode=0o700, exist_ok=True)
    store = home / _fingerprint(images)
    with FileLock(host.BUILD / "stores.lock"):
        if not store.exists():
            _unpack(images, store)
        store.touch()
        for stale in sorted(home.iterdir(), key=lambda path: path.stat().st_mtime)[:-STORES_KEPT]:
            shutil.rmtree(stale)
        for lib in libs:
            _share(store, lib)


def _fingerprint(images: Sequence[Image]) -> str:
    sources = {image.root for image in images} | {path for image in images for _, path in image.files}
    states = [(path.stat().st_size, path.stat().st_mtime_ns) for path in sorted(sources)]
    return hashlib.sha256(repr((images, states)).encode()).hexdigest()[:16]


def _share(store: Path, lib: Path) -> None:
    """Layers are never written to, so nodes share them as links. Each node writes to its own databases."""
    lib.parent.mkdir(parents=True, exist_ok=True)
    linked = lib.parent.stat().st_dev == store.stat().st_dev
    host.output_of(["cp", "-al" if linked else "-a", str(store), str(lib)], host.environment())
    for database in store.glob("containerd/*/*.db"):
        copy = lib / database.relative_to(store)
        copy.unlink()
        shutil.copyfile(database, copy)


def _unpack(images: Sequence[Image], store: Path) -> None:
    with tempfile.TemporaryDirectory(dir=host.BUILD, prefix="partial-") as scratch:
        archive, lib = Path(scratch, "images.tar"), Path(scratch, "lib")
        lib.mkdir()
        write_archive(images, archive)
        script = host.LAB / "boot" / "import-images.sh"
        host.output_of([*host.ISOLATED, str(script), str(archive), str(lib)], host.environment(), timeout=600)
        lib.rename(store)
