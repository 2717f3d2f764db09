"""Run a command, and write what it used to a file as JSON.

python -I -S stopwatch.py FILE PROGRAM ARGUMENT...

Linux starts a child's peak memory at its parent's, so a process as small as this one must be the parent.
"""

import json
import os
import sys
import time


def main(file, *command):
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    used = {
        "seconds": time.perf_counter() - began,
        "cpu": usage.ru_utime + usage.ru_stime,
        "megabytes": usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6,
        "status": os.waitstatus_to_exitcode(status),
    }
    with open(file, "w") as out:
        json.dump(used, out)


if __name__ == "__main__":
    main(*sys.argv[1:])
