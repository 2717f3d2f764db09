"""Take a snapshot of a live cluster. Nothing here writes to the cluster."""

from rootbench.evidence.capture.listing import Listing, list_objects
from rootbench.evidence.capture.recording import capture
from rootbench.evidence.capture.sources import Sources

__all__ = ["Listing", "Sources", "capture", "list_objects"]
