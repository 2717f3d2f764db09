"""Find what one coordinator can carry with `--sandbox kubernetes`, on a cluster of the lab's. Needs root.

python scripts/with_docker.py python -m benchmarks.pods

The cluster shares this machine's cores, so the figure that carries over is the coordinator's own CPU time.
"""

import tempfile
from pathlib import Path

import rootbench
from benchmarks.support.table import print_table
from benchmarks.support.timing import timed
from benchmarks.workload import TURNS, Script, write_scenarios
from tests.support.pods import enforce, joined, pod_cluster
from tests.support.product import COMMAND
from tests.support.provider import Provider

CONCURRENCIES = (1, 16, 48)


def play(suite, provider, episodes, out):
    command = [*COMMAND, "run", "--model=compatible/scripted", "--base-url", provider.url, "--suite", suite]
    command += ["--sandbox=kubernetes", f"--repeats={episodes}", f"--concurrency={episodes}", "--out", out]
    done = timed(command)
    assert [row.score for row in rootbench.results(out)] == [1] * episodes and not provider.script.wrong
    return done


def main():
    with tempfile.TemporaryDirectory() as scratch, pod_cluster(Path(scratch, "cluster"), nodes=2) as lab:
        suite = write_scenarios(Path(scratch, "suite"), 1)
        script = Script(suite)
        enforce(lab)
        with joined(lab), Provider(script) as provider:
            figures = {n: play(suite, provider, n, Path(scratch, f"run-{n}")) for n in CONCURRENCIES}
    print_table({"Pods at once": episodes, **done.cells} for episodes, done in figures.items())
    fewest, most = min(figures), max(figures)
    each = (figures[most].cpu - figures[fewest].cpu) / (most - fewest)
    print(f"{each:.3f} s of CPU an episode of {TURNS} turns, so a core carries {TURNS / each:.0f} turns a second")


if __name__ == "__main__":
    main()
