"""Refusing a body of so many tiny items that it would fill the memory once it is parsed."""

from collections.abc import Mapping

from mindscape.domain.errors import LimitExceeded

# Roughly the bytes that an item takes in memory, by the byte that begins it.
JSON_ITEMS = {b"{": 200, b"[": 64, b",": 56}
OTLP_FIELDS = {b"\x0a": 48, b"\x12": 160, b"\x4a": 48, b"\x5a": 64, b"\x6a": 96}

_SWELLING = 20
"""Times the limit. An export of nothing but small attributes comes to about fifteen times its size."""


def check_density(body: bytes, weights: Mapping[bytes, int], limit: int, variable: str) -> None:
    """Most bodies are too short to need counting."""
    most = _SWELLING * limit
    if len(body) * max(weights.values()) <= most:
        return
    if sum(weight * body.count(mark) for mark, weight in weights.items()) > most:
        raise LimitExceeded(
            f"The body has too many items for a limit of {limit} bytes ({variable}). Send it in parts."
        )
