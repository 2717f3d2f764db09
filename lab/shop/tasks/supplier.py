"""The wholesaler that sets prices and knows what is available."""

import time

from ..runtime import partner
from ..runtime.logs import log

LOADING_SECONDS = 4


def main() -> None:
    log.info("loading the price list")
    time.sleep(LOADING_SECONDS)
    partner.serve(8080, lanes=6, seconds=0.75, answer={"surcharge_cents": 20, "available": True})
