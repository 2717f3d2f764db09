"""The shop's images and objects."""

import secrets
import tarfile
from datetime import UTC, datetime
from pathlib import Path

import jinja2

from lab import host
from lab.certificates import certified
from lab.daemons.customers import GATEWAY
from lab.images import Image, bare_images
from lab.merging import Object
from rootbench.documents import read_yaml
from rootbench.errors import RootbenchError
from rootbench.yaml_values import parse_yaml

EDITION = "2"
"""Raise it with any change to the shop, the alert rules or the recorder that snapshots would show."""
FOLDER = host.LAB / "manifests"
ROOT = host.BUILD / "shop.tar"
REGISTRY = "registry.shop.internal"
EARLIER, RELEASE = "2.3.0", "2.4.0"
VERSIONS = (EARLIER, RELEASE, "2.4.1", "2.5.0")
NODES = ("worker-1", "worker-2", "worker-3")
NAMESPACES = ("shop", "partners", "analytics", "monitoring", "kube-system", "kube-node-lease")
PLATFORM = ("platform",)
APPLICATIONS = ("stores", "partners", "services", "analytics")


def services() -> dict[str, Object]:
    return read_yaml(FOLDER / "services.yaml", dict[str, Object])


def objects(templates: tuple[str, ...], postgres_user: int) -> list[Object]:
    """The objects of the named templates, with new passwords."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    values = {
        "services": services(),
        "registry": REGISTRY,
        "release": RELEASE,
        "gateway": GATEWAY,
        "postgres_user": postgres_user,
        "certified": lambda item: certified(item, datetime.now(UTC)),
        "password": lambda: secrets.token_hex(12),
    }
    texts = [environment.get_template(f"{name}.yaml.j2").render(values) for name in templates]
    return [item for text in texts for item in parse_yaml(text)]


def postgres_user() -> int:
    """The id that Debian gave that user in the image."""
    with tarfile.open(ROOT) as root:
        passwd = root.extractfile(next(member for member in root if member.name == "./etc/passwd"))
        lines = passwd.read().decode().splitlines() if passwd else []
    return next(int(line.split(":")[2]) for line in lines if line.startswith("postgres:"))


def images() -> list[Image]:
    if not (host.BUILD / "shop.done").exists():
        raise RootbenchError("the shop's image is missing: run `lab/install.sh shop`")
    source = host.LAB / "shop"
    code = tuple((f"app/shop/{path.relative_to(source)}", path) for path in sorted(source.rglob("*.py")))

    def image(name: str, version: str, files: tuple[tuple[str, Path], ...] = code) -> Image:
        env = ("PYTHONPATH=/app", "PYTHONUNBUFFERED=1", "LANG=C.UTF-8", f"APP_VERSION={version}")
        return Image(f"{REGISTRY}/{name}:{version}", ROOT, ("sleep", "infinity"), files, env)

    released = [*services(), "gateway", "acquirer", "supplier", "dashboards", "report-builder", "batch"]
    return [
        *bare_images(ROOT),
        *(image(name, version) for name in released for version in VERSIONS),
        *(image(name, "stable") for name in ("postgres", "redis", "nats", "collector")),
        image("coredns", "stable", (("usr/local/bin/coredns", host.TOOLS / "coredns"),)),
    ]
