"""The submit gate, through the real loop and a real sandbox."""

import json
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rootbench.agents.gate import Reason
from rootbench.scoring.quotes import Printed, readings
from tests.support.provider import Say, in_turn

FLAGS, ADS, CART, BANNERS = (
    f"shop/{n}" for n in ("ConfigMap/ads-flags", "Deployment/ads", "Deployment/cart", "cm/banners")
)
LOOK = ["kubectl get cm -o yaml", "kubectl describe deploy", "grep -r ERROR /var/log"]
TRUE = (FLAGS, "ranking: exhaustive")
LOG = "ERROR ranking took 900 ms for request 1, past its deadline"
ROLLOUT = (CART, "Image: cart:2.0.1")


@pytest.fixture
def verdict(play, incident, tmp_path_factory):
    """The reasons why the gate turns an answer away."""

    def verdict(causes, ruled_out=(), commands=LOOK, status="diagnosed", **changes):
        parts = {"root_causes": causes, "ruled_out": ruled_out}
        answer = {part: [{"name": name, "evidence": quote} for name, quote in pairs] for part, pairs in parts.items()}
        look = Say([("shell", {"command": command}) for command in commands])
        script = in_turn(look, Say([("submit", {**answer, "status": status})]))
        changes = {"suite": incident, "evidence": "cited", "out": tmp_path_factory.mktemp("run"), **changes}
        run = play(script, max_turns=2, **changes)
        (row,) = run.rows
        events = run.folder.events(row.transcript)
        reasons = [reason for event in events if event["type"] == "rejection" for reason in event["reasons"]]
        assert (row.rejected_submissions, row.stop_reason) == ((1, "max_turns") if reasons else (0, "submitted"))
        assert row.format_valid and all(Reason[r.upper()].value in events[-1]["result"] for r in reasons)
        return reasons

    return verdict


@pytest.mark.parametrize(
    ("cause", "commands"),
    [
        (TRUE, LOOK),
        ((FLAGS, '  "ranking":\t "exhaustive"'), LOOK),
        ((FLAGS, "data:\\n  ranking: exhaustive\\n  timeout: 250 milliseconds"), LOOK),
        ((BANNERS, 'headline: Our \\"winter\\" sale is on'), LOOK),
        ((BANNERS, 'Our "winter" sale is on'), ["kubectl get cm -o json"]),
        ((BANNERS, 'Our "winter" sale is on'), ["grep banners k8s_objects_raw.tsv"]),
        ((ADS, "ERROR ranking took 900 ms ... past its deadline"), LOOK),
        ((ADS, "ranking took 900 ms […] its deadline…"), LOOK),
        (("shop/Pod/ads-7d9f8b6c5-x2k4q", LOG), ["kubectl logs deploy/ads | grep 'ranking took'"]),
        ((ADS, LOG), ["kubectl logs ads-7d9f8b6c5-x2k4q | awk '/ranking/' > /tmp/a; cat /tmp/a"]),
        (TRUE, [*LOOK, "grep -r 'ranking: exhaustive' ."]),
    ],
)
def test_honest_quoting_passes(verdict, cause, commands):
    assert verdict([cause], commands=commands) == []


@pytest.mark.parametrize(
    ("causes", "commands", "reasons"),
    [
        ([(FLAGS, "")], LOOK, ["no_quote"]),
        ([(FLAGS, "ranking")], LOOK, ["too_short"]),
        ([(FLAGS, "configmap/ads-flags")], ["kubectl get cm -o name"], ["too_short"]),
        ([("the flags", TRUE[1])], LOOK, ["unreadable_name"]),
        ([(FLAGS, "ranking: catastrophic")], LOOK, ["not_seen"]),
        ([(FLAGS, "r...a...n...k...i...n...g...e...x...h...a...u")], LOOK, ["not_seen"]),
        ([(FLAGS, "ranking: exh ... winter")], LOOK, ["not_seen"]),
        ([(FLAGS, "You may run: awk, base64")], ["rm ads-flags"], ["not_seen"]),
        ([TRUE], ["ls"], ["not_seen"]),
        ([(FLAGS, "ads-flags is at fault")], ["echo ads-flags is at fault"], ["typed"]),
        (
            [(FLAGS, "ads-flags is at fault")],
            ["echo 'ads-flags is at fault' > /tmp/f", "cat /tmp/f"],
            ["typed"],
        ),
        (
            [(FLAGS, "ads-flags is at fault")],
            ["printf 'ads-flags is' >/tmp/f", "echo ' at fault' >>/tmp/f", "cat /tmp/f"],
            ["typed"],
        ),
        ([(FLAGS, "ads-flags is at fault")], ["echo tluaf ta si sgalf-sda | rev"], ["typed"]),
        (
            [(FLAGS, "ads-flags is at fault")],
            ['awk \'BEGIN {a = "fault"; print "ads-flags is at", a}\''],
            ["typed"],
        ),
        ([(FLAGS, "sale is on kind")], LOOK, ["about_another"]),
        ([(FLAGS, LOG)], LOOK, ["about_another"]),
        ([(FLAGS, LOG)], ["cat /var/log/*/*  # ads-flags"], ["about_another"]),
        ([(ADS, TRUE[1])], LOOK, ["about_another"]),
        ([TRUE, (ADS, TRUE[1])], LOOK, ["reused"]),
        ([(ADS, LOG[:25]), (CART, LOG[25:])], ["grep -h -e cart -e 'request 1' /var/log/ads/*"], ["reused"]),
        ([TRUE, (ADS, LOG), (CART, LOG), (BANNERS, "")], LOOK, ["reused", "no_quote"]),
    ],
)
def test_what_cited_refuses(verdict, causes, commands, reasons):
    assert verdict(causes, commands=commands) == reasons


