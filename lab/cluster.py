"""Real Kubernetes in network, mount, PID and cgroup namespaces of its own, with no route out.

After `lab/install.sh`, as root:

    require(not (lack := cluster.missing()), lack)
    with cluster.running(tmp_path / "cluster") as lab:
        lab.kubectl("run", "hello", f"--image={cluster.IMAGE}", "--", "python3", "-m", "http.server")
        lab.kubectl("apply", "-f", "-", stdin=manifest)
        lab.run(sys.executable, "-m", "...")     # on the cluster's network, with KUBECONFIG set
        lab.spawn("prometheus", "prometheus", "--config.file=...")     # ends with the cluster
        lab.call(function, argument)             # in a thread of this process that is on that network

`IMAGE` has bash, coreutils and Python. The nodes are worker-1 (192.168.77.11) and so on, each with an open
kubelet on port 10250. Pods reach the control plane's network at `HOST`, which reaches pods and Services.
A bare cluster has no DNS. Every cluster has the same addresses, and any number can run side by side.
"""

import ctypes
import json
import os
import secrets
import shutil
import signal
import subprocess
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from lab import host, images
from lab.host import missing
from rootbench.errors import RootbenchError

__all__ = ["HOST", "IMAGE", "Cluster", "missing", "running", "start"]

IMAGE = "lab.local/base:1"
HOST = "192.168.77.1"
MAX_NODES = 9
BOOT_SECONDS = 120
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
        self.run(*inside, f"--wdns={host.LAB.parent}", *detach, str(self.folder / f"{name}.log"), *command)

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
        for group in (self.folder / "cgroups").read_text().splitlines():
            if (setting := Path(group, "cpu.shares")).exists():
                setting.write_text(str(shares))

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
        groups = (self.folder / "cgroups").read_text().splitlines()
        host.wait_until(lambda: _remove_cgroups(groups), 60, every=0.2)
        shutil.rmtree(self.folder)

    def _namespace(self, kind: str) -> str:
        if not self.alive():
            raise RootbenchError(f"the cluster in {self.folder} is no longer running")
        return f"/proc/{self.pid}/ns/{kind}"


@contextmanager
def running(folder: Path, nodes: int = 1, holding: Sequence[images.Image] = ()) -> Iterator[Cluster]:
    """A cluster for the length of a block. It also ends if the calling thread is killed."""
    cluster = start(folder, nodes, holding, tied=True)
    try:
        yield cluster
    finally:
        cluster.stop()


def start(folder: Path, nodes: int = 1, holding: Sequence[images.Image] = (), tied: bool = False) -> Cluster:
    """Boot a cluster in a new folder, whose nodes hold the given images or else the bare ones."""
    host.require()
    if not 1 <= nodes <= MAX_NODES:
        raise RootbenchError(f"a cluster has 1 to {MAX_NODES} nodes, not {nodes}")
    if folder.exists():
        raise RootbenchError(f"{folder} exists; a cluster needs a new folder")
    folder = folder.resolve()
    folder.mkdir(mode=0o700, parents=True)
    cluster = None
    try:
        _write_credentials(folder)
        libs = [folder / f"node{n}" / "lib" for n in range(1, nodes + 1)]
        images.install(holding or images.bare_images(), libs)
        cluster = _launch(folder, nodes, tied)
        _await_nodes(cluster, nodes)
    except BaseException:
        cluster.stop() if cluster else shutil.rmtree(folder)
        raise
    return cluster


def _write_credentials(folder: Path) -> None:
    host.output_of(["openssl", "genrsa", "-out", str(folder / "sa.key"), "2048"], host.environment())
    token = secrets.token_hex(16)
    (folder / "tokens.csv").write_text(f'{token},admin,1,"system:masters"\n')
    server = {"server": f"https://{HOST}:6443", "certificate-authority": f"{folder}/certs/apiserver.crt"}
    kubeconfig = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "lab", "cluster": server}],
        "users": [{"name": "admin", "user": {"token": token}}],
        "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "admin"}}],
        "current-context": "lab",
    }
    (folder / "kubeconfig").write_text(json.dumps(kubeconfig))


def _launch(folder: Path, nodes: int, tied: bool) -> Cluster:
    name = f"lab-{secrets.token_hex(4)}"
    (folder / "cgroups").write_text("".join(f"{group / name}\n" for group in host.own_cgroups()))
    # Killing this one process ends the whole cluster.
    command = ["unshare", "--net", "--mount", "--pid", "--fork", "--mount-proc", "--kill-child"]
    command += [str(host.LAB / "boot" / "control-plane.sh"), str(folder), str(nodes)]
    if tied:
        command = ["setpriv", "--pdeathsig", "KILL", *command]
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, str(folder / "boot.log"), os.O_WRONLY | os.O_CREAT, 0o600),
        (os.POSIX_SPAWN_DUP2, 1, 2),
    ]
    pid = os.posix_spawnp(command[0], command, host.environment(), file_actions=streams, setsid=True)
    cluster = Cluster(folder, pid, _birth(pid) or "")
    (folder / MARKER).write_text(json.dumps({"folder": str(folder), "pid": pid, "birth": cluster.birth}))
    return cluster


def _await_nodes(cluster: Cluster, nodes: int) -> None:
    def obstacle() -> str | None:
        # Until the boot script writes this, its process may still be on the host's network.
        if cluster.alive() and not (cluster.folder / "node1.log").exists():
            return "the API server has not started"
        query = "{range .items[*]}{.kind} {.spec.taints[*].key}{'\\n'}{end}"
        command = cluster.command("kubectl", "get", "nodes,serviceaccounts", "-o", f"jsonpath={query}")
        said = subprocess.run(command, env=cluster.environment, capture_output=True, text=True, timeout=60)
        ready = [line.strip() for line in said.stdout.splitlines()]
        if ready.count("Node") < nodes:
            return f"{ready.count('Node')} of {nodes} nodes are ready {said.stderr.strip()}"
        return None if "ServiceAccount" in ready else "the controllers have not started"

    try:
        host.wait_until(obstacle, BOOT_SECONDS, every=0.5)
    except RootbenchError as error:
        logs = sorted([*cluster.folder.glob("*.log"), *cluster.folder.glob("node*/*.log")])
        ends = "\n".join(
            f"{log.relative_to(cluster.folder)}: {line[:300]}"
            for log in logs
            for line in log.read_text(errors="replace").splitlines()[-2:]
        )
        raise RootbenchError(f"the cluster did not boot: {error}\n{ends}") from error


def _birth(pid: int) -> str | None:
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return None if fields[0] == "Z" else f"{boot}/{fields[19]}"


def _remove_cgroups(groups: Sequence[str]) -> str | None:
    busy = None
    for group in groups:
        for path, _, files in os.walk(group, topdown=False):
            try:
                if "freezer.state" in files:  # A frozen process does not die until it thaws.
                    Path(path, "freezer.state").write_text("THAWED")
                os.rmdir(path)
            except OSError:
                busy = f"{path} still has processes"
    return busy
