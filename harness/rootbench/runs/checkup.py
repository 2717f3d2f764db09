"""What works on this machine, and the remedy for what does not."""

import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from rootbench import locations
from rootbench.errors import RootbenchError
from rootbench.sandboxes.backends import BACKENDS, choose_backend, kubectl_version, probe
from rootbench.sandboxes.pods.place import PREFIX
from rootbench.sandboxes.whitelist import load_whitelist
from rootbench.suites.sources import open_suite

_REMEDIES = {
    "docker": "Install Docker and start it, or set DOCKER_HOST to its socket.",
    "bubblewrap": "On Debian or Ubuntu: apt install bubblewrap python3 gawk jq ripgrep.",
    "kubernetes": "Push the image that the docker check names, and see docs/sandboxes.md.",
}


@dataclass(frozen=True)
class Check:
    name: str
    state: Literal["ok", "note", "failed"]
    """Only a failure keeps a run from starting."""
    detail: str


async def check_machine(notify: Callable[[str], None]) -> list[Check]:
    cache = _cache()
    if cache.state == "failed":
        return [cache]
    wants_pods = any(name.startswith(PREFIX) for name in os.environ)
    backends = [await _backend(name, notify) for name in BACKENDS if wants_pods or name != "kubernetes"]
    usable = next((check.name for check in backends if check.state == "ok" and check.name != "kubernetes"), None)
    usable = usable or next(("kubernetes, given --sandbox kubernetes" for c in backends if c.state == "ok"), None)
    default = Check("sandbox", "ok", f"runs use {usable}") if usable else Check("sandbox", "failed", "none is usable")
    keys = [
        Check(name, "ok", "set") if os.environ.get(name) else Check(name, "note", f"not set; {use}/ models need it")
        for name, use in (("ANTHROPIC_API_KEY", "anthropic"), ("OPENAI_API_KEY", "openai"))
    ]
    return [*backends, default, _suite(), cache, *keys]


async def _backend(name: str, notify: Callable[[str], None]) -> Check:
    whitelist = load_whitelist("readonly")
    try:
        backend = choose_backend(name, "doctor", notify=notify)
        offer = await probe(backend, whitelist)
        kubectl = await kubectl_version(backend)
    except RootbenchError as error:
        return Check(name, "note", f"{str(error).removeprefix('no usable sandbox. ').rstrip('.')}. {_REMEDIES[name]}")
    absent = ", ".join(sorted(whitelist.programs - set(offer.programs)))
    detail = f"kubectl {kubectl}; whitelists enforced by {', '.join(offer.enforcement) or 'parsing alone'}"
    if image := getattr(backend, "image", None):
        detail += f"; image {image}"
    return Check(name, "ok", f"{detail}; lacks {absent}. {_REMEDIES[name]}" if absent else detail)


def _suite() -> Check:
    try:
        return Check("bundled suite", "ok", f"{len(open_suite().ids())} scenarios")
    except RootbenchError as error:
        return Check("bundled suite", "note", f"{error}. Install rootbench again.")


def _cache() -> Check:
    try:
        locations.cache().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=locations.cache()).close()
    except OSError as error:
        return Check("cache", "failed", f"{error}. Set ROOTBENCH_CACHE to a folder that you may write to.")
    return Check("cache", "ok", str(locations.cache()))
