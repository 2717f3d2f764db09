"""Time kubectl against a live cluster and the replay of its capture.

As root, after lab/install.sh:

    python -m benchmarks.kubectl
"""

import statistics
import sys
import time

from benchmarks.support.table import at_most, print_table
from benchmarks.support.timing import scratch
from rootbench.evidence.snapshot import stage
from tests.replay.live import populated_cluster, take_snapshot
from tests.replay.support import Kubectl, replaying

MOST_RATIO = 1.5
REPEATS = 15
COMMANDS = [
    "get pods",
    "get all -o wide",
    "get deployment web -o yaml",
    "get pods -A -o json",
    "get events -A --sort-by=.lastTimestamp",
    "get experiments",
    "describe pod crasher",
    "describe deployment web",
    "describe node worker-1",
    "events",
    "logs deploy/web -c server --tail=200",
    "rollout history deploy/web",
    "api-resources",
]


def milliseconds(kubectl, command):
    began = time.perf_counter()
    kubectl(command)
    return 1000 * (time.perf_counter() - began)


def compare(lab, folder):
    """Runs on the cluster's network, so that neither side pays for entering it."""
    with replaying(stage(folder / "snapshot"), folder) as replayed:
        live = Kubectl(replayed.program, lab.kubeconfig, folder)
        for command in COMMANDS:
            # Taking turns spreads the machine's other work over both.
            pairs = [(milliseconds(live, command), milliseconds(replayed, command)) for _ in range(REPEATS)]
            yield command, *map(statistics.median, zip(*pairs, strict=True))


def main():
    with scratch() as folder, populated_cluster(folder) as lab:
        take_snapshot(lab, folder / "snapshot")
        results = lab.call(list, compare(lab, folder))
    return print_table(
        {"Command": command, "Live ms": live, "Replay ms": replayed, "Ratio": at_most(replayed / live, MOST_RATIO)}
        for command, live, replayed in results
    )


if __name__ == "__main__":
    sys.exit(main())
