"""What a case of `benchmarks.commands` is made of, and how large its inputs are."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.support import floor
from benchmarks.support.timing import timed
from tests.support.product import COMMAND

FLOOR = [sys.executable, floor.__file__]


@dataclass(frozen=True)
class Size:
    snapshot_scale: float
    config_maps: int
    scenarios: int
    repeats: int
    turns: int
    stored_run: dict
    answers: int
    keys: int
    asks: int
    tools: int
    pods: int
    log_lines: int
    series: int


SIZES = {
    "small": Size(
        snapshot_scale=0.003,
        config_maps=10,
        scenarios=1,
        repeats=1,
        turns=4,
        stored_run={"arms": 2, "scenarios": 5, "repeats": 1, "turns": 5},
        answers=10,
        keys=5,
        asks=5,
        tools=10,
        pods=3,
        log_lines=50,
        series=5,
    ),
    "large": Size(
        snapshot_scale=0.03,
        config_maps=1000,
        scenarios=3,
        repeats=2,
        turns=16,
        stored_run={"arms": 6, "scenarios": 59, "repeats": 3, "turns": 30},
        answers=10_000,
        keys=1000,
        asks=300,
        tools=300,
        pods=100,
        log_lines=500,
        series=20,
    ),
}


@dataclass(frozen=True)
class Case:
    command: list
    input: str
    floor: float
    """The seconds that the least a Python program could do with the same input takes."""
    check: Callable[[str], object]
    """Given what was printed, asserts that the work was done."""
    writes: Path | None = None
    """Removed before each try."""
    statuses: tuple = (0,)
    environment: dict = field(default_factory=dict)
    most_seconds: float | None = None


def cli(*arguments):
    return [*COMMAND, *arguments]


def api(function, *arguments, then="len(result)", **settings):
    """A program that makes one call of the Python API, and prints `then`."""
    plain = [str(value) if isinstance(value, Path) else value for value in (*arguments, *settings.values())]
    positional, named = plain[: len(arguments)], dict(zip(settings, plain[len(arguments) :], strict=True))
    call = f"rootbench.{function}(*{positional!r}, **{named!r})"
    return [sys.executable, "-c", f"import rootbench; result = {call}; print({then})"]


def parsing(*paths):
    """The seconds to start Python, read the files, and parse those of JSON."""
    return min(timed([*FLOOR, "parse", *paths]).seconds for _ in range(2))


def prints(expected, read=str.strip):
    def check(stdout):
        assert read(stdout) == (str(expected) if read is str.strip else expected), f"not {expected}: {stdout[:500]}"

    return check


def prints_lines(count):
    return prints(count, lambda stdout: stdout.count("\n"))


def mentions(text, times=1):
    def check(stdout):
        assert stdout.count(text) >= times, f"{text!r} is not there {times} times: {stdout[:500]}"

    return check


def megabytes(*paths):
    files = (file for path in paths for file in (path, *path.rglob("*")) if file.is_file())
    return f"{sum(file.stat().st_size for file in files) / 1e6:.3g} MB"
