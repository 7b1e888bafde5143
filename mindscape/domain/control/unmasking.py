"""Putting an agent's secrets back into arguments that the owner edited without seeing them."""

import json
from typing import Any

from mindscape.domain.errors import Refused
from mindscape.domain.masking import MASK, mask
from mindscape.domain.text import storable_value


def unmasked(edited: Any, original: Any) -> Any:
    """A secret goes back only where it came from. Raises `Refused` rather than guess."""
    return _restored(edited, mask(storable_value(original)), original)


def _restored(edited: Any, shown: Any, original: Any) -> Any:
    if not _has_mask(edited):
        return edited
    if edited == shown:
        return original
    if shown == original and _has_mask(original):
        # The agent wrote the word itself.
        return edited
    if isinstance(edited, dict) and isinstance(shown, dict) and not _has_mask(list(edited)):
        return {key: _restored(item, shown.get(key), original.get(key)) for key, item in edited.items()}
    if isinstance(edited, list) and isinstance(shown, list):
        return [_restored_item(item, shown, original) for item in edited]
    if isinstance(edited, str) and isinstance(shown, str) and isinstance(original, str) and MASK in shown:
        return _restored_text(edited, shown, original)
    raise _unclear()


def _restored_item(item: Any, shown: list[Any], original: list[Any]) -> Any:
    """Items may have been moved, so their places say nothing."""
    if not _has_mask(item):
        return item
    secretive = [pair for pair in zip(shown, original, strict=True) if _has_mask(pair[0])]
    sources = [pair for pair in secretive if pair[0] == item] or secretive
    if not sources or any(pair != sources[0] for pair in sources):
        raise _unclear()
    return _restored(item, *sources[0])


def _restored_text(edited: str, shown: str, original: str) -> str:
    """All from the first mask to the last must have been left as it was."""
    start, end = shown.index(MASK), shown.rindex(MASK) + len(MASK)
    before, found, after = edited.partition(shown[start:end])
    fits = original.startswith(shown[:start]) and original.endswith(shown[end:])
    if not (found and fits) or MASK in before or MASK in after:
        raise _unclear()
    return before + original[start : len(original) - len(shown[end:])] + after


def _has_mask(value: Any) -> bool:
    return MASK in json.dumps(value)


def _unclear() -> Refused:
    return Refused(f"It is not clear which secret a {MASK} in the edit stands for.", field="arguments")
