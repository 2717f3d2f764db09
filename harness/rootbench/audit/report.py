"""Put a suite through every check."""

from collections.abc import Callable
from pathlib import Path

from rootbench.audit.fairness import check_fairness, check_proofs
from rootbench.audit.findings import Finding, none_of
from rootbench.audit.solving import Solving
from rootbench.audit.variety import check_probe_counts, check_variety
from rootbench.suites.loading import stage_scenarios
from rootbench.suites.probes import Probes
from rootbench.suites.sources import open_suite


def audit_suite(source: str | Path, notify: Callable[[str], None]) -> list[Finding]:
    suite = open_suite(source, notify)
    everything = list(stage_scenarios(suite, suite.ids(), with_triage=True, notify=notify).values())
    scenarios = [scenario for scenario in everything if scenario.staged.has_evidence]
    findings = [none_of("with no evidence", [s.id for s in everything if not s.staged.has_evidence])]
    findings += check_fairness(scenarios)
    summaries, solving = [suite.summary(id) for id in suite.ids()], Solving(source, suite, notify)
    if isinstance(suite, Probes):
        findings.append(check_proofs(suite.root, {s.id: suite.recording(s.id) for s in scenarios}))
        return [*findings, *check_probe_counts(summaries), *solving.erasures(scenarios), *solving.references(scenarios)]
    findings.append(check_proofs(suite.root, {s.id: s.id for s in scenarios}))
    findings += [*check_variety(scenarios, summaries), *solving.constant(everything)]
    if scenarios:
        findings += [*solving.shortcuts(scenarios), *solving.references(scenarios)]
    return findings
