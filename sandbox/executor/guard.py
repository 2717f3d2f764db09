"""Apply a whitelist to one command after another: before it starts, and to each program that it starts."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from typing import Any

from executor import landlock
from executor.policy import Policy
from executor.supervisor import Supervisor

SHELL = "/bin/bash"

# A name that is on no path would fail before any execve, and its refusal would go uncounted.
_NOT_FOUND = 'BASH_FUNC_command_not_found_handle%%=() { exec "/usr/bin/$1"; }'


class Guard:
    def __init__(self, policy: Policy, path: list[str]) -> None:
        self._policy = policy
        self._supervisor = Supervisor(self._judge)
        candidates = (os.path.join(folder, name) for name in policy.rules for folder in path)
        self._real = {file: os.path.realpath(file) for file in candidates if os.path.isfile(file)}
        """These folders are read-only, so their links need following only once."""
        self._programs = {(os.path.basename(file), real) for file, real in self._real.items()}
        self._refusal: str | None = None
        self.enforcement: list[str] = []
        self.environment: list[str] = []

    def confine(self) -> None:
        """Hold the calling thread to the whitelist, by each means that this kernel has."""
        with contextlib.suppress(OSError):
            self._supervisor.attach()
            self.enforcement.append("seccomp")
            self.environment.append(_NOT_FOUND)
        with contextlib.suppress(OSError):
            landlock.confine([SHELL, *(file for _, file in self._programs)], self._policy.read)
            self.enforcement.append("landlock")

    def before(self, request: dict[str, Any]) -> str | None:
        """Why the command may not start, going by what its text shows, or None."""
        refusals = [
            *(self._policy.refuse_program(os.path.basename(name)) for name in request["programs"]),
            *(self._policy.refuse_call(os.path.basename(c[0]), c[1:], None) for c in request["calls"]),
            *(self._policy.refuse_reading(path) for path in request["inputs"]),
        ]
        self._refusal = None
        self._supervisor.expecting_shell = True
        return next(filter(None, refusals), None)

    def after(self, errors: str) -> str | None:
        """What the kernel denied the command, or None."""
        if self._refusal is None and (self._policy.read is not None or "seccomp" not in self.enforcement):
            # Landlock tells nobody but the program, so its own complaint is all that there is to go by.
            return next((line[:300] for line in errors.splitlines() if line.endswith("Permission denied")), None)
        return self._refusal

    def _judge(self, path: str, argv: Iterator[str], cwd: str) -> bool:
        name, called = os.path.basename(path), next(argv, "")
        refusal = None if name in self._policy.unconditional else self._policy.refuse_call(name, list(argv), cwd)
        # BusyBox and its like choose what to be by the name that they are called by.
        refusal = refusal or self._policy.refuse_program(os.path.basename(called))
        real = self._real.get(path) or os.path.realpath(os.path.join(cwd, path))
        if refusal is None and (name, real) not in self._programs and os.path.exists(real):
            refusal = self._policy.refuse_program(path)
        self._refusal = self._refusal or refusal
        return refusal is None
