"""One pod for each sandbox."""

import asyncio
import re
import tarfile
import tempfile
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path

from websocket import WebSocket

from rootbench.evidence.staging import Staged, cached_folder
from rootbench.sandboxes.pods import manifests
from rootbench.sandboxes.pods.attachment import Attachment, hang_up, upload
from rootbench.sandboxes.pods.isolation import Canary
from rootbench.sandboxes.pods.manifests import CANARY_FAILED, LOADER, MAIN, MOUNTS, Object
from rootbench.sandboxes.pods.namespace import Namespace, state
from rootbench.sandboxes.pods.place import named_place
from rootbench.sandboxes.runtime import copy_runtime, runtime_files
from rootbench.sandboxes.sandbox import Limits, SandboxError
from rootbench.sandboxes.whitelist import Whitelist

_ARCHIVE = "stage.tar.gz"


class Kubernetes:
    name = "kubernetes"
    sets_limits = False
    starts_at_once: int | None = None
    """A pod has no limit on processes, and a kernel may end all of a container that is out of memory."""

    def __init__(self, label: str, limits: Limits) -> None:
        self.limits = limits
        self._label = re.sub(r"[^A-Za-z0-9]", "0", label)[:63]
        self._place = named_place()
        self._namespace = Namespace(self._place)
        self._namespace.rehearse(manifests.sandbox_job(self._place, self._label, limits, 0, "127.0.0.1"))
        self._canary = Canary(self._namespace, self._place, self._label)

    @asynccontextmanager
    async def start(self, staged: Staged, whitelist: Whitelist) -> AsyncIterator[Attachment]:
        with ExitStack() as stack:
            thread = ThreadPoolExecutor(1)
            stack.callback(thread.shutdown, wait=False)
            job, archive, canary = await asyncio.wrap_future(thread.submit(self._prepare, staged))
            try:
                connection = await asyncio.wrap_future(thread.submit(self._open, job, archive, canary))
                stack.callback(hang_up, connection)
                attachment = Attachment(connection, thread)
                stack.callback(asyncio.create_task(attachment.keep_alive()).cancel)
                yield attachment
            finally:
                with suppress(SandboxError):  # Hanging up ends the pod too, and the deadline stands behind that.
                    await asyncio.to_thread(self._namespace.delete, self._label, job["metadata"]["name"])

    def sweep(self) -> None:
        self._canary.stop()
        self._namespace.delete(self._label)

    def _prepare(self, staged: Staged) -> tuple[Object, Path, str]:
        archive, canary = _packed(staged), self._canary.address()
        job = manifests.sandbox_job(self._place, self._label, self.limits, archive.stat().st_size, canary)
        return job, archive, canary

    def _open(self, job: Object, archive: Path, canary: str) -> WebSocket:
        self._namespace.create(job)
        with ExitStack() as stack:
            states = self._namespace.follow(job["metadata"]["name"])
            pod = next(pod for pod in states if _has_started(pod, LOADER))
            stack.callback(hang_up, loading := self._namespace.attach(pod, LOADER))
            upload(loading, archive)
            pod = next(pod for pod in states if _has_started(pod, MAIN))
        if self._canary.address() != canary:
            raise SandboxError("the canary ended while the pod was starting, so its isolation is unproven")
        return self._namespace.attach(pod, MAIN)


def _has_started(pod: Object, container: str) -> bool:
    for name in (LOADER, MAIN):
        ending = state(pod, name).get("terminated", {})
        if (name, ending.get("exitCode")) == (LOADER, CANARY_FAILED):
            raise SandboxError(
                f"NetworkPolicies are not enforced on {pod['spec']['nodeName']}, so a sandbox would have the network; "
                "use a cluster whose network plugin enforces them"
            )
        if ending.get("exitCode"):
            raise SandboxError(f"the pod's {name} failed: {ending.get('message') or ending.get('reason')}")
    return "running" in state(pod, container)


def _packed(staged: Staged) -> Path:
    """The evidence, and the executor too, so that an image need not be pushed again for each release."""

    def plain(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return member

    def pack(folder: Path) -> None:
        with (
            tempfile.TemporaryDirectory() as runtime,
            tarfile.open(folder / _ARCHIVE, "w:gz", compresslevel=1, dereference=True) as archive,
        ):
            copy_runtime(Path(runtime))
            for path, source in (staged.mounts() | {"/opt/rootbench": Path(runtime)}).items():
                archive.add(source, MOUNTS[path], filter=plain)

    return cached_folder(f"pod archive of {staged.root}", runtime_files(), pack) / _ARCHIVE
