"""Hold a command's processes, taken together, to a share of the machine. The kernel does that only for a cgroup."""

from __future__ import annotations

import contextlib
import os

_EXECUTOR = "1"
_FILE_BYTES = 1024
"""What the kernel keeps for each file in /tmp, even an empty one."""
_FAIR_THREADS = 4
_NICE_STEP, _NICEST = 1.25, 19
"""Each step of niceness divides a thread's share of the processors by this."""


def give_way() -> None:
    """Rank the command behind the executor, the harness and other sandboxes, for processors and for memory."""
    threads = []
    for pid in _processes():
        if pid != _EXECUTOR:
            with contextlib.suppress(OSError):
                threads += os.listdir(f"/proc/{pid}/task")
                with open(f"/proc/{pid}/oom_score_adj", "wb") as file:
                    file.write(b"1000")
    running = sum(_read(f"{thread}/task/{thread}/stat").rpartition(b") ")[2].startswith(b"R") for thread in threads)
    if steps := sum(running > _FAIR_THREADS * _NICE_STEP**step for step in range(_NICEST)):
        niceness = os.getpriority(os.PRIO_PROCESS, 0) + steps
        for thread in threads:
            with contextlib.suppress(OSError):  # It has ended, or is nicer already.
                os.setpriority(os.PRIO_PROCESS, int(thread), niceness)


def memory_exceeds(limit: int) -> bool:
    """Whether the sandbox's processes and /tmp hold more. Cached files do not count: the kernel can drop them."""
    scratch = os.statvfs("/tmp")
    limit -= (scratch.f_blocks - scratch.f_bfree) * scratch.f_frsize + (scratch.f_files - scratch.f_ffree) * _FILE_BYTES
    pids = _processes()
    # The first figure is cheap, but counts a page again for each fork that shares it.
    return sum(map(_resident, pids)) > limit and sum(_share(pid) or _resident(pid) for pid in pids) > limit


def _resident(pid: str) -> int:
    return _total(f"{pid}/status", (b"RssAnon:", b"RssShmem:", b"VmSwap:"))


def _share(pid: str) -> int:
    return _total(f"{pid}/smaps_rollup", (b"Pss_Anon:", b"Pss_Shmem:", b"SwapPss:"))


def _total(path: str, fields: tuple[bytes, ...]) -> int:
    return 1024 * sum(int(line.split()[1]) for line in _read(path).split(b"\n") if line.startswith(fields))


def _processes() -> list[str]:
    return [name for name in os.listdir("/proc") if name.isdigit()]


def _read(path: str) -> bytes:
    """Nothing, if the process has ended."""
    try:
        with open(f"/proc/{path}", "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""
