"""Turns a cart into an order: stock, delivery, payment, and a message for whoever listens."""

import asyncio
import json
import os

import nats
from opentelemetry import propagate
from opentelemetry.trace import SpanKind

from ..runtime.database import Database
from ..runtime.logs import describe, log
from ..runtime.service import Json, Service

RECORD = "INSERT INTO orders (customer, cents, charge) VALUES (%s, %s, %s) RETURNING id, customer, cents"


async def complain(error: Exception) -> None:
    log.warning("nats: %s", describe(error))


async def announce(order: Json) -> None:
    headers: dict[str, str] = {}
    propagate.inject(headers)
    client = await nats.connect(
        os.environ["NATS_URL"],
        allow_reconnect=False,
        max_reconnect_attempts=1,
        reconnect_time_wait=0,
        error_cb=complain,
    )
    await client.publish("orders", json.dumps(order).encode(), headers=headers)
    await client.flush()
    await client.close()


def main(service: Service) -> None:
    database = Database(service.telemetry)

    @service.route
    def order(request: Json) -> Json:
        user = request["user"]
        ids = service.call("cart", "/contents", user=user)["products"]
        cents = sum(product["cents"] for product in service.call("catalog", "/products", ids=ids)["products"])
        cents += service.call("shipping", "/quote", cents=cents, items=len(ids))["cents"]
        cents += service.flags.number("handling_cents")
        service.call("inventory", "/reserve", products=ids)
        charge = service.call("payment", "/charge", user=user, cents=cents)["charge"]
        if service.flags.enabled("loyalty_points"):
            service.call("loyalty", "/award", user=user, cents=cents)
        placed = database.query(RECORD, user, cents, charge)[0]
        with service.telemetry.calling("nats", "publish orders", SpanKind.PRODUCER):
            asyncio.run(asyncio.wait_for(announce(placed), 2))
        service.call("cart", "/empty", user=user)
        return placed

    service.serve()
