"""Tell an agent which kinds of evidence a staged snapshot has."""

from rootbench.evidence.staging import Staged

_PARTS = {
    "alerts": "Prometheus alerts over time, as JSON",
    "k8s_objects_raw.tsv": "Kubernetes objects as they were at one or more times, as JSON in the Body column",
    "k8s_events_raw.tsv": "Kubernetes events, as JSON in the Body column",
    "otel_logs_raw.tsv": "the logs of all services",
    "otel_traces_raw.tsv": "trace spans, with Duration in nanoseconds",
    "metrics": "raw samples, one table for each pod, service or node",
    "topology.json": "which entities call, own, select and use which",
    "snapshot.json": "the time that the snapshot covers, and what it lacks",
    "kubectl": "the output of the kubectl commands that were recorded, listed in commands.txt",
    "alerts.json": "alerts",
    "cluster.json": "the nodes and their state",
    "code": "the source code of services",
    "connectivity": "whether each service's port answered",
    "dependencies": "which services call which",
    "error-logs": "each service's errors, summarised",
    "manifests": "the YAML that each service was deployed from",
    "metrics.csv": "metrics over time",
    "node-services": "the status of the system services on each node",
}


def describe_evidence(staged: Staged) -> str:
    present = {path.name: "/" * path.is_dir() for path in staged.snapshot.iterdir()}
    lines = [f"- /snapshot/{name}{present[name]}: {what}" for name, what in _PARTS.items() if name in present]
    if any(staged.logs.iterdir()):
        lines.append("- /var/log/<service>/: each service's logs, as plain text")
    if end := staged.end:
        lines.append(
            f"\nThe snapshot ends at {end:%Y-%m-%dT%H:%M:%SZ}. kubectl's ages and `--since` count from then, "
            "but the clock of every other program, such as `date`, is later."
        )
    return "\n".join(lines)
