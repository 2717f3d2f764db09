"""Redis, holding JSON."""

import json
import os
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from .telemetry import Telemetry


class Cache:
    def __init__(self, telemetry: Telemetry) -> None:
        self._telemetry = telemetry
        self._redis = redis.Redis.from_url(
            os.environ["REDIS_URL"], socket_timeout=1, socket_connect_timeout=1, retry=Retry(NoBackoff(), 0)
        )

    def get(self, key: str) -> Any:
        with self._telemetry.calling("redis", "GET"):
            stored = self._redis.get(key)
        return json.loads(stored) if isinstance(stored, bytes) else None

    def set(self, key: str, value: Any, seconds: int) -> None:
        with self._telemetry.calling("redis", "SET"):
            self._redis.set(key, json.dumps(value), ex=seconds)
