"""The choices for which nothing is both better and cheaper."""

from collections.abc import Mapping


def frontier(points: Mapping[str, tuple[float, float]]) -> list[str]:
    """From each name's (score, cost), cheapest first. Names that tie in both stay together."""
    rounded = {name: (round(score, 12), round(cost, 12)) for name, (score, cost) in points.items()}
    kept: list[str] = []
    for name in sorted(rounded, key=lambda name: (rounded[name][1], -rounded[name][0])):
        if not kept or rounded[name][0] > rounded[kept[-1]][0] or rounded[name] == rounded[kept[-1]]:
            kept.append(name)
    return kept
