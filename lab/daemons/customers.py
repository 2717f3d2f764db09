"""Steady load on the gateway. Customers arrive on time however slow the shop is.

What they get is the gateway's metrics, as a load balancer in front of it would report them.
"""

import itertools
import json
import random
import threading
import time
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from prometheus_client import CollectorRegistry, Histogram, start_http_server

from lab.shop.runtime.telemetry import BUCKETS

GATEWAY = "10.96.0.80"
METRICS_PORT = 9101
PER_SECOND = 3
# A fixed round keeps each page's share the same in every alert window.
ROUND = ("home", "checkout", "product", "search", "cart", "product", "checkout", "search", "home")
SEARCHES = ("oak bowl", "coper lamp", "steel flask", "linen tray", "glas planter")


def visit(page: str, dice: random.Random) -> int:
    request = {
        "user": f"customer{dice.randrange(200)}",
        "product": dice.randint(1, 40),
        "currency": dice.choice(("USD", "EUR", "GBP", "CAD")),
        "text": dice.choice(SEARCHES),
    }
    url, body = f"http://{GATEWAY}:8080/{page}", json.dumps(request).encode()
    try:
        with urlopen(Request(url, body), timeout=6) as response:
            response.read()
            return 200
    except HTTPError as error:
        return error.code
    except (OSError, HTTPException):
        return 504


def arrive() -> None:
    dice, registry = random.Random(), CollectorRegistry()
    served = Histogram("request_duration_seconds", "Visits", ["status_code"], buckets=BUCKETS, registry=registry)
    start_http_server(METRICS_PORT, "127.0.0.1", registry)

    def timed(page: str) -> None:
        started = time.monotonic()
        status = visit(page, dice)
        served.labels(status).observe(time.monotonic() - started)

    for page in itertools.cycle(ROUND):
        threading.Thread(target=timed, args=(page,), daemon=True).start()
        time.sleep(1 / PER_SECOND)
