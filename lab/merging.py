"""Patches on plain objects."""

from typing import Any

Object = dict[str, Any]

SHARED = ("metadata", "labels", "annotations", "spec")
"""Maps in which controllers keep entries too, and so are never removed whole."""


def merge(base: Object, patch: Object) -> Object:
    """As a JSON merge patch, except that lists whose entries all have names are merged by name."""
    merged = dict(base)
    for key, value in patch.items():
        old = merged.get(key)
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, dict):
            merged[key] = merge(old if isinstance(old, dict) else {}, value)
        elif (entries := _by_name(old)) and (changes := _by_name(value)):
            merged[key] = list(merge(entries, changes).values())
        else:
            merged[key] = value
    return merged


def difference(old: Object, new: Object) -> Object:
    """The JSON merge patch from `old` to `new`. It leaves alone the keys that only the server knows."""
    patch: Object = {}
    for key in old.keys() - new.keys():
        patch[key] = difference(old[key], {}) if key in SHARED else None
    for key, value in new.items():
        if key not in old or old[key] != value:
            both_maps = isinstance(value, dict) and isinstance(old.get(key), dict)
            patch[key] = difference(old[key], value) if both_maps else value
    return patch


def _by_name(value: Any) -> Object:
    named = isinstance(value, list) and all(isinstance(entry, dict) and "name" in entry for entry in value)
    return {entry["name"]: entry for entry in value} if named else {}
