import pytest
from hypothesis import given
from hypothesis import strategies as st

from rootbench.entity import Entity, kind_forms
from rootbench.inventory import Inventory
from rootbench.scoring.key import Group, Key
from rootbench.scoring.precision import score_names

NOTHING = Inventory({})
KINDS = ["ConfigMap", "Deployment", "Service", "NetworkPolicy", "Ingress", "Node", "StorageClass"]
entities = st.builds(
    Entity.of,
    st.sampled_from(["shop", "ops"]),
    st.sampled_from(KINDS),
    st.sampled_from(["ad", "ads", "ads-proxy", "a.b"]),
)


def key_for(causes, inventory=NOTHING):
    return Key(groups=tuple(Group.of([cause], inventory) for cause in causes))


@given(st.sets(entities, min_size=1, max_size=3), st.lists(entities, max_size=6), st.booleans(), st.data())
def test_the_score_is_recall_gated_precision_however_names_are_spelt(causes, others, found, data):
    named = data.draw(st.permutations([*causes, *others] if found else others))
    cases = st.sampled_from([str, str.upper, str.title])
    spelt = [
        data.draw(cases)(f"{e.namespace}/{data.draw(st.sampled_from(kind_forms(e.kind)))}/{e.name}") for e in named
    ]

    expected = len(causes) / len(set(named)) if causes <= set(named) else 0
    assert score_names(spelt, key_for(causes), NOTHING).value == pytest.approx(expected)


@given(st.text() | st.text("ab/. -*"))
def test_any_text_is_one_false_answer(text):
    score = score_names(["shop/Secret/db", text], key_for([Entity.parse("shop/Secret/db")]), NOTHING)
    assert score.value == 0.5 and score.matches[1].why


@given(st.sampled_from(["ads", "ads-proxy", "web-v2", "db-1"]), st.data())
def test_a_generated_pod_name_leads_to_its_own_workload(name, data):
    template, suffix = (data.draw(st.text("bcdfghjklmnpqrstvwxz2456789", min_size=n, max_size=n)) for n in (10, 5))
    for other in ("ads", "ads-proxy", "web-v2", "web", "db-1", "db"):
        key = key_for([Entity("shop", "Deployment", other)])
        for part in (f"shop/Pod/{name}-{template}-{suffix}", f"shop/ReplicaSet/{name}-{template}"):
            assert score_names([part], key, NOTHING).value == (other == name)


def test_owners_outrank_names_and_a_short_name_must_be_unique():
    pod, owner = Entity.parse("shop/Pod/ads-7d9f8b6c5-x2k4q"), Entity.parse("shop/DaemonSet/agent")
    twins = [Entity.parse(f"{namespace}/Secret/db") for namespace in ("shop", "ops")]
    inventory = Inventory({pod: owner, owner: None, **dict.fromkeys(twins)})

    def score(name, cause):
        return score_names([name], key_for([cause], inventory), inventory).value

    assert score(f"po/{pod.name}", owner) == 1
    assert score(str(pod), Entity.parse("shop/Deployment/ads")) == 0
    assert score("secret/db", twins[0]) == score("secret/other", twins[0]) == 0
