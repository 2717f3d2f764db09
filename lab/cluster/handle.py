"""Work with a cluster that is running, and end it."""

import ctypes
import json
import os
import shutil
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from lab import host
from lab.cluster import cgroups
from rootbench.errors import RootbenchError

MARKER = "cluster.json"

T = TypeVar("T")


@dataclass(frozen=True)
class Cluster:
    """A handle on a cluster that the lab started. Get one from `start`, `running` or `Cluster.at`."""

    folder: Path
    pid: int
    birth: str
    """Tells the process from a later one with the same id."""

    @classmethod
    def claim(cls, folder: Path, pid: int) -> "Cluster":
        """Mark `folder` as that of the cluster whose first process is `pid`, so that `at` accepts it."""
        cluster = cls(folder, pid, _birth(pid) or "")
        (folder / MARKER).write_text(json.dumps({"folder": str(folder), "pid": pid, "birth": cluster.birth}))
        return cluster

    @classmethod
    def at(cls, folder: Path) -> "Cluster":
        try:
            marker = json.loads((folder / MARKER).read_bytes())
            cluster = cls(folder.resolve(), int(marker["pid"]), marker["birth"])
            ours = marker["folder"] == str(cluster.folder)
        except (OSError, ValueError, KeyError, TypeError):
            ours = False
        if not ours:
            raise RootbenchError(f"{folder} holds no cluster that the lab started, so the lab leaves it alone")
        return cluster

    @property
    def kubeconfig(self) -> Path:
        return self.folder / "kubeconfig"

    @property
    def environment(self) -> dict[str, str]:
        own = {"KUBECONFIG": str(self.kubeconfig), "KUBECACHEDIR": str(self.folder / "kubectl-cache")}
        return host.environment() | own

    def alive(self) -> bool:
        return _birth(self.pid) == self.birth

    def command(self, *command: str) -> list[str]:
        """`command`, wrapped to run on the cluster's network. Run it with `environment`."""
        return ["nsenter", f"--net={self._namespace('net')}", *command]

    def run(self, *command: str, stdin: str = "", timeout: float = 120) -> str:
        """What `command` prints on the cluster's network. A failure raises RootbenchError."""
        return host.output_of(self.command(*command), self.environment, stdin, timeout)

    def kubectl(self, *arguments: str, stdin: str = "", timeout: float = 120) -> str:
        return self.run("kubectl", *arguments, stdin=stdin, timeout=timeout)

    def spawn(self, name: str, *command: str) -> None:
        """Start a daemon beside the control plane. It logs to `<name>.log`, and ends with the cluster."""
        inside = [f"--pid={self._namespace('pid_for_children')}", f"--mount={self._namespace('mnt')}"]
        detach = ["sh", "-c", 'log=$1; shift; setsid "$@" >"$log" 2>&1 </dev/null &', "sh"]
        self.run(*inside, f"--wdns={host.CHECKOUT}", *detach, str(self.folder / f"{name}.log"), *command)

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call `function` in a thread that is on the cluster's network, as are the threads that it starts."""

        def inside() -> T:
            with open(self._namespace("net")) as network:
                if ctypes.CDLL(None, use_errno=True).setns(network.fileno(), 0):
                    raise OSError(ctypes.get_errno(), "cannot join the cluster's network")
            return function(*arguments)

        with ThreadPoolExecutor(1) as thread:
            return thread.submit(inside).result()

    def set_cpu_weight(self, shares: int) -> None:
        """Against other clusters on this machine, which start at 1024."""
        cgroups.set_cpu_weight(self.folder, shares)

    def set_kubelet(self, node: str, running: bool) -> None:
        home = self.folder / node.replace("worker-", "node")
        if running:
            (home / "kubelet.stopped").unlink()
        else:
            (home / "kubelet.stopped").touch()
            self.spawn("kill", "kill", (home / "kubelet.pid").read_text().strip())

    def stop(self) -> None:
        """End every process of the cluster, and remove its cgroups and its folder."""
        if self.alive():
            os.kill(self.pid, signal.SIGKILL)
            with suppress(ChildProcessError):
                os.waitpid(self.pid, 0)
        cgroups.remove(self.folder)
        shutil.rmtree(self.folder)

    def _namespace(self, kind: str) -> str:
        if not self.alive():
            raise RootbenchError(f"the cluster in {self.folder} is no longer running")
        return f"/proc/{self.pid}/ns/{kind}"


def _birth(pid: int) -> str | None:
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return None if fields[0] == "Z" else f"{boot}/{fields[19]}"
