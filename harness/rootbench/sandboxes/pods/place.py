"""Where the pods go. The user names all of it: a kubeconfig's current context may well be production."""

import os
from dataclasses import dataclass

from rootbench.sandboxes.sandbox import SandboxError

PREFIX = "ROOTBENCH_KUBE_"
DEADLINE_SECONDS = 4 * 3600


@dataclass(frozen=True)
class Place:
    context: str
    namespace: str
    image: str
    deadline: int
    """Seconds after which the cluster ends a pod, whatever has become of the run."""


def named_place() -> Place:
    values = {name: os.environ.get(PREFIX + name, "").strip() for name in ("CONTEXT", "NAMESPACE", "IMAGE")}
    if unset := [PREFIX + name for name, value in values.items() if not value]:
        raise SandboxError(
            f"set {' and '.join(unset)}, since it uses no context, namespace or image that you do not name"
        )
    deadline = os.environ.get(f"{PREFIX}DEADLINE", "").strip() or str(DEADLINE_SECONDS)
    if not (deadline.isascii() and deadline.isdigit() and int(deadline)):
        raise SandboxError(f"{PREFIX}DEADLINE is a number of seconds, not {deadline!r}")
    return Place(values["CONTEXT"], values["NAMESPACE"], values["IMAGE"], int(deadline))
