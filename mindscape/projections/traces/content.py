"""Spans' payloads, labels and bodies, which stay in and beside the log and are merged on read."""

from collections.abc import Sequence

import msgspec

from mindscape.domain.glimpses import merge, merge_bodies, merge_labels
from mindscape.domain.spans import SpanBody, SpanLabel, SpanObserved
from mindscape.projections.events import bodies_at, events_at, labels_at
from mindscape.projections.snapshot import Snapshot

Parts = tuple[int, ...]
"""The positions of the events that make up one span, as `membership.parts_of` gives them."""

_GONE = "(no content)"
_LABEL = msgspec.json.Decoder(SpanLabel)
_BODY = msgspec.json.Decoder(SpanBody)


def _positions(spans: Sequence[Parts]) -> list[int]:
    return list({position for parts in spans for position in parts})


async def span_payloads(snapshot: Snapshot, spans: Sequence[Parts]) -> list[SpanObserved]:
    events = await events_at(snapshot, _positions(spans))
    return [merge([events[position].payload for position in parts]) for parts in spans]


async def span_labels(snapshot: Snapshot, spans: Sequence[Parts]) -> list[SpanLabel]:
    positions = _positions(spans)
    texts = dict(zip(positions, await labels_at(snapshot, positions), strict=True))
    found = ([_LABEL.decode(text) for position in parts if (text := texts[position])] for parts in spans)
    labels = (merge_labels(labels) if labels else SpanLabel(_GONE) for labels in found)
    return [label if label.name else msgspec.structs.replace(label, name="(unnamed)") for label in labels]


async def span_bodies(snapshot: Snapshot, spans: Sequence[Parts]) -> list[SpanBody]:
    positions = _positions(spans)
    texts = dict(zip(positions, await bodies_at(snapshot, positions), strict=True))
    pieced = _positions([parts for parts in spans if len(parts) > 1])
    events = await events_at(snapshot, pieced) if pieced else {}
    bodies = []
    for parts in spans:
        kept = {position: _BODY.decode(text) for position in parts if (text := texts[position])}
        payloads = [events[position].payload for position in kept if position in events]
        bodies.append(merge_bodies(payloads, list(kept.values())) if kept else SpanBody(_GONE))
    return bodies
