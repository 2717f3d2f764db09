import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from executor.policy import Policy
from rootbench import RootbenchError
from rootbench.sandboxes.syntax import outline
from rootbench.sandboxes.whitelist import load_whitelist


def allows(whitelist, command):
    program, *args = shlex.split(command)
    return Policy(load_whitelist(whitelist).for_executor()).refuse_call(program, args, "/snapshot") is None


@pytest.mark.parametrize(
    ("command", "readonly", "strict"),
    [
        ("kubectl --namespace shop get ev -owide", True, True),
        ("kubectl get -n events pods", True, False),
        ("kubectl get events.v1.events.k8s.io -A", True, True),
        ("kubectl get events,pods", True, False),
        ("kubectl get event/a pod/b", True, False),
        ("kubectl get --raw /api/v1/pods", True, False),
        ("kubectl events", True, False),
        ("kubectl logs --tail 50 -f -c app cart", True, True),
        ("kubectl logs -p cart --tail=0", True, True),
        ("kubectl logs cart --tail=201", True, False),
        ("kubectl logs cart --tail=-1", True, False),
        ("kubectl logs cart --tail=0x1000", True, False),
        ("kubectl logs cart --tail=5 --tail=5000", True, False),
        ("kubectl logs cart -c --tail=5", True, False),
        ("kubectl logs cart -- --tail=5", True, False),
        ("kubectl rollout history deploy/cart", True, False),
        ("kubectl rollout undo deploy/cart", False, False),
        ("kubectl -n get delete pod x", False, False),
        ("kubectl config set-context x", False, False),
        ("kubectl --help", True, True),
        ("grep -e /snapshot -C 3 --include '*.log' -r /var/log", True, True),
        ("grep -rie error /var/log/cart /snapshot", True, False),
        ("grep error /var/logs", True, False),
        ("grep -r error", True, False),
        ("grep -i error - /dev/fd/63", True, True),
    ],
)
def test_argument_rules(command, readonly, strict):
    assert (allows("readonly", command), allows("strict", command)) == (readonly, strict)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("alow: [cat]", "alow: unknown key"),
        ("- cat", "has `allow:`"),
        ("allow: []", "allows nothing"),
        ("allow: ['cat, grep']", "no flags or commas"),
        ("allow: [{command: grep, under: [logs]}]", "under"),
        ("extends: mine.yaml", "circle"),
        (
            "a: &a [1, 1, 1, 1]\n"
            + "".join(f"{b}: &{b} [{f'*{a},' * 9}]\n" for a, b in zip("abcdefg", "bcdefgh", strict=True)),
            "more than",
        ),
        ("allow: " + "[" * 99, "levels deep"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(RootbenchError, match=message):
        load_whitelist(str(tmp_path / "mine.yaml"))


def test_arguments_after_a_redirection_are_left_to_the_kernel():
    found = outline("kubectl logs cart 2>/dev/null --tail=5")
    assert (found.programs, found.calls) == (["kubectl"], [])


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\n\r")), max_size=5))
def test_quoted_arguments_are_read_rightly_or_not_at_all(args):
    found = outline(shlex.join(["grep", *args]))
    assert found.calls in ([], [["grep", *args]]) and set(found.programs) <= {"grep"}


@given(st.text("ab $(){}[]<>|&;'\"\\`\n=#*-\ud800é"))
def test_any_text_has_an_outline(command):
    found = outline(command)
    assert {call[0] for call in found.calls} <= set(found.programs)
