"""The products: PostgreSQL's rows at the supplier's prices, through a cache that is refreshed ahead of need."""

import threading
import time

from ..runtime.cache import Cache
from ..runtime.database import Database
from ..runtime.logs import log
from ..runtime.service import Json, Service
from ..runtime.telemetry import UpstreamError


def main(service: Service) -> None:
    database, cache = Database(service.telemetry), Cache(service.telemetry)

    def cached() -> list[Json] | None:
        try:
            return cache.get("products") if service.flags.number("cache_ttl_seconds") else None
        except UpstreamError as error:
            log.warning("cache not read: %s", error)
            return None

    def load() -> list[Json]:
        rows = database.query("SELECT products.* FROM products ORDER BY id")
        surcharge = service.call("supplier", "/prices")["surcharge_cents"]
        priced = [row | {"cents": row["cents"] + surcharge} for row in rows]
        try:
            if seconds := service.flags.number("cache_ttl_seconds"):
                cache.set("products", priced, seconds)
        except UpstreamError as error:
            log.warning("cache not written: %s", error)
        return priced

    def refresh() -> None:
        while True:
            try:
                with service.telemetry.tracer.start_as_current_span("refresh products", record_exception=False):
                    load()
            except UpstreamError as error:
                log.warning("refresh failed: %s", error)
            time.sleep(service.flags.number("refresh_seconds"))

    @service.route
    def products(request: Json) -> Json:
        rows = cached() or load()
        return {"products": [row for row in rows if "ids" not in request or row["id"] in request["ids"]]}

    threading.Thread(target=refresh, daemon=True).start()
    service.serve()
