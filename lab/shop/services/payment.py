"""Books charges in the ledger, and marks large ones for review."""

from ..runtime.database import Database
from ..runtime.service import Json, Service

CHARGE = "INSERT INTO charges (customer, cents, review) VALUES (%s, %s, %s) RETURNING id"


def main(service: Service) -> None:
    database = Database(service.telemetry)

    @service.route
    def charge(request: Json) -> Json:
        review = request["cents"] > service.flags.number("review_above_cents")
        return {"charge": database.query(CHARGE, request["user"], request["cents"], review)[0]["id"]}

    service.serve()
