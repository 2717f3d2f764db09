"""Time every command and every function of the Python API, on a small and a large generated input.

python -m benchmarks.commands [GLOB...] [--size small|large] [--sandbox bubblewrap] [--seed N] [--list]

Each time is a whole process, so a function's includes its imports. The floor is the least that a Python program could
do with the same input: start and parse the same bytes or, where a sandbox is opened, run the same commands without one.
Snapshots are staged beforehand, and the model is scripted and replies at once.
"""

import argparse
import os
import shutil
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from benchmarks.cases import capturing, marking, playing, reading, routing, starting
from benchmarks.cases.case import SIZES, Size
from benchmarks.support.scripted import Scripted
from benchmarks.support.seeding import parse_with_seed
from benchmarks.support.table import Judged, at_most, print_table
from benchmarks.support.timing import scratch, timed
from tests.support.parts import REPOSITORY

GROUPS = {
    starting.Starting: starting.CASES,
    playing.Playing: playing.CASES,
    reading.Reading: reading.CASES,
    marking.Marking: marking.CASES,
    routing.Routing: routing.CASES,
    capturing.Capturing: capturing.CASES,
}
COLUMNS = ["Case", "Input", "Seconds", "CPU seconds", "Peak MB", "The floor's seconds", "Times the floor"]
LEAST_SECONDS = 0.5
"""A quicker case is tried again until it has had so long, and its median counts."""


@dataclass(frozen=True)
class Setting:
    """What a group of cases makes its inputs from."""

    folder: Path
    size: Size
    seed: int
    sandbox: str
    model: Scripted
    closing: ExitStack


def measure(case):
    tries = []
    while sum(done.seconds for done in tries) < LEAST_SECONDS:
        if case.writes:
            shutil.rmtree(case.writes) if case.writes.is_dir() else case.writes.unlink(missing_ok=True)
        tries.append(timed(case.command, case.statuses, env=os.environ | case.environment, cwd=REPOSITORY))
        case.check(tries[-1].stdout)
    return sorted(tries, key=lambda done: done.seconds)[len(tries) // 2]


def row(name, make_case, inputs):
    """One case that fails must not cost the figures of the others."""
    cells = dict.fromkeys(COLUMNS, "") | {"Case": f"`{name}`"}
    try:
        done = measure(case := make_case(inputs))
    except AssertionError as error:
        print(f"{name}: {error}", file=sys.stderr)
        return cells | {"Input": Judged("the check of its work", False)}
    cells |= {"Input": case.input, **done.cells}
    cells |= {"The floor's seconds": case.floor, "Times the floor": done.seconds / case.floor}
    return cells | ({"Seconds": at_most(done.seconds, case.most_seconds)} if case.most_seconds else {})


def rows(names, settings):
    for group, cases in GROUPS.items():
        if chosen := [name for name in cases if name in names]:
            sized = [group(setting) for setting in (settings[:1] if group is starting.Starting else settings)]
            yield from (row(name, cases[name], inputs) for name in chosen for inputs in sized)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("globs", nargs="*", default=["*"], metavar="GLOB", help="only the cases whose name fits")
    parser.add_argument("--size", choices=SIZES, help="both by default")
    parser.add_argument("--sandbox", choices=["bubblewrap", "docker"], default="bubblewrap")
    parser.add_argument("--list", action="store_true", help="name the cases, and time none")
    options = parse_with_seed(parser)
    names = [name for cases in GROUPS.values() for name in cases if any(fnmatchcase(name, g) for g in options.globs)]
    if not names:
        parser.error("no case fits; see --list")
    if options.list:
        return print(*names, sep="\n")
    with scratch() as folder, Scripted() as model, ExitStack() as closing:
        settings = []
        for size in [options.size] if options.size else SIZES:
            (folder / size).mkdir()
            settings.append(Setting(folder / size, SIZES[size], options.seed, options.sandbox, model, closing))
        return print_table(rows(names, settings))


if __name__ == "__main__":
    sys.exit(main())
