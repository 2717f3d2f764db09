"""Turns prices in cents into the customer's currency."""

from decimal import Decimal

from ..runtime.service import Json, Service

RATES = {"USD": "1", "EUR": "0.92", "GBP": "0.79", "CAD": "1.36"}


def main(service: Service) -> None:
    @service.route
    def convert(request: Json) -> Json:
        rate = Decimal(RATES[request["to"]]) * (1 + Decimal(service.flags.number("spread_bps")) / 10_000)
        amounts = [str(round(cents * rate / 100, 2)) for cents in request["cents"]]
        if service.preview:
            return {"money": [{"amount": amount, "currency": request["to"]} for amount in amounts]}
        return {"amounts": amounts}

    service.serve()
