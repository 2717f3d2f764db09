"""Sends the daily report to the warehouse that its settings name."""

import os
import socket
import time

from ..runtime.logs import log


def main() -> None:
    warehouse = os.environ["WAREHOUSE_HOST"]
    log.info("connecting to the warehouse at %s", warehouse)
    with socket.create_connection((warehouse, 9000), timeout=3) as connection:
        while True:
            connection.sendall(f"report {time.strftime('%F')}\n".encode())
            time.sleep(86_400)
