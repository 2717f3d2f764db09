"""Container images, and the OCI archive that holds them."""

import hashlib
import io
import json
import platform
import tarfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lab import host

OCI = "application/vnd.oci.image"
IMAGE = "lab.local/base:1"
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
    return [Image(name, root, ("sleep", "infinity")) for name in ("lab.local/pause:1", IMAGE)]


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
