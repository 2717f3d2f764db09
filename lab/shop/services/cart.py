"""Each customer's cart, in Redis."""

from ..runtime.cache import Cache
from ..runtime.service import Json, Service


def main(service: Service) -> None:
    cache = Cache(service.telemetry)

    def store(user: str, products: list[int]) -> Json:
        cache.set(f"cart:{user}", products, service.flags.number("ttl_seconds"))
        return {"products": products}

    @service.route
    def contents(request: Json) -> Json:
        owner = request["session"] if service.preview else request["user"]
        return {"products": cache.get(f"cart:{owner}") or []}

    @service.route
    def add(request: Json) -> Json:
        products = [*contents(request)["products"], request["product"]]
        return store(request["user"], products[-service.flags.number("max_items") :])

    @service.route
    def empty(request: Json) -> Json:
        return store(request["user"], [])

    service.serve()
