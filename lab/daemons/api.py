"""The lab's API server, as plain JSON. Typed models would cost more CPU than all the polling does."""

import json
import ssl
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

from lab.merging import Object


@dataclass(frozen=True)
class Api:
    server: str
    token: str
    trust: ssl.SSLContext
    _watched: dict[str, dict[str, Object]] = field(default_factory=dict)

    @classmethod
    def of(cls, kubeconfig: Path) -> "Api":
        config = json.loads(kubeconfig.read_bytes())
        cluster, user = config["clusters"][0]["cluster"], config["users"][0]["user"]
        trust = ssl.create_default_context(cafile=cluster["certificate-authority"])
        return cls(cluster["server"], user["token"], trust)

    def send(self, method: str, path: str, body: Object | None = None) -> Object:
        with self._open(method, path, body, timeout=30) as response:
            return dict(json.load(response))

    def items(self, path: str) -> list[Object]:
        """The first call lists them, and a watch keeps them up to date for later ones."""
        if path not in self._watched:
            listing = self.send("GET", path)
            self._watched[path] = {item["metadata"]["uid"]: item for item in listing["items"]}
            threading.Thread(
                target=self._watch, args=(path, listing["metadata"]["resourceVersion"]), daemon=True
            ).start()
        return list(self._watched.get(path, {}).copy().values())

    def _watch(self, path: str, version: str) -> None:
        known = self._watched[path]
        with suppress(OSError, KeyError), self._open("GET", f"{path}?watch=1&resourceVersion={version}") as changes:
            for change in map(json.loads, changes):
                known[uid := change["object"]["metadata"]["uid"]] = change["object"]
                if change["type"] == "DELETED":
                    del known[uid]
        del self._watched[path]

    def _open(self, method: str, path: str, body: Object | None = None, timeout: float | None = None) -> Any:
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/merge-patch+json" if method == "PATCH" else "application/json",
            "User-Agent": "chaos-controller",
        }
        data = None if body is None else json.dumps(body).encode()
        opener = build_opener(ProxyHandler({}), HTTPSHandler(context=self.trust))
        return opener.open(Request(self.server + path, data, headers, method=method), timeout=timeout)
