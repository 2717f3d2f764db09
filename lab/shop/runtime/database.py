"""PostgreSQL. The address and the credentials come from libpq's environment variables."""

import time
from collections.abc import Sequence
from queue import Empty, LifoQueue
from typing import Any

import psycopg2
from psycopg2.extensions import connection as Connection
from psycopg2.extras import RealDictCursor

from .telemetry import Telemetry

LIFETIME_SECONDS = 8
STATEMENT_TIMEOUT_MS = 1200


class Database:
    def __init__(self, telemetry: Telemetry) -> None:
        self._telemetry = telemetry
        self._idle: LifoQueue[tuple[float, Connection]] = LifoQueue()

    def query(self, statement: str, *arguments: Any) -> Sequence[dict[str, Any]]:
        """The rows of one statement, run in a transaction of its own."""
        with self._telemetry.calling("postgres", " ".join(statement.split()[:2])):
            opened, connection = self._borrow()
            try:
                with connection, connection.cursor(cursor_factory=RealDictCursor) as cursor:
                    cursor.execute(statement, arguments)
                    return [dict(row) for row in cursor]
            finally:
                if connection.closed or time.monotonic() - opened > LIFETIME_SECONDS:
                    connection.close()
                else:
                    self._idle.put((opened, connection))

    def _borrow(self) -> tuple[float, Connection]:
        try:
            return self._idle.get_nowait()
        except Empty:
            options = f"-c statement_timeout={STATEMENT_TIMEOUT_MS}"
            return time.monotonic(), psycopg2.connect(connect_timeout=2, options=options)
