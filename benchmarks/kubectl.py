"""Time kubectl against a live cluster and the replay of its capture. Exits with 1 if the target is missed.

As root, after lab/install.sh:

    python -m benchmarks.kubectl
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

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
    with tempfile.TemporaryDirectory() as scratch, populated_cluster(folder := Path(scratch)) as lab:
        os.environ["ROOTBENCH_CACHE"] = str(folder / "cache")
        take_snapshot(lab, folder / "snapshot")
        results = lab.call(list, compare(lab, folder))
    print(f"{'median ms':<42}{'live':>6}{'replay':>8}{'ratio':>7}")
    for command, live, replayed in results:
        print(f"{command:<42}{live:>6.0f}{replayed:>8.0f}{replayed / live:>7.2f}")
    worst = max(replayed / live for _, live, replayed in results)
    print(f"worst ratio: {worst:.2f} (target {MOST_RATIO})")
    sys.exit(worst > MOST_RATIO)


if __name__ == "__main__":
    main()
