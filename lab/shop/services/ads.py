"""Chooses the ads for a page: valuable ones, and not too many of a kind."""

import itertools
import math
import random
import time
from collections.abc import Sequence
from typing import NamedTuple

from ..runtime.service import Json, Service

CATEGORIES = ("kitchen", "garden", "office", "travel", "lighting")


class Ad(NamedTuple):
    id: int
    category: str
    bid: float


def worth(slate: Sequence[Ad], category: str) -> float:
    bids = sum(ad.bid * (2 if ad.category == category else 1) / place for place, ad in enumerate(slate, 1))
    return bids * math.sqrt(len({ad.category for ad in slate}))


def greedy(ads: Sequence[Ad], size: int, category: str) -> Sequence[Ad]:
    slate: list[Ad] = []
    for _ in range(size):
        rest = (ad for ad in ads if ad not in slate)
        slate.append(max(rest, key=lambda ad: worth([*slate, ad], category)))
    return slate


def joint(ads: Sequence[Ad], size: int, category: str, seconds: float) -> Sequence[Ad]:
    """The best of all the orderings that there is time to try."""
    deadline = time.monotonic() + seconds
    tried = itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.permutations(ads, size))
    return max(itertools.chain([greedy(ads, size, category)], tried), key=lambda s: worth(s, category))


def main(service: Service) -> None:
    bids = random.Random(0)
    ads = [Ad(n, CATEGORIES[n % len(CATEGORIES)], bids.uniform(0.1, 2)) for n in range(60)]

    @service.route
    def slate(request: Json) -> Json:
        size, category = service.flags.number("slate_size"), request["category"]
        if service.flags.text("slate_ranking") == "joint":
            chosen = joint(ads, size, category, service.flags.number("ranking_budget_ms") / 1000)
        else:
            chosen = greedy(ads, size, category)
        return {"ads": [ad._asdict() for ad in chosen]}

    service.serve()
