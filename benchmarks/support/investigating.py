"""What an agent types and answers in the generated incident. All of it is allowed under `readonly`."""

from benchmarks.support.incident import NAMESPACE, pod
from benchmarks.support.scripted import Step
from tests.support.provider import Say

CAUSE = f"{NAMESPACE}/ConfigMap/flags"
KUBECTL = f"kubectl -n {NAMESPACE}"


def decisive_steps(incident):
    """They print what the answer quotes."""
    alerting = incident.services[0]
    return [
        Step(f"{KUBECTL} describe configmap flags", "failing"),
        Step(f"{KUBECTL} describe deployment {alerting}", f"registry.example/{alerting}"),
    ]


def strict_steps(incident):
    """`strict` allows these too."""
    steps = [*decisive_steps(incident), Step(f"{KUBECTL} get events", "Readiness probe failed")]
    for service in incident.services:
        steps.append(Step(f"{KUBECTL} logs {pod(service)} --tail=200", "handled for"))
        steps.append(Step(f"{KUBECTL} describe pod {pod(service)} | grep -A 5 Containers", service))
    return steps


def text_steps(incident):
    """These stop at their first matches, so they take a few milliseconds in a snapshot of any size."""
    return [
        step
        for service in incident.services
        for step in (
            Step(f"grep -F -m 20 {service} otel_logs_raw.tsv | cut -f1,9 | grep handled", "handled for"),
            Step(f"head -n 12 metrics/service_{service}_raw.tsv | cut -f1-4", "container_cpu_usage"),
            Step(f"grep -F -m 4 {service} otel_traces_raw.tsv", service),
        )
    ]


def mixed_steps(incident):
    """Half kubectl and half text tools, with some output long enough to be cut."""
    steps = [
        *decisive_steps(incident),
        Step("cat alerts/*.json; ls metrics", "alertname"),
        Step(f"{KUBECTL} get configmaps", "dashboards"),
        Step("grep -F failed: otel_logs_raw.tsv | cut -f6,8 | sort | uniq -c | sort -rn", "INFO"),
        Step(f"{KUBECTL} get pods -o json | jq -r '.items[].spec.containers[].image'", "registry.example"),
        Step("head -n 400 otel_traces_raw.tsv", "ParentSpanId"),
    ]
    pairs = zip(strict_steps(incident)[2:], text_steps(incident), strict=False)
    return steps + [step for pair in pairs for step in pair]


def answer(incident):
    """It passes every evidence rule, after the decisive steps."""
    alerting = incident.services[0]
    cause = {"name": CAUSE, "reasoning": "Requests fail from when it changed.", "evidence": "payments: ---- failing"}
    suspect = {
        "name": f"{NAMESPACE}/Deployment/{alerting}",
        "reasoning": "It alerts, but its image has not changed.",
        "evidence": f"Image: registry.example/{alerting}:1.4",
    }
    return {"root_causes": [cause], "ruled_out": [suspect]}


def submission(incident):
    return Say([("submit", answer(incident))])


def scenario_file(incident):
    causes, ruled_out = (
        [{"entity": entry["name"], "reasoning": entry["reasoning"], "quotes": [entry["evidence"]]} for entry in entries]
        for entries in answer(incident).values()
    )
    commands = [step.command for step in decisive_steps(incident)]
    return {"key": [[CAUSE]], "investigation": {"commands": commands, "causes": causes, "ruled_out": ruled_out}}
