"""Take on the limits that bubblewrap has no flags for, then give up every privilege."""

from __future__ import annotations

import contextlib
import os
import resource
import struct

from executor.libc import call

NOBODY = 65534

_NEW_MOUNTS, _NEW_USERS = 0x20000, 0x10000000
_NOSUID, _NODEV, _NOEXEC = 2, 4, 8
_CAPABILITIES_V3 = 0x20080522
_SET_DUMPABLE, _SET_NO_NEW_PRIVS = 4, 38
_SANDBOXES_SHARING_A_LIMIT = 16


def limit_self(memory: int, processes: int, scratch_options: str) -> None:
    # A pod may not mount, nor may a user namespace on some distributions. The greeting then reports /tmp as executable.
    with contextlib.suppress(OSError):
        call("unshare", _NEW_MOUNTS)
        call("mount", b"tmpfs", b"/tmp", b"tmpfs", _NOSUID | _NODEV | _NOEXEC, scratch_options.encode())
    if os.getuid() == 0:  # The kernel holds root to no process limit.
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        try:
            call("unshare", _NEW_USERS)  # Processes are counted for each user namespace.
        except OSError:
            processes *= _SANDBOXES_SHARING_A_LIMIT
    call("capset", struct.pack("Ii", _CAPABILITIES_V3, 0), bytes(24))
    for kind, wanted in ((resource.RLIMIT_AS, memory), (resource.RLIMIT_NPROC, processes)):
        hard = resource.getrlimit(kind)[1]
        most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(kind, (most, most))


def shield_self() -> None:
    """Commands run as this process's user. Keep them from its memory and its streams."""
    call("prctl", _SET_DUMPABLE, 0, 0, 0, 0)
    call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
