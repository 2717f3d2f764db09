"""PostgreSQL. The address and the credentials come from libpq's environment variables."""

import threading
from collections.abc import Sequence
from typing import Any

from psycopg2.extras import RealDictCursor
from psycopg2.pool import ThreadedConnectionPool

from .telemetry import Telemetry

POOL_SIZE = 10
STATEMENT_TIMEOUT_MS = 1200


class Database:
    def __init__(self, telemetry: Telemetry) -> None:
        self._telemetry = telemetry
        self._pool: ThreadedConnectionPool | None = None
        self._opening = threading.Lock()

    def query(self, statement: str, *arguments: Any) -> Sequence[dict[str, Any]]:
        """The rows of one statement, run in a transaction of its own."""
        with self._telemetry.calling("postgres", " ".join(statement.split()[:2])):
            pool = self._open()
            connection = pool.getconn()
            try:
                with connection, connection.cursor(cursor_factory=RealDictCursor) as cursor:
                    cursor.execute(statement, arguments)
                    return [dict(row) for row in cursor]
            finally:
                pool.putconn(connection)

    def _open(self) -> ThreadedConnectionPool:
        """On first use, so that a service can start before the database does."""
        with self._opening:
            if self._pool is None:
                options = f"-c statement_timeout={STATEMENT_TIMEOUT_MS}"
                self._pool = ThreadedConnectionPool(2, POOL_SIZE, connect_timeout=2, options=options)
            return self._pool
