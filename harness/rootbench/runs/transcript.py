"""Append an attempt's events to its file, so that neither a kill nor a full disk loses a paid reply."""

import errno
import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rootbench.models.model import Json
from rootbench.runs.past import Past
from rootbench.runs.store import append_line

_BYTES_A_REPLY = 2**18


class Reserve:
    """Disk space that is set aside for the replies which are under way when the disk fills up."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.is_spent = False

    @contextmanager
    def held(self, replies: int) -> Iterator["Reserve"]:
        each = min(_BYTES_A_REPLY, shutil.disk_usage(self._path.parent).free // 4 // replies)
        with suppress(OSError), open(self._path, "wb") as file:
            file.writelines([os.urandom(each)] * replies)  # A file system that compresses stores no zeros.
        try:
            yield self
        finally:
            self.spend()

    def spend(self) -> None:
        self.is_spent = True
        self._path.unlink(missing_ok=True)


class Transcript:
    def __init__(self, path: Path, past: Past, reserve: Reserve) -> None:
        self.path = path
        self.past = past
        self._reserve = reserve
        self.waited = past.waited
        self.start_clock()

    def start_clock(self) -> None:
        self.began = time.monotonic() - self.past.seconds

    def step(self, event: Json) -> None:
        """Something that the agent did or was shown. What is being played back is in the file already."""
        if self.past:
            self.past.repeat(event)
        else:
            self.write(event)

    def write(self, event: Json) -> None:
        """Once the disk is full, only what cost money is written: a resume can redo the rest."""
        clock = {"elapsed": round(time.monotonic() - self.began, 3), "waited": round(self.waited, 3)}
        line = json.dumps({**event, **clock}).encode()
        if not self._reserve.is_spent:
            try:
                return append_line(self.path, line)
            except OSError as error:
                if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                    raise
                self._reserve.spend()
        if "bill" not in event:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return append_line(self.path, line)
