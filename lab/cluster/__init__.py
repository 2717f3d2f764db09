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

from lab.cluster.booting import HOST, running, start
from lab.cluster.handle import Cluster
from lab.host import missing
from lab.images import IMAGE

__all__ = ["HOST", "IMAGE", "Cluster", "missing", "running", "start"]
