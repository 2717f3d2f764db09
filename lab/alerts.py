"""What a lab's Prometheus says. Alerts are written `AlertName/subject`."""

import json
import time
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from lab import host
from lab.cluster import Cluster
from lab.daemons.customers import PER_SECOND
from rootbench.errors import RootbenchError

PROMETHEUS = "http://127.0.0.1:9090"
STANDING = frozenset(
    {"PodCrashLooping/report-builder", "DeploymentUnavailable/report-builder", "QuotaAlmostFull/compute"}
)
SUBJECT_LABELS = ("service_name", "deployment", "container", "resourcequota", "node")
SERVED = 'sum(rate(request_duration_seconds_count{service_name="frontend",status_code="200"}[15s]))'


def unexplained(alerts: Iterable[str], patterns: Iterable[str]) -> set[str]:
    known = [*STANDING, *patterns]
    return {alert for alert in alerts if not any(fnmatchcase(alert, pattern) for pattern in known)}


def listed(alerts: Iterable[str]) -> str:
    return ", ".join(sorted(alerts)) or "none"


@dataclass(frozen=True)
class Monitor:
    cluster: Cluster

    def firing(self) -> set[str]:
        return self._alerts('ALERTS{alertstate="firing"}')

    def fired_since(self, moment: float) -> set[str]:
        return self._alerts(f'count_over_time(ALERTS{{alertstate="firing"}}[{int(time.time() - moment) + 1}s])')

    def await_firing(self, expected: Iterable[str], seconds: float) -> set[str]:
        """Wait until all of `expected` fire at once, and return whatever fires then."""
        return self._await(set(expected), 0, seconds)

    def await_any(self, expected: Iterable[str], seconds: float) -> set[str]:
        wanted = set(expected)
        return self._await(wanted, len(wanted) - 1, seconds)

    def _await(self, expected: set[str], most_silent: int, seconds: float) -> set[str]:
        firing: set[str] = set()

        def obstacle() -> str | None:
            nonlocal firing
            firing = self.firing()
            if len(silent := expected - firing) <= most_silent:
                return None
            return f"not firing: {listed(silent)}; firing: {listed(firing - STANDING)}"

        host.wait_until(obstacle, seconds)
        return firing

    def await_quiet(self, length: float, seconds: float) -> float:
        """Wait until customers have been served for `length` seconds with no new alert, firing or pending.

        Returns when that stretch began.
        """
        began, last_noise = time.time(), "the shop has not been quiet for long enough"

        def obstacle() -> str | None:
            nonlocal began, last_noise
            if noise := self._noise():
                began, last_noise = time.time(), noise
            return last_noise if noise or time.time() - began < length else None

        host.wait_until(obstacle, seconds)
        return began

    def _noise(self) -> str | None:
        # A full quota harms nobody until a pod is refused.
        if active := self._alerts('ALERTS{alertname!="QuotaAlmostFull"}') - STANDING:
            return f"the shop is not quiet: {listed(active)}"
        # Alerts on rates also fall silent when nothing is served.
        return None if self._query(f"{SERVED} > {PER_SECOND / 2}") else "the shop serves too few customers"

    def _alerts(self, query: str) -> set[str]:
        return {
            f"{labels['alertname']}/{next(labels[name] for name in SUBJECT_LABELS if name in labels)}"
            for labels in (series["metric"] for series in self._query(query))
        }

    def _query(self, query: str) -> list[dict[str, Any]]:
        def ask() -> list[dict[str, Any]]:
            url = f"{PROMETHEUS}/api/v1/query?{urlencode({'query': query})}"
            with build_opener(ProxyHandler({})).open(url, timeout=30) as response:
                return list(json.load(response)["data"]["result"])

        try:
            return self.cluster.call(ask)
        except OSError as error:
            raise RootbenchError(f"the lab's Prometheus did not answer: {error}") from error
