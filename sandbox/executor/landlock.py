"""Have the kernel hold the calling thread, and all that it starts, to a whitelist's programs and paths."""

from __future__ import annotations

import os
import struct
from collections.abc import Iterable, Iterator

from executor.libc import call

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PATH_BENEATH = 1
_EXECUTE, _WRITE, _READ, _LIST = 1, 2, 4, 8

_SYSTEM = ("/dev", "/etc", "/lib", "/lib64", "/proc", "/sys", "/usr/lib", "/usr/lib64", "/usr/share")
_EVIDENCE = ("/snapshot", "/var/log")
_KUBECONFIG = "/run/index/kubeconfig"


def confine(programs: Iterable[str], read: list[str] | None) -> None:
    """Raises OSError where the kernel has no Landlock."""
    rights = dict.fromkeys([*_SYSTEM, _KUBECONFIG, *(_EVIDENCE if read is None else read)], _READ | _LIST)
    if read is None:
        rights["/"] = _LIST
    rights.update(dict.fromkeys(("/tmp", "/dev/null"), _READ | _LIST | _WRITE))
    rights.update(dict.fromkeys(_with_interpreters(programs), _READ | _EXECUTE))

    ruleset = call("syscall", _CREATE_RULESET, struct.pack("Q", _EXECUTE | _WRITE | _READ | _LIST), 8, 0)
    for path, allowed in rights.items():
        if os.path.exists(path):
            handle = os.open(path, os.O_PATH)
            rule = struct.pack("=Qi", allowed if os.path.isdir(path) else allowed & ~_LIST, handle)
            call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
            os.close(handle)
    call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _with_interpreters(programs: Iterable[str]) -> Iterator[str]:
    for folder in filter(os.path.isdir, ("/lib", "/lib64")):
        yield from (f"{folder}/{name}" for name in os.listdir(folder) if name.startswith("ld-"))
    for program in programs:
        yield program
        with open(program, "rb") as file:
            first = file.readline(256)
        if first.startswith(b"#!"):
            yield from map(os.fsdecode, first[2:].split()[:1])
