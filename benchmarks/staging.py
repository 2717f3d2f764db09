"""Stage a generated 1 GB snapshot of ITBench's shape and brief on it, each twice.

python -m benchmarks.staging [--scale 1] [--seed N]
"""

import argparse
import json
import sys

from benchmarks.support.incident import Incident
from benchmarks.support.seeding import parse_with_seed
from benchmarks.support.table import at_most, print_table
from benchmarks.support.timing import scratch, timed
from rootbench.evidence import format
from rootbench.evidence.snapshot import stage

FIRST_SECONDS, FIRST_MEGABYTES, SECOND_SECONDS = {"staging": 5, "briefing": 6}, 750, 0.2

# Each process imports what it needs, so the times include that.
STEP = """
import pathlib, sys
from rootbench.evidence.snapshot import stage
staged = stage(pathlib.Path(sys.argv[1]))
if sys.argv[2] == "briefing":
    from rootbench.evidence.triage import triage
    from rootbench.evidence.triage.briefing import write_briefing
    briefing = write_briefing(triage(staged))
    assert briefing.count("none found") == 0, briefing
"""


def rows(snapshot):
    for step, target in FIRST_SECONDS.items():
        first, second = (timed([sys.executable, "-c", STEP, snapshot, step]) for _ in range(2))
        # The briefing has only to come from the cache; its second time is mostly the import of pydantic.
        again = SECOND_SECONDS if step == "staging" else first.seconds / 4
        yield {
            "Step": step,
            "Seconds": at_most(first.seconds, target),
            "Peak MB": at_most(first.megabytes, FIRST_MEGABYTES),
            "Seconds from the cache": at_most(second.seconds, again),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scale", type=float, default=1, help="the snapshot's size, in about gigabytes")
    options = parse_with_seed(parser)
    with scratch() as folder:
        incident, snapshot = Incident(options.seed, options.scale), folder / "snapshot"
        print(f"Snapshot: {incident.write(snapshot) / 1e9:.2f} GB\n")
        status = print_table(rows(snapshot))
        staged = stage(snapshot)
        edges = json.loads((staged.snapshot / format.TOPOLOGY).read_bytes())["edges"]
        assert len(list(staged.logs.iterdir())) == len(incident.services) and edges, "logs or topology are missing"
    return status


if __name__ == "__main__":
    sys.exit(main())
