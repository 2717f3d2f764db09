"""The main job on six real incidents, against figures that were worked out by hand."""

import pytest

from tests.support.parts import public_data
from tests.support.product import jsonl, rootbench
from tests.support.provider import Say, shell, submit

# What only that case's pod list or quota shows, what the script then answers, and the score that it earns.
CASES = {
    "boutique/admission/38": ("pod-count-quota", ["boutique/quota/pod-count-quota"], 1),
    "boutique/infrastructure/31": ("NotReady", ["node/worker-01", "boutique/Deployment/cartservice"], 1 / 2),
    "boutique/scheduling/60": ("Pending", ["deploy/frontend", "boutique/Service/frontend"], 1),
    "boutique/startup/20": ("Image", ["boutique/Deployment/cartservice"], 0),
    "boutique/service/49": (
        "checkoutservice <none>",
        ["svc/checkoutservice", "deploy/frontend", "no/master"],
        1 / 3,
    ),
    "boutique/runtime/11": ("", ["Boutique/Deployments/CurrencyService"], 1),
}
LOOK = "cd kubectl; cat get_resourcequota.txt get_nodes.txt get_pods.txt get_endpoints.txt | tr -s ' '"

# Three calls use 1,500 uncached tokens, 5,000 cache reads, 3,400 cache writes and 600 of output.
DOLLARS = {
    "anthropic/claude-opus-4-7": (1500 * 5 + 5000 * 0.5 + 3400 * 6.25 + 600 * 25) / 1e6,
    "openai/gpt-5.5": (1500 * 5 + 5000 * 0.5 + 3400 * 5 + 600 * 30) / 1e6,
    "compatible/local": (1500 * 2 + 5000 * 0.2 + 3400 * 2 + 600 * 8) / 1e6,
}


def script(request):
    if request.turn == 1:
        calls = [("shell", {"command": "ls /var/log"}), ("shell", {"command": "python3 -V"})]
        return Say(calls, reasoning="Look first.", tokens=(1000, 0, 2000, 100))
    if request.turn == 2:
        return shell(LOOK, tokens=(300, 2000, 1000, 200))
    names = next(names for sign, names, _ in CASES.values() if sign in request.last)
    return submit(*names, tokens=(200, 3000, 400, 300))


def test_six_cases_three_times_on_every_protocol(backend_name, provider, tmp_path):
    provider.script = script
    done = rootbench(
        *(
            "run",
            "--suite",
            public_data("cloud-opsbench"),
            "--sandbox",
            backend_name,
            "--out",
            tmp_path / "run",
        ),
        *(f"--model={name}" for name in DOLLARS),
        *("--base-url", provider.url, "--price", "compatible/local=2,0.2,8"),
    )

    rows = jsonl("results", tmp_path / "run")
    assert sorted((row["arm"], row["scenario"], row["repeat"]) for row in rows) == sorted(
        (arm, case, repeat) for arm in DOLLARS for case in CASES for repeat in (1, 2, 3)
    )
    for row in rows:
        assert row["score"] == pytest.approx(CASES[row["scenario"]][2]), row
        assert row["cost_usd"] == pytest.approx(DOLLARS[row["arm"]], abs=1e-12)
        assert (row["turns"], row["tool_calls"], row["denied_commands"]) == (3, 4, 1)
        assert (row["stop_reason"], row["format_valid"], row["sandbox"]) == ("submitted", True, backend_name)
    assert done.stdout.count("63.9%") == 3
    assert f"Spent: ${18 * sum(DOLLARS.values()):.2f}." in done.stdout
    assert len(provider.requests) == 3 * 54

    sent = str([request.body for request in provider.requests]).lower()
    for secret in ("admission", "_fault", "fault_object", "selector_mismatch", "kubelet_unavailable"):
        assert secret not in sent
