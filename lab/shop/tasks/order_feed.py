"""Exports the orders that NATS delivers, or imports another system's orders into it."""

import asyncio
import itertools
import json
import os

import nats
from nats.aio.client import Client
from nats.aio.msg import Msg

from ..runtime.logs import log


async def export(client: Client, subject: str) -> None:
    async def receive(message: Msg) -> None:
        log.info("exported order %s", json.loads(message.data)["id"])

    await client.subscribe(subject, queue=os.environ["QUEUE_GROUP"], cb=receive)
    log.info("subscribed to %s in queue group %s", subject, os.environ["QUEUE_GROUP"])
    await asyncio.Event().wait()


async def replay(client: Client, subject: str) -> None:
    for number in itertools.count(70_000):
        order = {"id": number, os.environ["CUSTOMER_FIELD"]: f"buyer{number % 50}", "cents": 2500}
        await client.publish(subject, json.dumps(order).encode())
        log.info("published order %d to %s", number, subject)
        await asyncio.sleep(2)


def main() -> None:
    async def run() -> None:
        work = export if os.environ["DIRECTION"] == "export" else replay
        await work(await nats.connect(os.environ["NATS_URL"]), os.environ["SUBJECT"])

    asyncio.run(run())
