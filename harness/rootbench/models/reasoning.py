"""The part of a model's reasoning that its provider lets us read."""

from collections.abc import Iterator, Sequence

from rootbench.models.model import Json


def readable_reasoning(items: Sequence[Json]) -> str:
    return "\n\n".join(dict.fromkeys(text for text in _texts(items) if isinstance(text, str) and text.strip()))


def _texts(items: Sequence[Json]) -> Iterator[object]:
    """Each protocol has a place of its own for it."""
    for item in items:
        inner = item["content"] if isinstance(item.get("content"), list) else []
        for block in (item, *inner):
            yield from (block.get(name) for name in ("thinking", "reasoning_content", "reasoning"))
        if item.get("type") == "reasoning":
            yield from (part.get("text") for part in (*(item.get("summary") or ()), *inner))
