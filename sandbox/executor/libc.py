"""The system calls that the standard library does not wrap."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Sequence

_LIBC = ctypes.CDLL(None, use_errno=True)


def call(function: str, *args: object) -> int:
    """Call libc without holding the interpreter lock. Raises OSError."""
    widened = (ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args)
    result: int = getattr(_LIBC, function)(*widened)
    if result == -1:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def spawn(argv: Sequence[str], environment: Sequence[str], streams: Sequence[int]) -> int:
    """Start a program with `streams` as its standard three.

    os.posix_spawn holds the interpreter lock until the program has started, which would keep the thread
    that has to approve the start from running.
    """
    pid = ctypes.c_int()
    actions = ctypes.create_string_buffer(256)
    call("posix_spawn_file_actions_init", actions)
    for target, source in enumerate(streams):
        call("posix_spawn_file_actions_adddup2", actions, source, target)
    failure = call("posix_spawn", ctypes.byref(pid), argv[0].encode(), actions, None, _array(argv), _array(environment))
    call("posix_spawn_file_actions_destroy", actions)
    if failure:
        raise OSError(failure, os.strerror(failure))
    return pid.value


def _array(strings: Sequence[str]) -> ctypes.Array[ctypes.c_char_p]:
    return (ctypes.c_char_p * (len(strings) + 1))(*(string.encode(errors="replace") for string in strings))
