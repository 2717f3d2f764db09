"""What to capture, and from where."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from rootbench.errors import UsageError

LONGEST_WINDOW = timedelta(days=7)


@dataclass(frozen=True)
class Sources:
    kubeconfig: Path | None = None
    """None means what kubectl would use: $KUBECONFIG, ~/.kube/config, or the pod's ServiceAccount."""
    context: str | None = None
    namespaces: Sequence[str] = ()
    """Empty means all. The first is kubectl's default in the snapshot; otherwise the context's is."""
    prometheus: str | None = field(default=None, repr=False)
    otlp_files: Sequence[Path] = ()
    since: timedelta | datetime = timedelta(minutes=30)
    """The start of the window, or its length. It ends when the objects have been listed."""
    prometheus_token: str | None = field(default=None, repr=False)
    redact: bool = True

    def covers(self, namespace: str | None) -> bool:
        """What belongs to no namespace is always covered."""
        return not namespace or not self.namespaces or namespace in self.namespaces

    def window(self, end: datetime) -> "Window":
        length = self.since if isinstance(self.since, timedelta) else end - self.since.astimezone(UTC)
        if not timedelta(0) < length <= LONGEST_WINDOW:
            raise UsageError(f"the window must start in the past, at most {LONGEST_WINDOW.days} days ago")
        return Window(end - length, end)


@dataclass(frozen=True)
class Window:
    start: datetime
    end: datetime


class Unavailable(Exception):
    """A part of the evidence cannot be had. The capture goes on, and says why."""
