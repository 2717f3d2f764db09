"""Time the standard workload in rootbench and in Stirrup.

python -m benchmarks.overhead [--rounds 3] [--without-stirrup]

Each figure is a whole process, start-up included, at the concurrency that did best in a first sweep.
"""

import argparse
import io
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import docker

import rootbench
from benchmarks.support.table import at_least, print_table
from benchmarks.support.timing import timed
from benchmarks.workload import EPISODES, TURNS, Script, write_scenarios
from rootbench.sandboxes.backends import choose_backend
from tests.support.parts import REPOSITORY
from tests.support.product import COMMAND
from tests.support.provider import Provider

TARGETS = {"docker": 5, "bubblewrap": 8}
CONCURRENCIES = {"stirrup": (16, 32, 59), "docker": (4, 8, 16), "bubblewrap": (4, 8, 16)}
STIRRUP = REPOSITORY / ".build/stirrup"


def prepare_stirrup():
    """Its Python, and our image with root as the user, which its workspace needs."""
    if not (STIRRUP / "installed").exists():
        subprocess.run([sys.executable, REPOSITORY / "scripts/conda_install.py", STIRRUP, "python=3.12"], check=True)
        install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", STIRRUP]
        subprocess.run([*install, "stirrup[docker]==0.2.1"], check=True)
        (STIRRUP / "installed").touch()
    dockerfile = f"FROM {choose_backend('docker', 'benchmark').image}\nUSER root\n"
    docker.from_env().images.build(fileobj=io.BytesIO(dockerfile.encode()), tag="rootbench-stirrup", rm=True)
    return [STIRRUP / "bin/python", Path(__file__).with_name("stirrup_side.py")]


class Bench:
    def __init__(self, folder, provider, stirrup):
        self.folder, self.provider, self.stirrup = folder, provider, stirrup
        self.suite = write_scenarios(folder / "suite")
        provider.script = Script(self.suite)

    def seconds(self, side, concurrency):
        url, out = self.provider.url, self.folder / "run"
        shutil.rmtree(out, ignore_errors=True)
        if side == "stirrup":
            command = [*self.stirrup, url, "rootbench-stirrup", self.suite, concurrency]
        else:
            command = [*COMMAND, "run", "--model=compatible/scripted", "--base-url", url, "--price=1,1,1"]
            command += ["--suite", self.suite, "--repeats=1", "--sandbox", side, "--concurrency", concurrency]
            command += ["--out", out]
        before = self.provider.count
        seconds = timed(command, cwd=self.folder).seconds
        wrong = self.provider.script.wrong
        assert self.provider.count - before == EPISODES * TURNS
        # Under load, `docker exec` now and then loses a command's output. Stirrup's time counts all the same.
        assert len(wrong) <= (10 if side == "stirrup" else 0), wrong[:3]
        assert side == "stirrup" or [row.score for row in rootbench.results(out)] == [1] * EPISODES
        print(f"{side}, {concurrency} at a time: {seconds:.1f} s, {len(wrong)} outputs lost", file=sys.stderr)
        wrong.clear()
        return seconds


def row(side, concurrency, medians):
    compared = side in TARGETS and "stirrup" in medians
    ratio = at_least(medians["stirrup"] / medians[side], TARGETS[side]) if compared else ""
    return {"Harness": side, "Best concurrency": concurrency, "Median seconds": medians[side], "Times as fast": ratio}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--without-stirrup", action="store_true")
    options = parser.parse_args()
    sides = list(TARGETS if options.without_stirrup else CONCURRENCIES)
    with tempfile.TemporaryDirectory() as folder, Provider(keep=False) as provider:
        bench = Bench(Path(folder), provider, None if options.without_stirrup else prepare_stirrup())
        bench.seconds("docker", 8)  # Builds the image and stages the snapshots, which happen once.
        best = {side: min(CONCURRENCIES[side], key=lambda n: bench.seconds(side, n)) for side in sides}
        rounds = [{side: bench.seconds(side, best[side]) for side in sides} for _ in range(options.rounds)]
    medians = {side: statistics.median(times[side] for times in rounds) for side in sides}
    return print_table(row(side, best[side], medians) for side in sides)


if __name__ == "__main__":
    sys.exit(main())
