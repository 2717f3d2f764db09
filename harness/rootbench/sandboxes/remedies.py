"""What to do about a back end that does not work on this machine."""

import re
import shutil
import subprocess
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from rootbench import locations

OLDEST_BWRAP = (0, 7)
SYSCTLS = Path("/proc/sys")

_REFUSED = re.compile("namespace|permission|not permitted|pivot_root|make / slave", re.IGNORECASE)
# Each setting, its value that forbids an ordinary user's namespaces, and one that allows them.
_NAMESPACE_SWITCHES = (
    ("kernel.apparmor_restrict_unprivileged_userns", "1", "0"),
    ("kernel.unprivileged_userns_clone", "0", "1"),
    ("user.max_user_namespaces", "0", "15000"),
)
# Debian's package for each program of the built-in whitelists that coreutils does not hold.
_PACKAGES = {
    "bash": ("bash",),
    "bsdextrautils": ("column",),
    "debianutils": ("which",),
    "diffutils": ("cmp", "diff"),
    "file": ("file",),
    "findutils": ("find", "xargs"),
    "gawk": ("awk", "gawk"),
    "grep": ("egrep", "fgrep", "grep"),
    "jq": ("jq",),
    "ripgrep": ("rg",),
    "sed": ("sed",),
    "util-linux": ("rev",),
}


def for_no_engine(error: Exception) -> str:
    if "Permission denied" in f"{error} {error.__cause__}":
        return "Run `sudo usermod -aG docker $USER`, and log in again."
    if sys.platform == "darwin":
        return (
            "Start Docker Desktop, or run `colima start`. DOCKER_HOST, or else the current context, says where it is."
        )
    start = "Run `sudo systemctl start docker`" if shutil.which("dockerd") else "Install it (apt install docker.io)"
    return f"{start}, or point DOCKER_HOST or the current context at a local engine's socket."


def for_failed_start(backend: str, error: Exception) -> str:
    """Empty where the error has said all that is known."""
    if backend == "bubblewrap":
        return _for_old_bwrap() or (_for_namespaces() if _REFUSED.search(str(error)) else "")
    if backend == "docker" and re.search("mounts denied|bind source path", str(error), re.IGNORECASE):
        return f"Share {locations.cache()} with the engine's machine, or set ROOTBENCH_CACHE to a folder that is."
    return ""


def for_absent(programs: Collection[str]) -> str:
    package_of = {program: package for package, held in _PACKAGES.items() for program in held}
    packages = sorted({package_of.get(program, "coreutils") for program in programs})
    return f"On Debian or Ubuntu: apt install {' '.join(packages)}"


def _for_old_bwrap() -> str:
    with suppress(OSError):
        printed = subprocess.run(["bwrap", "--version"], capture_output=True, text=True).stdout
        if (version := re.search(r"(\d+)\.(\d+)", printed)) and tuple(map(int, version.groups())) < OLDEST_BWRAP:
            return (
                f"This bwrap is {version[0]}. Put {'.'.join(map(str, OLDEST_BWRAP))} or later first on PATH "
                "(conda-forge's bubblewrap is one), or use Docker."
            )
    return ""


def _for_namespaces() -> str:
    for name, forbids, allows in _NAMESPACE_SWITCHES:
        with suppress(OSError):
            if SYSCTLS.joinpath(*name.split(".")).read_text().strip() == forbids:
                return f"This machine forbids user namespaces. Run `sudo sysctl -w {name}={allows}`, or use Docker."
    return (
        "It needs leave to make namespaces, which a container or a chroot seldom has. Run on the host, or use Docker."
    )
