"""Counts the stock shelf by shelf, in one transaction so that the totals add up."""

import os
import time

import psycopg2

from ..runtime.logs import log


def main() -> None:
    correcting = os.environ["MODE"] == "reconcile"
    connection = psycopg2.connect()
    with connection, connection.cursor() as cursor:
        log.info("connected as backend %d, mode %s", connection.get_backend_pid(), os.environ["MODE"])
        cursor.execute("SELECT product, units FROM stock ORDER BY 1" + (" FOR UPDATE" if correcting else ""))
        shelves = cursor.fetchall()
        for product, units in shelves:
            time.sleep(float(os.environ["SECONDS_PER_SHELF"]))
            if correcting:
                cursor.execute("UPDATE stock SET counted = now() WHERE product = %s", (product,))
            log.info("shelf %d of %d has %d units", product, len(shelves), units)
    log.info("committed")
