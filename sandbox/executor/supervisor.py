"""Check every program as it starts.

A seccomp filter pauses each execve until this module has read its arguments. So a rule sees what the shell,
`xargs` or `awk` really passed, and a refusal is counted even when the command hides its errors.
"""

from __future__ import annotations

import contextlib
import ctypes
import errno
import fcntl
import os
import struct
import threading
from collections.abc import Callable, Iterator

from executor.libc import call

Judge = Callable[[str, "Iterator[str]", str], bool]
"""Given a program's path, its arguments and the working directory, says whether it may start.

An argument is read only when it is asked for.
"""

# The audit code of each architecture, then its numbers for seccomp, execve and execveat.
_ARCHITECTURES = {"x86_64": (0xC000003E, 317, 59, 322), "aarch64": (0xC00000B7, 277, 221, 281)}
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_ALLOW, _NOTIFY, _UNSUPPORTED = 0x7FFF0000, 0x7FC00000, 0x00050000 | errno.ENOSYS
_X32_CALLS = 0x40000000
_SET_FILTER, _NEW_LISTENER, _KEEP_SPECULATION = 1, 8, 4
_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1
_SET_FLAGS, _SYNC_WAKE_UP = 0x40082104, 1
_NOTIFICATION = struct.Struct("QIIiIQ6Q")
_PAGE = 4096
_MAX_ARGUMENT, _MAX_ARGUMENTS = 2**21, 6 * 2**20
"""No kernel starts a program with more bytes than these, so reading further would only use up the executor."""


class Supervisor:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._listener = -1
        self._attached = threading.Event()
        self.expecting_shell = False
        """Set just before the executor starts a command's shell, which no whitelist has to allow."""
        # A thread inherits the confinement of the one that starts it, so this one starts first.
        threading.Thread(target=self._watch, daemon=True).start()

    def attach(self) -> None:
        """Supervise all that the calling thread starts. Raises OSError where the kernel cannot."""
        system = os.uname()
        release = tuple(int(part) for part in system.release.split("-")[0].split(".")[:2])
        if system.machine not in _ARCHITECTURES or release < (5, 5):
            raise OSError("seccomp cannot resume a call here")
        architecture, seccomp, execve, execveat = _ARCHITECTURES[system.machine]
        steps = [
            (_LOAD, 0, 0, 4),
            (_IF_EQUAL, 0, 6, architecture),
            (_LOAD, 0, 0, 0),
            (_IF_AT_LEAST, 4, 0, _X32_CALLS),
            (_IF_EQUAL, 3, 0, execveat),
            (_IF_EQUAL, 1, 0, execve),
            (_RETURN, 0, 0, _ALLOW),
            (_RETURN, 0, 0, _NOTIFY),
            (_RETURN, 0, 0, _UNSUPPORTED),
        ]
        code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
        program = struct.pack("HP", len(steps), ctypes.addressof(code))
        self._listener = call("syscall", seccomp, _SET_FILTER, _NEW_LISTENER | _KEEP_SPECULATION, program)
        with contextlib.suppress(OSError):  # Since Linux 6.6, both sides can stay on one core.
            fcntl.ioctl(self._listener, _SET_FLAGS, _SYNC_WAKE_UP)
        self._attached.set()

    def _watch(self) -> None:
        self._attached.wait()
        while True:
            with contextlib.suppress(OSError):  # The process was killed while it waited.
                notification = fcntl.ioctl(self._listener, _RECEIVE, bytes(_NOTIFICATION.size))
                ticket, pid, _, _, _, _, path, argv, *_ = _NOTIFICATION.unpack(notification)
                verdict = (-error, 0) if (error := self._objection(pid, path, argv)) else (0, _CONTINUE)
                fcntl.ioctl(self._listener, _SEND, struct.pack("QqiI", ticket, 0, *verdict))

    def _objection(self, pid: int, path: int, argv: int) -> int:
        """The error number with which the start fails, or 0."""
        if self.expecting_shell:
            self.expecting_shell = False
            return 0
        try:
            with open(f"/proc/{pid}/mem", "rb", buffering=0) as file:
                memory = file.fileno()
                allowed = self._judge(_string(memory, path), _strings(memory, argv), os.readlink(f"/proc/{pid}/cwd"))
        except _TooLong:
            return errno.E2BIG
        except (OSError, OverflowError, ValueError, struct.error):
            return errno.EACCES
        return 0 if allowed else errno.EACCES


class _TooLong(Exception):
    pass


def _string(memory: int, address: int) -> str:
    found = b""
    while b"\0" not in (chunk := _rest_of_page(memory, address + len(found))):
        found += chunk
        if len(found) > _MAX_ARGUMENT:
            raise _TooLong
    return (found + chunk[: chunk.index(b"\0")]).decode(errors="replace")


def _strings(memory: int, address: int) -> Iterator[str]:
    size = 0
    while pointer := struct.unpack("P", os.pread(memory, 8, address))[0]:
        yield (found := _string(memory, pointer))
        address, size = address + 8, size + 8 + len(found) + 1
        if size > _MAX_ARGUMENTS:
            raise _TooLong


def _rest_of_page(memory: int, address: int) -> bytes:
    chunk = os.pread(memory, _PAGE - address % _PAGE, address)
    if not chunk:
        raise OSError("the process has ended")
    return chunk
