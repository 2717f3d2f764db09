"""Works through a long list of items, with one request to TARGET for each."""

import os
import threading
import time
from collections import Counter
from http.client import HTTPException
from urllib.parse import urlsplit

from ..runtime.client import connect
from ..runtime.logs import log


def main() -> None:
    target, workers, pause = os.environ["TARGET"], int(os.environ["WORKERS"]), float(os.environ["PAUSE_SECONDS"])
    outcomes: list[str] = []

    def work() -> None:
        while True:
            connection = connect(target, 10)
            try:
                connection.request("POST", urlsplit(target).path, b"{}")
                outcomes.append(str(connection.getresponse().status))
            except (OSError, HTTPException) as error:
                outcomes.append(type(error).__name__)
                time.sleep(1)
            connection.close()
            time.sleep(pause)

    log.info("sending to %s with %d workers", target, workers)
    for _ in range(workers):
        threading.Thread(target=work, daemon=True).start()
    while True:
        time.sleep(5)
        log.info("%d items so far: %s", len(outcomes), dict(Counter(outcomes)))
