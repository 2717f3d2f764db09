"""A cluster's cgroups, one in each hierarchy. A file in its folder lists them, for the boot scripts too."""

import os
import secrets
from pathlib import Path

from lab import host

LISTING = "cgroups"


def name(folder: Path) -> None:
    """Choose groups below this process's own. The boot scripts make them."""
    leaf = f"lab-{secrets.token_hex(4)}"
    (folder / LISTING).write_text("".join(f"{group / leaf}\n" for group in host.own_cgroups()))


def set_cpu_weight(folder: Path, shares: int) -> None:
    for group in _listed(folder):
        if (setting := Path(group, "cpu.shares")).exists():
            setting.write_text(str(shares))


def remove(folder: Path) -> None:
    """A group can go only once its processes have, which takes a while after they are killed."""
    groups = _listed(folder)
    host.wait_until(lambda: _remove_empty(groups), 60, every=0.2)


def _listed(folder: Path) -> list[str]:
    return (folder / LISTING).read_text().splitlines()


def _remove_empty(groups: list[str]) -> str | None:
    busy = None
    for group in groups:
        for path, _, files in os.walk(group, topdown=False):
            try:
                if "freezer.state" in files:  # A frozen process does not die until it thaws.
                    Path(path, "freezer.state").write_text("THAWED")
                os.rmdir(path)
            except OSError:
                busy = f"{path} still has processes"
    return busy
