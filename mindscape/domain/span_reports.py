"""A registration or a state that rides on a span's attributes. A value that is not valid is left out."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from mindscape.domain.errors import Refused
from mindscape.domain.events import Event
from mindscape.domain.explanations import text_in, texts_in
from mindscape.domain.instants import DAY, from_micros
from mindscape.domain.organisms import OrganismState, Zone
from mindscape.domain.reports import Registration, State, Voice
from mindscape.domain.spans import SpanObserved
from mindscape.domain.workspaces import keyed_id

PREFIX = "mindscape."

G = TypeVar("G", Registration, State)
_Readers = Mapping[str, Callable[[Any], Any]]


def _flag(value: Any) -> bool:
    return str(value).lower() in ("true", "1")


_REGISTRATION: _Readers = {
    "label": text_in,
    "description": text_in,
    "zone": lambda value: Zone(str(value).lower()),
    "creature": text_in,
    "connections": texts_in,
    "overrides": texts_in,
    "always_on": _flag,
    "silent_after_seconds": int,
}
_STATE: _Readers = {
    "state": lambda value: OrganismState(str(value).lower()),
    "metric": text_in,
    "sub_label": text_in,
    "progress": float,
    "reasoning": text_in,
    "waiting_for": text_in,
}


def reports_in(span: SpanObserved, attributes: Mapping[str, Any], voice: Voice) -> list[Event[Any]]:
    """A registration holds from the span's start, and a state from its end."""
    events: list[Event[Any]] = []
    begun = span.start_ns // 1000
    if fields := _read(attributes, _REGISTRATION):
        # Every span may repeat it, and it is still recorded only once a day.
        key = keyed_id(voice.workspace_key, "registration", f"{begun // DAY} {fields}")
        given = Registration(name=voice.organism, key=key, at=from_micros(begun), **fields)
        events.append(_leniently(voice.register, given))
    if "state" in (fields := _read(attributes, _STATE)):
        key, ended = f"{span.trace_id} {span.span_id}", from_micros(span.end_ns // 1000)
        events.append(_leniently(voice.state, State(trace_id=span.trace_id, key=key, at=ended, **fields)))
    return events


def _read(attributes: Mapping[str, Any], readers: _Readers) -> dict[str, Any]:
    fields = {}
    for name, read in readers.items():
        if (value := attributes.get(PREFIX + name)) is not None:
            with suppress(ValueError, TypeError, OverflowError):
                fields[name] = read(value)
    return fields


def _leniently(say: Callable[[G], Event[Any]], given: G) -> Event[Any]:
    while True:
        try:
            return say(given)
        except Refused as refusal:
            without: dict[str, Any] = {str(refusal.field): None}
            given = replace(given, **without)
