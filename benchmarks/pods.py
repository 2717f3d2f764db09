"""Find what one coordinator can carry with `--sandbox kubernetes`, on a cluster of the lab's. Needs root.

python scripts/with_docker.py python -m benchmarks.pods

The cluster shares this machine's cores, so the figure that carries over is the coordinator's own CPU time.
"""

import resource
import subprocess
import tempfile
import time
from pathlib import Path

import rootbench
from benchmarks.workload import COMMANDS, TURNS, Script, write_scenarios
from tests.support.pods import enforce, joined, pod_cluster
from tests.support.product import COMMAND
from tests.support.provider import Provider

CONCURRENCIES = (1, 16, 48)


def play(suite, provider, episodes, out):
    """Wall seconds, and the coordinator's CPU seconds and peak megabytes."""
    command = [*COMMAND, "run", "--model=compatible/scripted", "--base-url", provider.url, "--suite", suite]
    command += ["--sandbox=kubernetes", f"--repeats={episodes}", f"--concurrency={episodes}", "--out", out]
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert [row.score for row in rootbench.results(out)] == [1] * episodes and not provider.script.wrong
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return time.perf_counter() - began, cpu, after.ru_maxrss / 1024


def main():
    with tempfile.TemporaryDirectory() as scratch, pod_cluster(Path(scratch, "cluster"), nodes=2) as lab:
        suite = write_scenarios(Path(scratch, "suite"), 1)
        printed = rootbench.shell("incident-1", COMMANDS, suite, sandbox="bubblewrap")
        enforce(lab)
        with joined(lab), Provider() as provider:
            provider.script = Script([result.text for result in printed])
            figures = {n: play(suite, provider, n, Path(scratch, f"run-{n}")) for n in CONCURRENCIES}
    for episodes, (seconds, cpu, memory) in figures.items():
        print(f"{episodes} pods at once: {seconds:.1f} s; the coordinator used {cpu:.1f} s of CPU and {memory:.0f} MB")
    fewest, most = min(figures), max(figures)
    each = (figures[most][1] - figures[fewest][1]) / (most - fewest)
    print(f"{each:.3f} s of CPU an episode of {TURNS} turns, so a core carries {TURNS / each:.0f} turns a second")


if __name__ == "__main__":
    main()
