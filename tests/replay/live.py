"""Remake the fixtures from a real cluster. As root, after lab/install.sh:

    python -m tests.replay.live [KUBECTL]...

Each KUBECTL is another client to record beside the lab's, such as the one in the sandbox's image.
"""

import json
import lzma
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import yaml

from lab import cluster, host
from rootbench.evidence.archive import pack
from rootbench.evidence.capture import Sources, capture
from tests.replay.support import ARCHIVE, COMMANDS, FIXTURES, OUTPUTS, Kubectl, client_version, steady

SCRAPE = {
    "job_name": "cadvisor",
    "scrape_interval": "10s",
    "scheme": "https",
    "metrics_path": "/metrics/cadvisor",
    "tls_config": {"insecure_skip_verify": True},
    "static_configs": [{"targets": ["192.168.77.11:10250"], "labels": {"node": "worker-1"}}],
    "metric_relabel_configs": [
        {
            "source_labels": ["__name__"],
            "regex": "container_(cpu_usage_seconds_total|memory_working_set_bytes)",
            "action": "keep",
        }
    ],
}


@contextmanager
def populated_cluster(folder):
    with cluster.running(folder / "cluster") as lab:
        (folder / "prometheus.yaml").write_text(json.dumps({"scrape_configs": [SCRAPE]}))
        settings = [f"--config.file={folder}/prometheus.yaml", f"--storage.tsdb.path={folder}/series"]
        lab.spawn("prometheus", "prometheus", *settings)
        lab.kubectl("config", "set-context", "--current", "--namespace=shop")
        built_in, custom = yaml.safe_load_all((FIXTURES / "cluster.yaml").read_text())
        for namespace in ("shop", "batch"):
            lab.kubectl("create", "namespace", namespace, "--save-config")
            lab.kubectl("wait", "--for=create", "serviceaccount/default", "-n", namespace)
        for item in built_in["items"] + custom["items"]:
            if item is custom["items"][0]:
                lab.kubectl("wait", "--for=condition=Established", "crd", "--all")
            namespace = item["metadata"].get("namespace", "default")
            lab.kubectl("apply", "-n", namespace, "-f", "-", stdin=json.dumps(item))
        lab.kubectl("rollout", "status", "deploy/web")
        lab.kubectl("set", "env", "deploy/web", "-c", "server", "PAGE_SIZE=50")
        lab.kubectl("annotate", "deploy/web", "kubernetes.io/change-cause=larger pages", "--overwrite")
        lab.kubectl("rollout", "status", "deploy/web")
        lab.kubectl("wait", "--for=condition=Ready", "pod/leaving", "pod/recovered", "--timeout=100s")
        lab.kubectl("delete", "pod/leaving", "--wait=false")
        yield lab


def take_snapshot(lab, out):
    lab.call(capture, Sources(kubeconfig=lab.kubeconfig, prometheus="http://127.0.0.1:9090"), out)


def outputs(lab, programs, home):
    def record(program):
        kubectl = Kubectl(program, lab.kubeconfig, home)
        return {command: kubectl.outcome(command) for command in COMMANDS}

    return {client_version(program): lab.call(record, program) for program in programs}


def main(programs):
    with tempfile.TemporaryDirectory() as scratch, populated_cluster(folder := Path(scratch)) as lab:
        # By then the restarts are far enough apart, and the kubelet has stopped repeating its events.
        restarts = "--for=jsonpath={.status.containerStatuses[0].restartCount}=6"
        lab.kubectl("wait", restarts, "pod/crasher", "--timeout=600s", timeout=620)
        before = outputs(lab, programs, folder)
        for attempt in range(10):
            take_snapshot(lab, snapshot := folder / f"snapshot-{attempt}")
            after = outputs(lab, programs, folder)
            moving = {
                command
                for version, recorded in after.items()
                for command, outcome in recorded.items()
                if steady(outcome) != steady(before[version][command])
            }
            # What printed the same before and after the capture printed the same during it.
            if not moving:
                pack(snapshot, ARCHIVE)
                OUTPUTS.write_bytes(lzma.compress(json.dumps(after, indent=1).encode()))
                return
            print(f"still changing: {sorted(moving)}", file=sys.stderr)
            before = after
    sys.exit("the cluster did not hold still")


if __name__ == "__main__":
    main([host.TOOLS / "kubectl", *sys.argv[1:]])
