"""The products, from PostgreSQL through a cache."""

from ..runtime.cache import Cache
from ..runtime.database import Database
from ..runtime.service import Json, Service


def main(service: Service) -> None:
    database, cache = Database(service.telemetry), Cache(service.telemetry)

    @service.route
    def products(request: Json) -> Json:
        if (rows := cache.get("products")) is None:
            rows = database.query("SELECT products.* FROM products ORDER BY id")
            if seconds := service.flags.number("cache_ttl_seconds"):
                cache.set("products", rows, seconds)
        return {"products": [row for row in rows if "ids" not in request or row["id"] in request["ids"]]}

    service.serve()
