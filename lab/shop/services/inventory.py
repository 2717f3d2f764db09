"""Takes ordered products out of stock, and restocks those that run low."""

from ..runtime.database import Database
from ..runtime.service import Json, Service

RESERVE = """
    UPDATE stock SET units = CASE WHEN units <= %s THEN units + 100 ELSE units END - 1
    WHERE product = ANY(%s) RETURNING product, units
"""


def main(service: Service) -> None:
    database = Database(service.telemetry)

    @service.route
    def reserve(request: Json) -> Json:
        if service.flags.enabled("confirm_with_supplier"):
            service.call("supplier", "/availability", products=request["products"])
        return {"stock": database.query(RESERVE, service.flags.number("restock_at"), request["products"])}

    service.serve()
