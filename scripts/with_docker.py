"""Run a command with a Docker engine: the one that answers, or else one that lives as long as the command.

python scripts/with_docker.py COMMAND...

Where no engine can be had, the command runs without one, unless CI is set.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import docker
from docker.errors import DockerException

from rootbench.api import to_stderr
from rootbench.errors import RootbenchError
from rootbench.sandboxes.backends import choose_backend

SCRIPTS = Path(__file__).resolve().parent
BUILD = SCRIPTS.parent / ".build"
BASE = "debian:trixie-slim"
AS_ROOT = ["sudo"] if os.getuid() else []
# The engine's files are root's, so an ordinary user could not delete a checkout that held them.
DATA = Path(f"/var/cache/rootbench/docker-{os.getuid()}") if AS_ROOT else BUILD / "docker"


def answers() -> bool:
    try:
        return bool(docker.from_env().ping())
    except DockerException:
        return False


@contextmanager
def own_engine() -> Iterator[None]:
    if not shutil.which("dockerd"):
        raise RootbenchError("no Docker engine answers, and dockerd is not installed")
    if AS_ROOT and not (shutil.which("sudo") and subprocess.run([*AS_ROOT, "true"]).returncode == 0):
        raise RootbenchError("no Docker engine answers this user, and starting one needs sudo")
    BUILD.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, open(BUILD / "dockerd.log", "w") as log:
        os.environ["DOCKER_HOST"] = f"unix://{folder}/docker.sock"
        command = [*AS_ROOT, str(SCRIPTS / "docker-engine"), f"{folder}/docker.sock", str(os.getgid()), str(DATA)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log) as engine:
            deadline = time.monotonic() + 60
            while not answers():
                if engine.poll() is not None or time.monotonic() > deadline:
                    raise RootbenchError(f"dockerd did not start; see {log.name}")
                time.sleep(0.2)
            provide_base(Path(folder, "base.tar"))
            yield


def provide_base(archive: Path) -> None:
    """Made from Debian's packages, so that no image registry is needed."""
    client = docker.from_env()
    if not client.images.list(BASE):
        subprocess.run([*AS_ROOT, "mmdebstrap", "--quiet", "--variant=minbase", "trixie", archive], check=True)
        repository, tag = BASE.split(":")
        client.api.import_image_from_file(str(archive), repository, tag)


def main() -> int:
    with ExitStack() as stack:
        try:
            if not answers():
                stack.enter_context(own_engine())
            choose_backend("docker", "setup", notify=to_stderr)  # Builds the image before tests run side by side.
        except RootbenchError as error:
            if os.environ.get("CI") or answers():
                sys.exit(f"Error: {error}")
            to_stderr(f"Going on without Docker: {error}.")
        return subprocess.run(sys.argv[1:]).returncode


if __name__ == "__main__":
    sys.exit(main())
