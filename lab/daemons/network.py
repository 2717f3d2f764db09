"""Keeps each node's firewall in step with the NetworkPolicies and the Experiments."""

import subprocess
import time
import traceback
from collections.abc import Sequence
from pathlib import Path

from lab.daemons import chaos, policies
from lab.daemons.api import Api
from lab.merging import Object

NODE_NETWORK = "192.168.77.0/24"


def ruleset(
    network_policies: Sequence[Object],
    experiments: Sequence[Object],
    pods: Sequence[Object],
    namespaces: Sequence[Object],
) -> str:
    """A script for `nft -f` that replaces the lab's table in one transaction."""
    chains = {
        "leaving": policies.chain(policies.EGRESS, network_policies, pods, namespaces),
        "arriving": policies.chain(policies.INGRESS, network_policies, pods, namespaces),
        "forwarding": [
            "type filter hook forward priority 0; policy accept;",
            *chaos.packet_rules(experiments, pods),
            "ct state established,related accept",
            f"ip saddr {NODE_NETWORK} accept",
            "jump leaving",
            "jump arriving",
        ],
    }
    lines = ["add table ip lab", "delete table ip lab", "table ip lab {"]
    for name, rules in chains.items():
        lines += [f"chain {name} {{", *rules, "}"]
    return "\n".join([*lines, "}", ""])


def control(api: Api) -> None:
    applied, controller = "", chaos.Controller(api)
    while True:
        try:
            pods, experiments = api.items("/api/v1/pods"), api.items(f"/apis/{chaos.GROUP}/experiments")
            network_policies = api.items("/apis/networking.k8s.io/v1/networkpolicies")
            rules = ruleset(network_policies, experiments, pods, api.items("/api/v1/namespaces"))
            if rules != applied:
                for node in Path("/run/netns").glob("node*"):
                    subprocess.run(["nsenter", f"--net={node}", "nft", "-f-"], input=rules.encode(), check=True)
                applied = rules
            for experiment in experiments:
                controller.reconcile(experiment, pods)
        except (OSError, subprocess.CalledProcessError):
            traceback.print_exc()
        time.sleep(1)
