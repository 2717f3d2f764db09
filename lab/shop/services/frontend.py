"""The pages that customers see, put together from the other services."""

from ..runtime.logs import log
from ..runtime.service import Json, Service
from ..runtime.telemetry import UpstreamError


def main(service: Service) -> None:
    def priced(products: list[Json], currency: str) -> list[Json]:
        cents = [product["cents"] for product in products]
        prices = service.call("currency", "/convert", cents=cents, to=currency)["amounts"]
        return [product | {"price": price} for product, price in zip(products, prices, strict=True)]

    def ads(category: str) -> list[Json]:
        try:
            return list(service.call("ads", "/slate", category=category)["ads"])
        except UpstreamError as error:
            log.warning("page served without ads: %s", error)
            return []

    @service.route
    def home(request: Json) -> Json:
        products = service.call("catalog", "/products")["products"][: service.flags.number("page_size")]
        return {"products": priced(products, request["currency"]), "ads": ads(products[0]["category"])}

    @service.route
    def product(request: Json) -> Json:
        shown = service.call("catalog", "/products", ids=[request["product"]])["products"]
        related = service.call("recommendations", "/related", **request)["products"]
        return {"products": priced(shown + related, request["currency"]), "ads": ads(shown[0]["category"])}

    @service.route
    def search(request: Json) -> Json:
        return service.call("search", "/query", text=request["text"])

    @service.route
    def cart(request: Json) -> Json:
        return service.call("cart", "/add", user=request["user"], product=request["product"])

    @service.route
    def checkout(request: Json) -> Json:
        cart(request)
        return service.call("checkout", "/order", **request)

    service.serve()
