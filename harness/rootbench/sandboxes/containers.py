"""Sandboxes that are Docker containers."""

import asyncio
import os
import socket
import struct
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

import docker
from docker.errors import APIError, DockerException
from docker.types import LogConfig, Mount

from rootbench.evidence.staging import Staged
from rootbench.sandboxes.executor import COMMAND, ended
from rootbench.sandboxes.image import sandbox_image
from rootbench.sandboxes.sandbox import Limits, SandboxError
from rootbench.sandboxes.whitelist import Whitelist

LABEL = "rootbench.run"

_FRAME = struct.Struct(">BxxxI")
_STDOUT = 1
_SWEEP_SECONDS = 10


class NoEngine(SandboxError):
    """No Docker engine on this machine answers."""


class Docker:
    name = "docker"
    sets_limits = True
    starts_at_once: int | None = None

    def __init__(self, label: str, limits: Limits, notify: Callable[[str], None]) -> None:
        self.limits = limits
        self._label = label
        try:
            self._client = docker.from_env(max_pool_size=64)
        except DockerException as error:
            denied = "Permission denied" in str(error)
            raise NoEngine("this user may not use the engine" if denied else "no engine answers") from error
        if self._client.api.base_url != "http+docker://localhost":
            raise NoEngine("the engine is not on a local socket, so it cannot mount this machine's snapshots")
        self._client.api.trust_env = False  # No proxy serves a local socket, and looking for one is slow.
        with _engine_errors():
            self.image = sandbox_image(self._client, notify)

    @asynccontextmanager
    async def start(self, staged: Staged, whitelist: Whitelist) -> AsyncIterator["_Frames"]:
        reader, writer = await asyncio.open_unix_connection(sock=await asyncio.to_thread(self._start, staged))
        try:
            yield _Frames(reader, writer)
        finally:
            writer.close()  # The executor exits when its input closes, and the engine then removes it.

    def _start(self, staged: Staged) -> socket.socket:
        api, limits = self._client.api, self.limits
        mounts = staged.mounts().items()
        host = api.create_host_config(
            auto_remove=True,
            cap_drop=["ALL"],
            init=False,
            ipc_mode="none",
            log_config=LogConfig(type="none"),
            mem_limit=limits.memory_bytes,
            memswap_limit=limits.memory_bytes,
            mounts=[Mount(target, str(source), type="bind", read_only=True) for target, source in mounts],
            network_mode="none",
            pids_limit=limits.processes,
            read_only=True,
            security_opt=["no-new-privileges"],
            tmpfs={"/tmp": f"{limits.scratch_options},noexec"},
        )
        with _engine_errors():
            container = api.create_container(
                self.image,
                list(COMMAND),
                environment={"TZ": "UTC"},
                host_config=host,
                hostname="sandbox",
                labels={LABEL: self._label},
                network_disabled=True,
                stdin_open=True,
                use_config_proxy=False,  # A proxy's address may hold a password.
            )["Id"]
            # Attached first, the container cannot outlive a harness that is killed while it starts.
            attached: Any = api.attach_socket(container, {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1})
            with attached._response:
                api.start(container)
                return socket.socket(fileno=os.dup(attached.fileno()))

    def sweep(self) -> None:
        api, deadline = self._client.api, time.monotonic() + _SWEEP_SECONDS
        with _engine_errors():
            while time.monotonic() < deadline and (
                left := api.containers(all=True, filters={"label": f"{LABEL}={self._label}"})
            ):
                for container in left:
                    with suppress(APIError):  # The engine is already removing it.
                        api.remove_container(container["Id"], force=True)
                time.sleep(0.02)


class _Frames:
    """The engine sends a container's output and errors down one socket, in frames."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._errors = b""

    def send(self, line: bytes) -> None:
        self._writer.write(line)

    async def receive(self) -> bytes:
        line = b""
        while not line.endswith(b"\n"):
            try:
                stream, size = _FRAME.unpack(await self._reader.readexactly(_FRAME.size))
                data = await self._reader.readexactly(size)
            except asyncio.IncompleteReadError:
                raise ended(self._errors) from None
            if stream == _STDOUT:
                line += data
            else:
                self._errors = (self._errors + data)[-4096:]
        return line


@contextmanager
def _engine_errors() -> Iterator[None]:
    try:
        yield
    except DockerException as error:
        raise SandboxError(f"the Docker engine failed: {getattr(error, 'explanation', error)}") from error
    except OSError as error:
        raise SandboxError(f"the Docker engine does not answer ({type(error).__name__})") from error
