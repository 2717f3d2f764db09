"""Container images with no registry: an OCI archive, unpacked once and linked into each node."""

import hashlib
import io
import json
import platform
import shutil
import tarfile
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from lab import host

OCI = "application/vnd.oci.image"
STORES_KEPT = 4
PATH = "PATH=/usr/local/bin:/usr/sbin:/usr/bin"


@dataclass(frozen=True)
class Image:
    name: str
    root: Path
    """A tar archive of the root file system."""
    command: tuple[str, ...]
    files: tuple[tuple[str, Path], ...] = ()
    """A second layer: each file's path in the image, and its source."""
    env: tuple[str, ...] = ()


def bare_images(root: Path = host.BUILD / "base.tar") -> list[Image]:
    return [
        Image("lab.local/pause:1", root, ("sleep", "infinity")),
        Image("lab.local/base:1", root, ("sleep", "infinity")),
    ]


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
        isolated = ["unshare", "--net", "--mount", "--pid", "--fork", "--mount-proc", "--kill-child"]
        script = host.LAB / "boot" / "import-images.sh"
        host.output_of([*isolated, str(script), str(archive), str(lib)], host.environment(), timeout=600)
        lib.rename(store)


def write_archive(images: Sequence[Image], path: Path) -> None:
    with tarfile.open(path, "w") as archive:
        blobs = _Blobs(archive)
        roots = {root: blobs.add(root.read_bytes(), "layer.v1.tar") for root in {i.root for i in images}}
        extras = {
            files: [blobs.add(_layer(files), "layer.v1.tar")] if files else []
            for files in {image.files for image in images}
        }
        manifests = [_manifest(image, [roots[image.root], *extras[image.files]], blobs) for image in images]
        _add_file(archive, "oci-layout", b'{"imageLayoutVersion": "1.0.0"}')
        _add_file(archive, "index.json", json.dumps({"schemaVersion": 2, "manifests": manifests}).encode())


@dataclass(frozen=True)
class _Blobs:
    archive: tarfile.TarFile

    def add(self, content: bytes | Mapping[str, Any], media: str) -> dict[str, Any]:
        """Store `content`, and return its descriptor."""
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        digest = hashlib.sha256(data).hexdigest()
        _add_file(self.archive, f"blobs/sha256/{digest}", data)
        return {"mediaType": f"{OCI}.{media}", "digest": f"sha256:{digest}", "size": len(data)}


def _manifest(image: Image, layers: list[dict[str, Any]], blobs: _Blobs) -> dict[str, Any]:
    config = {
        "architecture": {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()],
        "os": "linux",
        "config": {"Cmd": image.command, "Env": [PATH, *image.env], "Labels": {"name": image.name}},
        "rootfs": {"type": "layers", "diff_ids": [layer["digest"] for layer in layers]},
    }
    manifest = {"schemaVersion": 2, "config": blobs.add(config, "config.v1+json"), "layers": layers}
    return blobs.add(manifest, "manifest.v1+json") | {"annotations": {"io.containerd.image.name": image.name}}


def _layer(files: Sequence[tuple[str, Path]]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as layer:
        for name, source in files:
            _add_file(layer, name, source.read_bytes())
    return buffer.getvalue()


def _add_file(archive: tarfile.TarFile, name: str, data: bytes) -> None:
    member = tarfile.TarInfo(name)
    member.size, member.mode = len(data), 0o755
    archive.addfile(member, io.BytesIO(data))
