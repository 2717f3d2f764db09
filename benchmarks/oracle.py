"""Time the oracle on the whole bundled suite. It must score 1 everywhere.

python -m benchmarks.oracle
"""

import sys

import rootbench
from benchmarks.support.table import Judged, at_most, print_table
from benchmarks.support.timing import scratch, timed
from tests.support.product import COMMAND

TARGET_SECONDS = 90


def row(evidence):
    """From an empty cache, so staging counts too."""
    with scratch() as folder:
        command = [*COMMAND, "run", "--agent=oracle", "--sandbox=bubblewrap", f"--evidence={evidence}"]
        done = timed([*command, f"--out={folder / 'run'}"])
        scores = [row.score for row in rootbench.results(folder / "run")]
    solved = Judged(f"{scores.count(1)} of {len(scores)}", set(scores) == {1})
    return {"Evidence": evidence, "Solved": solved, **done.cells, "Seconds": at_most(done.seconds, TARGET_SECONDS)}


if __name__ == "__main__":
    sys.exit(print_table(map(row, ("none", "exclusion"))))
