"""A cluster of the lab's that holds the sandbox's image, for the Kubernetes back end."""

import ctypes
import json
import os
import sys
from contextlib import contextmanager
from unittest.mock import patch

from filelock import FileLock

from lab import cluster, host, images, manifest
from rootbench.sandboxes.backends import choose_backend

IMAGE, NAMESPACE = "lab.local/sandbox:1", "sandboxes"


def sandbox_image():
    """The very image that the Docker back end builds."""
    import docker

    tag, client = choose_backend("docker", "export").image, docker.from_env()
    root = host.BUILD / f"{tag.replace(':', '-')}.tar"
    with FileLock(host.BUILD / "export.lock"):
        if not root.exists():
            for stale in host.BUILD.glob("rootbench-sandbox-*"):
                stale.unlink()
            container = client.containers.create(tag, ["true"], network_disabled=True)
            with open(draft := root.with_suffix(".partial"), "wb") as file:
                file.writelines(container.export())
            container.remove()
            draft.rename(root)
    return images.Image(IMAGE, root, ("true",))


@contextmanager
def pod_cluster(folder, nodes=1):
    """It does not enforce NetworkPolicies until `enforce` is called."""
    with cluster.running(folder, nodes, [*images.bare_images(), sandbox_image()]) as lab:
        lab.kubectl("create", "namespace", NAMESPACE)
        lab.kubectl("label", "namespace", NAMESPACE, "pod-security.kubernetes.io/enforce=restricted")
        account = ["--for=create", "serviceaccount/default", "-n", NAMESPACE]
        lab.kubectl("wait", *account)
        yield lab


def enforce(lab):
    kinds = [item for item in manifest.objects(manifest.PLATFORM, 0) if item["kind"] == "CustomResourceDefinition"]
    lab.kubectl("create", "-f-", stdin=json.dumps(kinds[0]))
    lab.spawn("network", sys.executable, "-m", "lab.daemons", "network", str(lab.kubeconfig))


@contextmanager
def joined(lab):
    """This thread, and all that it starts, is on the cluster's network and is told where the pods go."""
    names = {"CONTEXT": "lab", "NAMESPACE": NAMESPACE, "IMAGE": IMAGE}
    settings = {f"ROOTBENCH_KUBE_{name}": value for name, value in names.items()} | {"KUBECONFIG": str(lab.kubeconfig)}
    unproxied = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    setns = ctypes.CDLL(None).setns
    with (
        open("/proc/thread-self/ns/net") as home,
        open(f"/proc/{lab.pid}/ns/net") as theirs,
        patch.dict(os.environ, unproxied | settings, clear=True),
    ):
        assert setns(theirs.fileno(), 0) == 0
        try:
            yield
        finally:
            setns(home.fileno(), 0)
