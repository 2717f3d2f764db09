"""An agent with no model, which blames whatever the latest warning event is about.

rootbench run --agent examples.agents.last_warning:investigate
"""

COLUMNS = "NAMESPACE:.metadata.namespace,KIND:.involvedObject.kind,NAME:.involvedObject.name,TYPE:.type"


def investigate(prompt, tools):
    printed = tools.shell(f"kubectl get events -A --sort-by .lastTimestamp -o custom-columns={COLUMNS} | grep Warning")
    warnings = [line.split() for line in printed.splitlines() if line.endswith("Warning")]
    tools.report_usage(cost_usd=0)
    if warnings:
        tools.submit(["/".join(warnings[-1][:3])])
    else:
        tools.submit([], status="insufficient_evidence")
