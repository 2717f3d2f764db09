"""Quotes delivery from tariffs that it reads through the Kubernetes API."""

import json
import os
import ssl
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from ..runtime.service import Json, Service

ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")


def read_config_map(name: str, trust: ssl.SSLContext) -> Json:
    url = f"https://kubernetes.default.svc/api/v1/namespaces/{os.environ['POD_NAMESPACE']}/configmaps/{name}"
    request = Request(url, headers={"Authorization": f"Bearer {(ACCOUNT / 'token').read_text()}"})
    try:
        with urlopen(request, timeout=2, context=trust) as response:
            return dict(json.load(response)["data"])
    except HTTPError as error:
        raise OSError(f"{error.code} {json.load(error)['message']}") from error


def main(service: Service) -> None:
    trust = ssl.create_default_context(cafile=ACCOUNT / "ca.crt")
    tariffs: Json = {}
    expires = 0.0

    @service.route
    def quote(request: Json) -> Json:
        nonlocal tariffs, expires
        if time.monotonic() > expires:
            with service.telemetry.calling("kubernetes", "GET configmaps"):
                tariffs = read_config_map(os.environ["TARIFFS"], trust)
            expires = time.monotonic() + service.flags.number("tariff_ttl_seconds")
        if request["cents"] > service.flags.number("free_above_cents"):
            return {"cents": 0}
        return {"cents": int(tariffs["base_cents"]) + int(tariffs["item_cents"]) * request["items"]}

    service.serve()
