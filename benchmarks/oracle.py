"""Time the oracle on the whole bundled suite. Exits with 1 if it is too slow, or scores less than 1.

python -m benchmarks.oracle
"""

import os
import subprocess
import sys
import tempfile
import time

import rootbench
from tests.support.product import COMMAND

TARGET_SECONDS = 90


def main():
    missed = False
    for evidence in ("none", "exclusion"):
        with tempfile.TemporaryDirectory() as scratch:
            command = [*COMMAND, "run", "--agent=oracle", "--sandbox=bubblewrap", f"--evidence={evidence}"]
            empty_cache = os.environ | {"ROOTBENCH_CACHE": f"{scratch}/cache"}
            began = time.perf_counter()
            subprocess.run([*command, f"--out={scratch}/run"], env=empty_cache, check=True, capture_output=True)
            seconds, rows = time.perf_counter() - began, rootbench.results(f"{scratch}/run")
        solved = sum(row.score == 1 for row in rows)
        print(f"evidence {evidence}: {solved} of {len(rows)} in {seconds:.1f} s, staging too (target {TARGET_SECONDS})")
        missed |= solved < len(rows) or seconds > TARGET_SECONDS
    sys.exit(missed)


if __name__ == "__main__":
    main()
