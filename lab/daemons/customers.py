"""Steady load on the gateway. Customers arrive on time however slow the shop is."""

import itertools
import json
import random
import threading
import time
from contextlib import suppress
from http.client import HTTPException
from urllib.request import Request, urlopen

GATEWAY = "10.96.0.80"
PER_SECOND = 3
# A fixed round keeps each page's share the same in every alert window.
ROUND = ("home", "checkout", "product", "search", "cart", "product", "checkout", "search", "home")
SEARCHES = ("oak bowl", "coper lamp", "steel flask", "linen tray", "glas planter")


def visit(page: str, dice: random.Random) -> None:
    request = {
        "user": f"customer{dice.randrange(200)}",
        "product": dice.randint(1, 40),
        "currency": dice.choice(("USD", "EUR", "GBP", "CAD")),
        "text": dice.choice(SEARCHES),
    }
    url, body = f"http://{GATEWAY}:8080/{page}", json.dumps(request).encode()
    with suppress(OSError, HTTPException), urlopen(Request(url, body), timeout=15) as response:
        response.read()


def arrive() -> None:
    dice = random.Random()
    for page in itertools.cycle(ROUND):
        threading.Thread(target=visit, args=(page, dice), daemon=True).start()
        time.sleep(1 / PER_SECOND)
