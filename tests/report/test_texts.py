import pytest
from hypothesis import given
from hypothesis import strategies as st

from rootbench.analysis.report.privacy import Censor
from rootbench.analysis.report.shortening import LEAST, longest_that_fits, shorten
from rootbench.analysis.report.transcripts import steps


@given(st.lists(st.integers(0, 400), max_size=30), st.integers(10, 900), st.integers(0, 29))
def test_shortening_accounts_for_every_character(lengths, most, quoted):
    text = "\n".join(f"<{number}>" + "x" * length for number, length in enumerate(lengths))
    pieces, at = shorten(text, most, [f"<{quoted}>"]), 0
    for piece in [pieces] if isinstance(pieces, str) else pieces:
        assert isinstance(piece, int) or text.startswith(piece, at)
        at += piece if isinstance(piece, int) else len(piece)
    kept = "".join(piece for piece in pieces if isinstance(piece, str))
    assert at == len(text) and len(kept) <= most + 210
    assert (f"<{quoted}>" in kept) == (quoted < len(lengths))


@given(st.lists(st.integers(0, 9000), max_size=20), st.integers(0, 100_000))
def test_no_more_is_cut_than_the_room_demands(lengths, room):
    most = longest_that_fits(lengths, room)
    assert (most is None) == (sum(lengths) <= room)
    if most is not None and most > LEAST:
        assert sum(min(n, most) for n in lengths) <= room < sum(min(n, most + 1) for n in lengths)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("command:/usr/local/bin/agent --config=/home/me/a.yaml", "command:…/agent --config=…/a.yaml"),
        ('File "/home/me/My Agents/agent.py", line 3', 'File "…/My Agents/agent.py", line 3'),
        ("file:///home/me/notes.md", "file://…/notes.md"),
        ("shop/ConfigMap/ads-flags and https://example.com/v1/models", None),
    ],
)
def test_a_host_path_loses_its_folders(text, shown):
    assert Censor.of([]).host(text) == (shown or text)


def test_what_an_outside_agent_printed_is_treated_as_the_hosts():
    [step] = steps([{"type": "message", "role": "stderr", "text": "in /home/me/agent.py"}], Censor.of([]))
    assert step.body == "in …/agent.py"
