"""The lab's API server, as plain JSON. Typed models would cost more CPU than all the polling does."""

import json
import ssl
from dataclasses import dataclass
from pathlib import Path
from urllib.request import Request, urlopen

from lab.merging import Object


@dataclass(frozen=True)
class Api:
    server: str
    token: str
    trust: ssl.SSLContext

    @classmethod
    def of(cls, kubeconfig: Path) -> "Api":
        config = json.loads(kubeconfig.read_bytes())
        cluster, user = config["clusters"][0]["cluster"], config["users"][0]["user"]
        trust = ssl.create_default_context(cafile=cluster["certificate-authority"])
        return cls(cluster["server"], user["token"], trust)

    def send(self, method: str, path: str, body: Object | None = None) -> Object:
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/merge-patch+json" if method == "PATCH" else "application/json",
            "User-Agent": "chaos-controller",
        }
        data = None if body is None else json.dumps(body).encode()
        request = Request(self.server + path, data, headers, method=method)
        with urlopen(request, timeout=10, context=self.trust) as response:
            return dict(json.load(response))

    def items(self, path: str) -> list[Object]:
        # Version 0 is answered from the API server's cache.
        return list(self.send("GET", f"{path}?resourceVersion=0")["items"])
