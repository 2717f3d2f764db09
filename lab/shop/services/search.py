"""Finds products by name, forgiving typos."""

from difflib import get_close_matches

from ..runtime.service import Json, Service


def main(service: Service) -> None:
    @service.route
    def query(request: Json) -> Json:
        named = {product["name"]: product for product in service.call("catalog", "/products")["products"]}
        cutoff = service.flags.number("min_similarity_percent") / 100
        names = get_close_matches(request["text"], named, service.flags.number("max_results"), cutoff)
        return {"products": [named[name] for name in names]}

    service.serve()
