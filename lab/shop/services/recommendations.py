"""Products that are often seen together, counted in a table that is built for the first request."""

import functools
import heapq

from ..runtime.logs import log
from ..runtime.service import Json, Service

PRODUCTS = 40


def main(service: Service) -> None:
    width = service.flags.number("table_width")
    last_seen: dict[str, int] = {}

    @functools.cache
    def table(owner: str) -> bytearray:
        log.info("building the co-view table for %s, %d x %d", owner, width, width)
        return bytearray(b"\x01") * width**2

    @service.route
    def related(request: Json) -> Json:
        owner = request["user"] if service.flags.text("table_scope") == "customer" else "all customers"
        counts, product = table(owner), int(request["product"])
        cell = last_seen.get(request["user"], product) * width + product
        counts[cell] = min(counts[cell] + 1, 255)
        last_seen[request["user"]] = product
        others = (other for other in range(1, PRODUCTS + 1) if other != product)
        best = heapq.nlargest(service.flags.number("max_results"), others, lambda n: counts[product * width + n])
        return service.call("catalog", "/products", ids=best)

    service.serve()
