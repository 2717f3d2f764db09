"""Play 177 episodes of 31 turns at once under bubblewrap, against a model that takes 2 s a reply.

python -m benchmarks.concurrency [--scenarios 59] [--turns 31] [--delay 2]

The episodes are the standard workload's, three times over. The time is that of the whole process, with the snapshots
staged before. The model's own time is the turns times the delay; the server shows how well it kept to that.
"""

import argparse
import statistics
import sys

import rootbench
from benchmarks.support.scripted import Investigation, Scripted, Step, timed_run
from benchmarks.support.table import at_most, print_table
from benchmarks.support.timing import scratch
from benchmarks.workload import COMMANDS, EPISODES, TURNS, signs_of, write_scenarios
from rootbench.evidence.snapshot import stage
from tests.support.product import CAUSE
from tests.support.provider import submit

MOST_RATIO = 1.25
REPEATS = 3


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scenarios", type=int, default=EPISODES, help=f"each is played {REPEATS} times")
    parser.add_argument("--turns", type=int, default=TURNS)
    parser.add_argument("--delay", type=float, default=2, help="seconds a reply")
    options = parser.parse_args()
    episodes, own_seconds = options.scenarios * REPEATS, options.turns * options.delay
    with scratch() as folder, Scripted(delay=options.delay) as model:
        suite = write_scenarios(folder / "suite", options.scenarios)
        for scenario in suite.iterdir():
            stage(scenario)
        steps = list(map(Step, COMMANDS, signs_of(suite)))
        model.script = Investigation(steps, options.turns, submit(CAUSE))
        settings = {"suite": suite, "repeats": REPEATS, "sandbox": "bubblewrap", "out": folder / "run"}
        done, server_cpu = timed_run(model, episodes, concurrency=episodes, **settings)
        median = statistics.median(row.seconds for row in rootbench.results(folder / "run"))
    row = {"Episodes at once": episodes, "The model's seconds": float(own_seconds), **done.cells}
    row |= {"Ratio": at_most(done.seconds / own_seconds, MOST_RATIO), "The median episode's seconds": median}
    row |= {"The server's mean delay": statistics.fmean(model.held), "Its CPU seconds": server_cpu}
    return print_table([row])


if __name__ == "__main__":
    sys.exit(main())
