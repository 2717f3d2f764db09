"""The least that a Python program could do for a job. Each floor is this file run as a process.

python floor.py parse PATH...               read the files, and parse those of JSON
python floor.py commands TIMES COMMAND...   run the commands so many times, in no sandbox
"""

import json
import os
import sys


def parse(*paths):
    for path in paths:
        files = [os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names] or [path]
        for name in files:
            with open(name, encoding="utf-8") as file:
                for text in [file.read()] if name.endswith(".json") else file:
                    if name.endswith((".json", ".jsonl")):
                        json.loads(text)


def commands(times, *typed):
    import subprocess
    from concurrent.futures import ThreadPoolExecutor

    def episode(_):
        for command in typed:
            assert subprocess.run(["bash", "-c", command], capture_output=True).stdout, command

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(episode, range(int(times))))


if __name__ == "__main__":
    {"parse": parse, "commands": commands}[sys.argv[1]](*sys.argv[2:])
