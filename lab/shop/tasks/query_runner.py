"""Runs reports on PostgreSQL. Each worker has a connection of its own, and waits until it gets one."""

import os
import time

import psycopg2

from ..runtime.logs import log


def main() -> None:
    wanted = int(os.environ["WORKERS"])
    connections: list[psycopg2.extensions.connection] = []
    reported = 0.0
    while True:
        try:
            while len(connections) < wanted:
                connections.append(psycopg2.connect(application_name=os.environ["HOSTNAME"]))
                connections[-1].cursor().execute("SELECT count(*) FROM products")
                connections[-1].commit()
        except psycopg2.OperationalError:
            pass
        if time.monotonic() - reported > 5:
            log.info("%d of %d workers are connected", len(connections), wanted)
            reported = time.monotonic()
        time.sleep(0.2)
