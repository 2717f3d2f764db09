"""A read-only Kubernetes API server that answers the real kubectl from a staged snapshot."""

from replay.server import serve

__all__ = ["serve"]
