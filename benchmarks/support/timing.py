"""Time a whole process, start-up included, in a place that holds nothing of the user's."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

STOPWATCH = [sys.executable, "-I", "-S", Path(__file__).with_name("stopwatch.py")]


@dataclass(frozen=True)
class Timed:
    seconds: float
    cpu: float
    """With the processes that it waited for: a bubblewrap sandbox's commands, but not a container's."""
    megabytes: float
    """The peak of the largest among those processes."""
    status: int
    stdout: str

    @property
    def cells(self):
        return {"Seconds": self.seconds, "CPU seconds": self.cpu, "Peak MB": round(self.megabytes)}


def timed(command, statuses=(0,), **options):
    """The output goes to files, so that no reader competes with the process for a core."""
    with tempfile.TemporaryDirectory() as folder:
        used, stdout, stderr = (Path(folder, name) for name in ("used", "stdout", "stderr"))
        with stdout.open("wb") as out, stderr.open("wb") as errors:
            streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": errors}
            subprocess.run([*STOPWATCH, used, *map(str, command)], check=True, **streams, **options)
        done = Timed(**json.loads(used.read_bytes()), stdout=stdout.read_text(encoding="utf-8"))
        said = stderr.read_text(errors="replace")
    assert done.status in statuses, f"exit status {done.status}: {said[-3000:]}"
    return done


@contextmanager
def scratch():
    """A temporary folder. Meanwhile rootbench's cache is in it, and no provider's key or address is set."""
    theirs = ("ANTHROPIC_", "OPENAI_", "ROOTBENCH_API_KEY")
    with tempfile.TemporaryDirectory() as folder:
        kept = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
        with patch.dict(os.environ, kept | {"ROOTBENCH_CACHE": f"{folder}/cache"}, clear=True):
            yield Path(folder)
