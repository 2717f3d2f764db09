"""What works on this machine, and the remedy for what does not."""

import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from rootbench import locations
from rootbench.errors import RootbenchError
from rootbench.evidence.staging import stage_nothing
from rootbench.sandboxes import remedies
from rootbench.sandboxes.backends import BACKENDS, Unavailable, choose_backend, kubectl_version, probe
from rootbench.sandboxes.pods.place import PREFIX
from rootbench.sandboxes.whitelist import load_whitelist
from rootbench.suites.sources import open_suite


@dataclass(frozen=True)
class Check:
    name: str
    state: Literal["ok", "note", "failed"]
    """Only a failure keeps a run from starting."""
    detail: str


async def check_machine(notify: Callable[[str], None]) -> list[Check]:
    cache = _cache()
    keys = [_key("ANTHROPIC_API_KEY", "anthropic"), _key("OPENAI_API_KEY", "openai")]
    sandboxes = await _sandboxes(notify) if cache.state == "ok" else []  # No sandbox starts without the cache.
    return [*sandboxes, _suite(), cache, *keys]


async def _sandboxes(notify: Callable[[str], None]) -> list[Check]:
    wants_pods = any(name.startswith(PREFIX) for name in os.environ)
    checks, present, usable = [], [], []
    for name in (name for name in BACKENDS if wants_pods or name != "kubernetes"):
        try:
            checks.append(await _backend(name, notify))
            present.append(name)
            usable.append(name)
        except RootbenchError as error:
            reason = str(error).removeprefix("no usable sandbox. ").removeprefix(f"{name}: ")
            checks.append(Check(name, "note", reason))
            if not isinstance(error, Unavailable):
                present.append(name)
    if not usable:
        return [*checks, Check("sandbox", "failed", "none is usable; mend any one of those above")]
    if usable[0] == present[0] != "kubernetes":
        return [*checks, Check("sandbox", "ok", f"runs use {usable[0]}")]
    return [*checks, Check("sandbox", "note", f"runs need --sandbox {usable[0]}")]


async def _backend(name: str, notify: Callable[[str], None]) -> Check:
    whitelist = load_whitelist("readonly")
    backend = choose_backend(name, "doctor", notify=notify)
    offer = await probe(backend, whitelist)
    absent = sorted(whitelist.programs - {*offer.programs, "kubectl"})
    lack = f"It lacks {', '.join(absent)}. {remedies.for_absent(absent)}" if absent else ""
    try:
        kubectl = await kubectl_version(backend)
    except RootbenchError as error:
        raise RootbenchError(f"{error}. {lack}".rstrip()) from error
    detail = f"kubectl {kubectl}; whitelists enforced by {', '.join(offer.enforcement) or 'parsing alone'}"
    if image := getattr(backend, "image", None):
        detail += f"; image {image}"
    return Check(name, "note", f"{detail}. {lack}") if lack else Check(name, "ok", detail)


def _suite() -> Check:
    try:
        return Check("bundled suite", "ok", f"{len(open_suite().ids())} scenarios")
    except RootbenchError as error:
        return Check("bundled suite", "failed", f"{error}. Install rootbench again.")


def _cache() -> Check:
    try:
        for folder in (stage_nothing().root.parent, locations.cache()):
            tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        remedy = "Set ROOTBENCH_CACHE to a folder that you may write to."
        return Check("cache", "failed", f"cannot write in {locations.cache()}: {error.strerror}. {remedy}")
    return Check("cache", "ok", str(locations.cache()))


def _key(name: str, provider: str) -> Check:
    if os.environ.get(name, "").strip():
        return Check(name, "ok", "set")
    return Check(name, "note", f"not set. For {provider}/ models: export {name}=...")
