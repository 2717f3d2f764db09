"""Keeps rendered pages in Redis, for a short while each."""

import itertools
import os
import time

import redis

from ..runtime.logs import describe, log

SECONDS_KEPT = 12


def main() -> None:
    pages, size = int(os.environ["PAGES"]), int(os.environ["PAGE_KB"]) * 1024
    cache = redis.Redis.from_url(os.environ["REDIS_URL"], client_name=os.environ["HOSTNAME"])
    log.info("keeping %d pages of %d KB", pages, size // 1024)
    for round in itertools.count(1):
        stored = 0
        try:
            for page in range(pages):
                key = f"page:{os.environ['HOSTNAME']}:{page}"
                if not cache.expire(key, SECONDS_KEPT):
                    together = cache.pipeline()
                    together.setrange(key, size - 1, b".")
                    together.expire(key, SECONDS_KEPT)
                    together.execute()
                stored += 1
        except redis.RedisError as error:
            log.debug("round cut short: %s", describe(error))
        log.info("round %d: %d of %d pages in place", round, stored, pages)
        time.sleep(2)
