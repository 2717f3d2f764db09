"""Boot a cluster, and wait until its nodes can run pods."""

import json
import os
import secrets
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from lab import host, images
from lab.cluster import cgroups, image_store
from lab.cluster.handle import Cluster
from rootbench.errors import RootbenchError

HOST = "192.168.77.1"
MAX_NODES = 9
BOOT_SECONDS = 120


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
        image_store.install(holding or images.bare_images(), libs)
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
    cgroups.name(folder)
    # Killing this one process ends the whole cluster.
    command = [*host.ISOLATED, str(host.LAB / "boot" / "control-plane.sh"), str(folder), str(nodes)]
    if tied:
        command = ["setpriv", "--pdeathsig", "KILL", *command]
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, str(folder / "boot.log"), os.O_WRONLY | os.O_CREAT, 0o600),
        (os.POSIX_SPAWN_DUP2, 1, 2),
    ]
    pid = os.posix_spawnp(command[0], command, host.environment(), file_actions=streams, setsid=True)
    return Cluster.claim(folder, pid)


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
