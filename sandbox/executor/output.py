"""Keep the two ends of a stream, however long it is."""

from __future__ import annotations


class Ends:
    def __init__(self, limit: int) -> None:
        self._head_size = limit * 3 // 4
        self._tail_size = limit - self._head_size
        self._head = self._tail = b""
        self.seen = 0

    def add(self, chunk: bytes) -> None:
        self.seen += len(chunk)
        room = self._head_size - len(self._head)
        self._head += chunk[:room]
        self._tail = (self._tail + chunk[room:][-self._tail_size :])[-self._tail_size :]

    def text(self) -> str:
        missing = self.seen - len(self._head) - len(self._tail)
        gap = f"\n[... {missing:,} bytes left out; ask for less ...]\n".encode() if missing else b""
        return (self._head + gap + self._tail).decode(errors="replace").replace("\0", "\ufffd")
