"""Run a command with a Docker engine: the one that answers, or else one that lives as long as the command.

python scripts/with_docker.py COMMAND...
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import docker
from docker.errors import DockerException

from rootbench.sandboxes.backends import choose_backend

BUILD = Path(__file__).resolve().parents[1] / ".build"
BASE = "debian:trixie-slim"
AS_ROOT = ["sudo"] if os.getuid() else []


def answers() -> bool:
    try:
        return bool(docker.from_env().ping())
    except DockerException:
        return False


@contextmanager
def own_engine() -> Iterator[None]:
    """It leaves the host's network and firewall as they are."""
    BUILD.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as run,
        open(BUILD / "dockerd.log", "w") as log,
    ):
        os.environ["DOCKER_HOST"] = f"unix://{run}/docker.sock"
        places = [f"--data-root={BUILD}/docker", f"--exec-root={run}/exec", f"--pidfile={run}/pid"]
        socket = [f"--host={os.environ['DOCKER_HOST']}", f"--group={os.getgid()}"]
        network = ["--bridge=none", "--iptables=false", "--ip-forward=false"]
        engine = subprocess.Popen([*AS_ROOT, "dockerd", *places, *socket, *network], stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + 60
            while not answers():
                if engine.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"dockerd did not start; see {log.name}")
                time.sleep(0.2)
            provide_base(Path(run, "base.tar"))
            yield
        finally:
            engine.terminate()
            engine.wait()


def provide_base(archive: Path) -> None:
    """Made from Debian's packages, so that no image registry is needed."""
    client = docker.from_env()
    if not client.images.list(BASE):
        subprocess.run([*AS_ROOT, "mmdebstrap", "--quiet", "--variant=minbase", "trixie", archive], check=True)
        repository, tag = BASE.split(":")
        client.api.import_image_from_file(str(archive), repository, tag)


def main() -> int:
    with ExitStack() as stack:
        if not answers():
            stack.enter_context(own_engine())
        choose_backend("docker", "setup", notify=print)  # Builds the image once, ahead of tests that run side by side.
        return subprocess.run(sys.argv[1:]).returncode


if __name__ == "__main__":
    sys.exit(main())
