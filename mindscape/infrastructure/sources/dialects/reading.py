"""What a dialect makes of a span."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from mindscape.domain.spans import SpanKind
from mindscape.infrastructure.sources.otlp.wire import Attributes

_MOST_TOKENS = 2**31 - 1


@dataclass(slots=True)
class Reading:
    """Dialects fill it in turn, and the first to give a value keeps it."""

    kind: SpanKind | None = None
    provider: str | None = None
    model: str | None = None
    response_id: str | None = None
    tool: str | None = None
    tool_call_id: str | None = None
    agent: str | None = None
    run_id: str | None = None
    user: str | None = None
    waits: bool = False

    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read: int | None = None
    cache_write: int | None = None
    cache_write_1h: int | None = None
    reasoning: int | None = None
    input_excludes_cache: bool = False

    # The attributes that hold the span's input and output, or the prefixes of flattened ones.
    input: str | None = None
    output: str | None = None


class Names:
    """For fields of a `Reading`, the attributes that may hold them, the preferred one first."""

    def __init__(self, **fields: tuple[str, ...]) -> None:
        ordered = [(key, field) for field, keys in fields.items() for key in keys]
        self._meanings = {
            key: (rank, field, _KINDS.get(field, _name)) for rank, (key, field) in enumerate(ordered)
        }
        self._keys = frozenset(self._meanings)
        self._in_order = lru_cache(maxsize=256)(self._ordered)

    def _ordered(self, keys: frozenset[str]) -> list[tuple[str, str, Any]]:
        return [(key, *self._meanings[key][1:]) for key in sorted(keys, key=self._meanings.__getitem__)]

    def fill(self, reading: Reading, attributes: Attributes) -> None:
        # A span has few of the names, so those are found first.
        if found := self._keys.intersection(attributes):
            for key, field, convert in self._in_order(found):
                if getattr(reading, field) is None:
                    setattr(reading, field, key if convert is None else convert(attributes[key]))


def count(value: Any) -> int | None:
    if type(value) is int:
        return value if 0 <= value <= _MOST_TOKENS else None
    if isinstance(value, str) and len(value) < 20 and value.isdecimal():
        return count(int(value))
    return int(value) if isinstance(value, float) and 0 <= value <= _MOST_TOKENS else None


def _name(value: Any) -> str | None:
    return value or None if type(value) is str else str(value) if type(value) is int else None


_COUNTS = ("input_tokens", "output_tokens", "cache_read", "cache_write", "cache_write_1h", "reasoning")
_KINDS: dict[str, Any] = dict.fromkeys(_COUNTS, count) | {"input": None, "output": None}


def flattened(attributes: Attributes, prefix: str, role: str, content: str) -> str | None:
    """`prefix`, if a list of messages with such keys was flattened under it."""
    return prefix if f"{prefix}.0.{role}" in attributes or f"{prefix}.0.{content}" in attributes else None
