"""A span or a log record as sent, in the same shape whichever encoding brought it."""

import math
from dataclasses import dataclass
from typing import Any

from mindscape.domain.errors import Refused

Attributes = dict[str, Any]

LAST_NANOSECOND = 2**63 - 1


class Undecodable(Refused):
    """Nothing can be read from this export."""


class BadSpan(Exception):
    """This span or record cannot be kept. The others of its export can."""


@dataclass(slots=True)
class WireSpan:
    trace_id: bytes
    span_id: bytes
    parent_id: bytes
    name: str
    kind: int
    start_ns: int
    end_ns: int
    status: int
    message: str
    trace_state: str
    attributes: Attributes
    events: list[Attributes]
    links: list[Attributes]
    resource: Attributes
    scope: Attributes


@dataclass(slots=True)
class WireRecord:
    trace_id: bytes
    span_id: bytes
    name: str
    time_ns: int
    body: Any
    attributes: Attributes
    resource: Attributes
    scope: Attributes

    def __post_init__(self) -> None:
        """Before events had a field for their name, it was an attribute."""
        self.name = self.name or str(self.attributes.get("event.name") or "")


def too_deep(limit: int) -> BadSpan:
    return BadSpan(f"an attribute is nested more than {limit} deep (MINDSCAPE_MAX_NESTING)")


def json_number(value: float) -> float | str:
    if math.isfinite(value):
        return value
    return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"


def scope_of(name: str, version: str, attributes: Attributes) -> Attributes:
    return {
        key: value
        for key, value in (("name", name), ("version", version), ("attributes", attributes))
        if value
    }


def event_of(name: str, time_ns: int, attributes: Attributes) -> Attributes:
    # As text, since JavaScript's numbers cannot hold nanoseconds.
    return {"name": name, "timeUnixNano": str(time_ns), "attributes": attributes}


def link_of(trace_id: bytes, span_id: bytes, attributes: Attributes) -> Attributes:
    return {"traceId": trace_id.hex(), "spanId": span_id.hex(), "attributes": attributes}
