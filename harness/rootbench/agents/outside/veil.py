"""Run a program on the host as it is, but for some paths, which a mount namespace covers."""

import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from rootbench.errors import RootbenchError

_ACCELERATORS = ("nvidia*", "dri", "kfd")


class CannotHide(RootbenchError):
    """This machine cannot make the namespaces."""


class Veil:
    def __init__(self, hidden: Iterable[Path]) -> None:
        program = shutil.which("bwrap")
        if program is None:
            raise CannotHide("bubblewrap is not installed (on Linux: apt install bubblewrap)")
        paths = {path.resolve() for path in hidden if os.path.exists(path)}
        self._hidden = sorted(path for path in paths if paths.isdisjoint(path.parents))
        self._program = program
        tried = subprocess.run([*self._arguments(), "--", "/bin/sh", "-c", ":"], capture_output=True, cwd="/")
        if tried.returncode:
            raise CannotHide(tried.stderr.decode(errors="replace").strip() or "bubblewrap failed")

    def covering(self, path: Path) -> Path | None:
        """The hidden path that `path` lies in."""
        forms = (path.resolve(), path.parent.resolve())
        return next((hidden for hidden in self._hidden if any(f.is_relative_to(hidden) for f in forms)), None)

    def around(self, words: list[str], own: Path, start: Path) -> list[str]:
        """`own` stays in sight and can be written to, wherever it lies."""
        return [*self._arguments(), "--bind", str(own), str(own), "--chdir", str(start), "--", *words]

    def _arguments(self) -> list[str]:
        # The host's /proc leads back to the host's mounts, and its /dev to the disks beneath them.
        arguments = [self._program, "--bind", "/", "/", "--unshare-pid", "--proc", "/proc", "--dev", "/dev"]
        for device in (path for pattern in _ACCELERATORS for path in Path("/dev").glob(pattern)):
            arguments += ["--dev-bind", str(device), str(device)]
        for path in filter(os.path.exists, self._hidden):
            arguments += ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
        # Root keeps its access to other users' files, and loses the power to unmount.
        powers = ["--cap-drop", "ALL", "--cap-add", "CAP_DAC_OVERRIDE"] if os.getuid() == 0 else []
        return [*arguments, *powers, "--die-with-parent"]
