"""Choose a back end, and find out what it offers before anything is spent."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rootbench.errors import UsageError, require_posix
from rootbench.evidence.staging import Staged, stage_nothing
from rootbench.sandboxes import remedies
from rootbench.sandboxes.executor import Backend, open_sandbox
from rootbench.sandboxes.sandbox import Limits, SandboxError
from rootbench.sandboxes.whitelist import Whitelist, load_whitelist

BACKENDS = ("docker", "bubblewrap", "kubernetes")
OLDEST_KUBECTL = 28


class Unavailable(SandboxError):
    """The machine lacks the back end, which `auto` then passes over."""


@dataclass(frozen=True)
class Offer:
    programs: list[str]
    enforcement: list[str]
    """Which of `seccomp`, `landlock` and `noexec` hold commands to the whitelist."""


def choose_backend(
    name: str,
    label: str,
    hidden: Sequence[Path] = (),
    notify: Callable[[str], None] = lambda message: None,
    limits: Limits | None = None,
) -> Backend:
    """`auto` is Docker where an engine answers, and otherwise bubblewrap. A cluster is used only by name."""
    require_posix()
    if name not in ("auto", *BACKENDS):
        raise UsageError(f"there is no sandbox {name!r}; choose from auto, {', '.join(BACKENDS)}")
    if name == "kubernetes":
        from rootbench.sandboxes.pods.backend import Kubernetes

        try:
            return Kubernetes(label, limits or Limits())
        except SandboxError as error:
            raise SandboxError(f"no usable sandbox. kubernetes: {error}.") from error
    reasons = []
    if name != "bubblewrap":
        from rootbench.sandboxes.containers import Docker, NoEngine

        try:
            return Docker(label, limits or Limits(), notify)
        except NoEngine as error:
            reasons.append(f"docker: {error}. {remedies.for_no_engine(error)}")
    if name != "docker":
        from rootbench.sandboxes.bubblewrap import Bubblewrap

        try:
            return Bubblewrap(label, hidden, limits or Limits())
        except SandboxError as error:
            reasons.append(f"bubblewrap: {error}.")
    raise Unavailable(" ".join(["no usable sandbox.", *reasons]))


@contextmanager
def explained(backend: Backend) -> Iterator[None]:
    """A back end's first sandbox is where it shows that it cannot work on this machine."""
    try:
        yield
    except SandboxError as error:
        cause, remedy = str(error).rstrip("."), remedies.for_failed_start(backend.name, error)
        raise SandboxError(f"no usable sandbox. {backend.name}: {cause}. {remedy}".rstrip()) from error


async def probe(backend: Backend, whitelist: Whitelist, staged: Staged | None = None) -> Offer:
    """Start one sandbox, to see that it works and what is in it."""
    with explained(backend):
        async with open_sandbox(backend, staged or stage_nothing(), whitelist) as sandbox:
            if (result := await sandbox.run("true")).status:
                raise SandboxError(result.text)
            return Offer(sandbox.programs, sandbox.enforcement)


async def kubectl_version(backend: Backend) -> str:
    """The version of the sandbox's kubectl. Raises SandboxError if it would not do."""
    async with open_sandbox(backend, stage_nothing(), load_whitelist("open")) as sandbox:
        version = re.search(r"v1\.(\d+)\.\d+", (await sandbox.run("kubectl version --client")).text)
    if version and int(version[1]) >= OLDEST_KUBECTL:
        return version[0]
    raise SandboxError(
        f"the sandbox needs kubectl 1.{OLDEST_KUBECTL} or later, and this machine has "
        f"{version[0] if version else 'none that runs there'}. Put a current one first on PATH "
        "(https://kubernetes.io/docs/tasks/tools/, or conda-forge's kubernetes-client), or use Docker"
    )
