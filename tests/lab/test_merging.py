from hypothesis import given, settings
from hypothesis import strategies as st

from lab.merging import difference, merge

keys = st.sampled_from("abc")
values = st.recursive(st.integers(0, 2) | st.lists(st.integers(0, 2)), lambda v: st.dictionaries(keys, v))
objects = st.dictionaries(keys, values)


@settings(derandomize=True, deadline=None)
@given(objects, objects)
def test_the_difference_leads_from_one_object_to_the_other(old, new):
    assert merge(old, difference(old, new)) == new
    assert difference(new, new) == {}


def test_named_entries_are_merged_in_place():
    base = {"env": [{"name": "A", "value": "1"}, {"name": "B", "value": "2"}]}
    merged = merge(base, {"env": [{"name": "C", "value": "4"}, {"name": "A", "value": "3"}]})
    assert [(entry["name"], entry["value"]) for entry in merged["env"]] == [
        ("A", "3"),
        ("B", "2"),
        ("C", "4"),
    ]
    assert base["env"][0]["value"] == "1"


def test_undoing_a_label_spares_the_labels_of_others():
    undo = difference({"metadata": {"labels": {"pool": "general"}}}, {})
    assert undo == {"metadata": {"labels": {"pool": None}}}
