"""Writes a confirmation to the outbox for each order that NATS delivers."""

import asyncio
import os
import threading
from email.message import EmailMessage
from pathlib import Path

import nats
from nats.aio.msg import Msg
from opentelemetry.trace import SpanKind

from ..runtime.logs import describe, log
from ..runtime.service import Json, Service

OUTBOX_SIZE = 20
SCAN_BYTES = 600_000


def main(service: Service) -> None:
    def confirm(order: Json) -> Json:
        message = EmailMessage()
        message["From"], message["To"] = service.flags.text("sender"), f"{order['customer']}@example.com"
        message["Subject"] = f"Order {order['id']}"
        message.set_content(f"Thank you. We charged ${order['cents'] / 100:.2f}.")
        if service.flags.text("invoice_format") == "scan":
            message.add_attachment(bytes(SCAN_BYTES), maintype="image", subtype="tiff", filename="invoice.tiff")
        return {"bytes": Path(f"/outbox/{order['id'] % OUTBOX_SIZE}.eml").write_bytes(bytes(message))}

    async def receive(message: Msg) -> None:
        service.handle("process orders", confirm, message.data, message.headers or {}, SpanKind.CONSUMER)

    async def complain(error: Exception) -> None:
        log.warning("nats: %s", describe(error))

    async def consume() -> None:
        client = await nats.connect(os.environ["NATS_URL"], max_reconnect_attempts=-1, error_cb=complain)
        await client.subscribe("orders", queue="email", cb=receive)
        await asyncio.Event().wait()

    threading.Thread(target=asyncio.run, args=(consume(),), daemon=True).start()
    service.serve()