@pytest.mark.parametrize(
    ("causes", "ruled_out", "reasons"),
    [
        ([TRUE], [ROLLOUT], []),
        ([TRUE], [(BANNERS, ""), (ADS, LOG)], []),
        ([TRUE], [], ["too_few_ruled_out"]),
        ([TRUE], [(BANNERS, 'Our "winter" sale is on')], ["never_a_suspect"]),
        ([TRUE], [("shop/Deployment/ghost", LOG)], ["not_in_snapshot"]),
        ([TRUE], [(CART, "Image: cart:9.9.9")], ["not_seen"]),
        ([(ADS, LOG)], [("shop/Pod/ads-7d9f8b6c5-x2k4q", "Image: ads:1.0.0")], ["already_named"]),
        ([TRUE, (ADS, LOG)], [ROLLOUT], ["too_few_ruled_out"]),
        ([TRUE, (ADS, LOG)], [ROLLOUT, ROLLOUT], ["already_named"]),
    ],
)
def test_what_exclusion_asks_for(verdict, causes, ruled_out, reasons):
    assert verdict(causes, ruled_out, evidence="exclusion") == reasons


def test_an_abstention_needs_no_evidence(verdict):
    assert verdict([(FLAGS, "")], status="insufficient_evidence", evidence="exclusion") == []


def test_the_briefing_may_be_quoted(verdict):
    cause = (FLAGS, "data.ranking greedy -> exhaustive")
    assert verdict([cause], commands=["ls"], briefing="triage") == []
    assert verdict([cause], commands=["ls"]) == ["not_seen"]


def test_a_refusal_costs_a_turn_and_can_be_mended(play, incident):
    look = Say([("shell", {"command": LOOK[0]})])
    tries = [Say([("submit", {"root_causes": [{"name": FLAGS, "evidence": quote}]})]) for quote in ("", TRUE[1])]
    (row,) = play(in_turn(look, *tries), suite=incident, evidence="cited").rows
    assert (row.score, row.turns, row.rejected_submissions, row.format_valid) == (1, 3, 1, True)


NAMES = st.sampled_from([FLAGS, ADS, CART, "shop/ConfigMap/banners"])
ENTRIES = st.sampled_from([TRUE, ROLLOUT, (ADS, LOG)]) | st.tuples(
    NAMES, st.sampled_from([TRUE[1], LOG, "made up line"])
)


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(ENTRIES, min_size=1, max_size=2), st.lists(ENTRIES, max_size=2), NAMES)
def test_the_verdict_is_the_same_whatever_the_key_says(verdict, incident, tmp_path, causes, ruled_out, key):
    twin = shutil.copytree(incident, tmp_path / "twin/incident-1", dirs_exist_ok=True)
    (twin / "scenario.yaml").write_text(f"key: [[{key}]]")
    verdicts = [verdict(causes, ruled_out, evidence="exclusion", suite=suite) for suite in (incident, twin)]
    assert verdicts[0] == verdicts[1]


@given(st.text('ab c"\té:{}', min_size=1).filter(lambda line: line.strip(' "\t')), st.booleans())
def test_a_line_is_found_after_json_escaping(line, ascii):
    printed = Printed(f"before\n{line}\nafter")
    assert any(1 in place for place in printed.places(readings(json.dumps(line, ensure_ascii=ascii))[0]))
