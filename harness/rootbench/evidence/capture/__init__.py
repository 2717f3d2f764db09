"""Take a snapshot of a live cluster. Nothing here writes to the cluster."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rootbench.evidence.capture.listing import Listing, list_objects
    from rootbench.evidence.capture.recording import capture
    from rootbench.evidence.capture.sources import Sources

__all__ = ["Listing", "Sources", "capture", "list_objects"]

_HOMES = {"Listing": "listing", "list_objects": "listing", "capture": "recording", "Sources": "sources"}


def __getattr__(name: str) -> object:
    """Each loads on first use, so that those who need only a kubeconfig or redaction do not load the rest."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
