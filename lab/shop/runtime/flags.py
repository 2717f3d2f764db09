"""A service's flags: its ConfigMap, mounted as a folder and read again while it runs."""

import threading
import time
from pathlib import Path

from .logs import log


class Flags:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._values = self._read()
        log.setLevel(self.text("log_level").upper())
        threading.Thread(target=self._follow, daemon=True).start()

    def text(self, name: str) -> str:
        return self._values[name]

    def number(self, name: str) -> int:
        return int(self._values[name])

    def enabled(self, name: str) -> bool:
        return self._values[name] == "true"

    def _read(self) -> dict[str, str]:
        # The kubelet swaps this link, so one look at it gives one consistent version.
        version = (self._folder / "..data").resolve()
        return {path.name: path.read_text().strip() for path in version.iterdir()}

    def _follow(self) -> None:
        while True:
            time.sleep(1)
            try:
                values = self._read()
            except FileNotFoundError:
                continue
            if values != self._values:
                log.info("reloaded %d flags", len(values))
            self._values = values
            log.setLevel(self.text("log_level").upper())
