"""Recalled text as it is handed to a model. If it comes back between these tags, it backs no fact."""

import re

_TAG = re.compile(r"<(?=[\s/]{0,8}mindscape-recall)", re.IGNORECASE)


def defused(text: str) -> str:
    """No text can close the tags around it, and so speak as anything but a memory."""
    return _TAG.sub("&lt;", text)


def wrapped(text: str) -> str:
    return f"<mindscape-recall>{defused(text)}</mindscape-recall>"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
