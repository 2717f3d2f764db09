"""Sandboxes made of Linux namespaces around the host's own programs."""

import asyncio
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import cache
from pathlib import Path

from rootbench import locations
from rootbench.evidence.staging import Staged, cached_folder
from rootbench.sandboxes.executor import COMMAND, ended
from rootbench.sandboxes.runtime import copy_runtime, runtime_files
from rootbench.sandboxes.sandbox import Limits, SandboxError
from rootbench.sandboxes.whitelist import Whitelist

# Programs and what they load. Not /usr/local, /opt or the rest of /usr/share, where people put their files.
_HOST = [
    *(
        "/usr/bin",
        "/usr/lib",
        "/usr/lib64",
        "/bin",
        "/lib",
        "/lib64",
        "/etc/alternatives",
        "/etc/ld.so.cache",
    ),
    *(f"/usr/share/{name}" for name in ("awk", "file", "misc", "perl", "perl5", "zoneinfo")),
]
_MAX_LINE = 2**22


class Bubblewrap:
    name = "bubblewrap"
    sets_limits = False
    starts_at_once: int | None = 2 * (os.cpu_count() or 1)

    def __init__(self, label: str, hidden: Sequence[Path], limits: Limits) -> None:
        """`hidden` folders hold keys, and stay out of sight even where they lie among the programs."""
        self.limits = limits
        self._programs_elsewhere = cache(_programs_elsewhere)
        self._process_name = f"rootbench-sandbox-{label}"
        self._program = shutil.which("bwrap")
        if sys.platform != "linux":
            raise SandboxError("it runs on Linux only")
        if self._program is None:
            raise SandboxError("bwrap is not installed (apt install bubblewrap)")
        if not os.path.exists(COMMAND[0]):
            raise SandboxError(f"it needs {COMMAND[0]}, 3.9 or later (apt install python3)")
        runtime = cached_folder(f"runtime {os.path.realpath(COMMAND[0])}", runtime_files(), _compile_runtime)
        own = [locations.PACKAGE, locations.bundled("scenarios").parent, locations.cache()]
        self._arguments = [
            *_isolation(),
            *_host_programs([*hidden, *own]),
            *_bind(runtime, COMMAND[-1]),
            *("--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"),
            # Where it may, the executor covers this with one that is noexec and counts files.
            *("--perms", "1777", "--size", str(limits.scratch_bytes), "--tmpfs", "/tmp"),
        ]

    @asynccontextmanager
    async def start(self, staged: Staged, whitelist: Whitelist) -> AsyncIterator["_Pipes"]:
        mounts = {**self._programs_elsewhere(frozenset(whitelist.programs)), **staged.mounts()}
        try:
            process = await asyncio.create_subprocess_exec(
                self._process_name,
                *self._arguments,
                *(part for target, source in mounts.items() for part in _bind(source, target)),
                *("--remount-ro", "/", "--chdir", "/snapshot", *COMMAND),
                executable=self._program,
                env={"MALLOC_ARENA_MAX": "1", "TZ": "UTC"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                limit=_MAX_LINE,
                start_new_session=True,  # Ctrl-C is for the harness, which then closes its sandboxes.
            )
        except OSError as error:
            raise SandboxError(f"cannot start bubblewrap: {error}") from error
        pipes = _Pipes(process)
        try:
            yield pipes
        finally:
            await pipes.close()

    def sweep(self) -> None:
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            with suppress(OSError):
                if path.read_bytes().startswith(self._process_name.encode() + b"\0"):
                    os.kill(int(path.parent.name), signal.SIGKILL)


class _Pipes:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout and process.stderr
        self._process = process
        self._stdin, self._stdout, self._stderr = process.stdin, process.stdout, process.stderr

    def send(self, line: bytes) -> None:
        self._stdin.write(line)

    async def receive(self) -> bytes:
        if line := await self._stdout.readline():
            return line
        raise ended(await self._stderr.read())

    async def close(self) -> None:
        self._stdin.close()
        try:
            await asyncio.wait_for(self._process.wait(), 10)
        except TimeoutError:
            # A bwrap that is killed as it starts leaves a child in its group, which waits for ever on our pipes.
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._process.wait(), 10)


def _isolation() -> list[str]:
    namespaces = ["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"]
    session = ["--as-pid-1", "--die-with-parent", "--new-session", "--hostname", "sandbox"]
    # The executor needs these to limit itself, and gives them up before it reads a command.
    powers = ["--cap-drop", "ALL", "--cap-add", "CAP_SYS_ADMIN"]
    if os.getuid() == 0:
        return [*namespaces, *session, *powers, "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    return ["--unshare-user", "--uid", "65534", "--gid", "65534", *namespaces, *session, *powers]


def _host_programs(hidden: Sequence[Path]) -> Iterator[str]:
    for path in map(Path, _HOST):
        if path.is_symlink() and path.parent == Path("/"):
            yield from ("--symlink", os.readlink(path), str(path))
        elif path.exists():
            yield from _bind(path, str(path))
    inside = {path.resolve() for path in hidden if any(path.resolve().is_relative_to(top) for top in _HOST)}
    for path in sorted(inside):
        if path.is_dir() and inside.isdisjoint(path.parents):
            yield from ("--tmpfs", str(path), "--remount-ro", str(path))


def _programs_elsewhere(allowed: frozenset[str]) -> dict[str, Path]:
    """kubectl, and any allowed program that is installed outside /usr/bin."""
    search = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    absent = [name for name in allowed if not shutil.which(name, path="/usr/bin:/bin")]
    found = {name: shutil.which(name, path=search) for name in {"kubectl", *absent}}
    return {f"/usr/local/bin/{name}": Path(file).resolve() for name, file in found.items() if file}


def _bind(source: Path, target: str) -> list[str]:
    # The folders that bubblewrap makes by itself are closed to all but their owner.
    return ["--perms", "0755", "--dir", os.path.dirname(target), "--ro-bind", str(source), target]


def _compile_runtime(folder: Path) -> None:
    copy_runtime(folder)
    compiled = subprocess.run(
        [COMMAND[0], "-I", "-m", "compileall", "-q", "-d", COMMAND[-1], folder], capture_output=True
    )
    if compiled.returncode:
        raise SandboxError(f"it needs {COMMAND[0]} to be Python 3.9 or later")
