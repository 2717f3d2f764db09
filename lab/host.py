"""What the lab needs of the machine, and where `install.sh` put it."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from rootbench.errors import RootbenchError

LAB = Path(__file__).resolve().parent
CHECKOUT = LAB.parent
BUILD = CHECKOUT / ".build" / "lab"
LABS = BUILD / "labs"
TOOLS = BUILD / "tools" / "bin"
CGROUPS = Path("/sys/fs/cgroup")
CONTROLLERS = frozenset("cpu cpuacct cpuset memory devices freezer blkio pids name=systemd".split())  # noqa: SIM905
ISOLATED = ("unshare", "--net", "--mount", "--pid", "--fork", "--mount-proc", "--kill-child")
"""Goes before a command that is to have no network, and whose processes and mounts are to end with it."""


def environment() -> dict[str, str]:
    """Ours, with the lab's programs first, and without proxies, which a cluster cannot reach."""
    kept = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    return kept | {"PATH": f"{TOOLS}:{os.environ.get('PATH', os.defpath)}:/usr/sbin:/sbin"}


def own_cgroups() -> list[Path]:
    """This process's group in each cgroup v1 hierarchy that a kubelet uses."""
    entries = (line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines())
    return [
        CGROUPS / names.removeprefix("name=") / path.lstrip("/")
        for _, names, path in entries
        if CONTROLLERS.intersection(names.split(","))
    ]


def missing() -> str | None:
    """What this machine lacks to run a bare cluster, if anything."""
    if os.geteuid() != 0:
        return "root, to make namespaces"
    if not own_cgroups():
        return "a host with cgroup v1"
    programs = all(shutil.which(name, path=environment()["PATH"]) for name in ("containerd", "runc", "nft"))
    if not (programs and (BUILD / "tools.done").exists() and (BUILD / "base.done").exists()):
        return "the programs that lab/install.sh installs"
    return None


def require() -> None:
    if lack := missing():
        raise RootbenchError(f"the lab needs {lack}")


def output_of(command: Sequence[str], env: dict[str, str], stdin: str = "", timeout: float = 120) -> str:
    """What `command` prints. If it fails, the error has the end of what it said."""
    try:
        done = subprocess.run(command, env=env, input=stdin, capture_output=True, text=True, timeout=timeout)
    except subprocess.TimeoutExpired as error:
        raise RootbenchError(f"`{' '.join(command)[-300:]}` took more than {timeout:g} s") from error
    if done.returncode:
        said = (done.stderr or done.stdout).strip()
        raise RootbenchError(f"`{' '.join(command)[-300:]}` failed: {said[-2000:]}")
    return done.stdout


def wait_until(obstacle: Callable[[], str | None], seconds: float, every: float = 1) -> None:
    """Return once `obstacle` names none. After `seconds`, the last one is the error."""
    deadline = time.monotonic() + seconds
    while (problem := obstacle()) is not None:
        if time.monotonic() > deadline:
            raise RootbenchError(f"after {seconds:g} s, {problem}")
        time.sleep(every)
