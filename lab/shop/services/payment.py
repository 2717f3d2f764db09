"""Has the acquirer authorise each charge, books it in the ledger, and marks large ones for review."""

import hashlib

from ..runtime.database import Database
from ..runtime.service import Json, Service

CHARGE = "INSERT INTO charges (customer, cents, review) VALUES (%s, %s, %s) RETURNING id"
CHARGE_WITH_CURRENCY = "INSERT INTO charges (customer, cents, review, currency) VALUES (%s, %s, %s, 'USD') RETURNING id"
HASH_ROUNDS = 120_000


def main(service: Service) -> None:
    database = Database(service.telemetry)

    @service.route
    def charge(request: Json) -> Json:
        card = hashlib.pbkdf2_hmac("sha256", request["user"].encode(), b"card", HASH_ROUNDS).hex()
        service.call("acquirer", "/authorise", card=card, cents=request["cents"])
        review = request["cents"] > service.flags.number("review_above_cents")
        statement = CHARGE_WITH_CURRENCY if service.preview else CHARGE
        return {"charge": database.query(statement, request["user"], request["cents"], review)[0]["id"]}

    service.serve()
