"""Spans' payloads, labels and bodies, which stay in and beside the log and are read by position."""

from collections.abc import Sequence

import msgspec

from mindscape.domain.spans import SpanBody, SpanLabel, SpanObserved
from mindscape.projections.events import bodies_at, events_at, labels_at
from mindscape.projections.snapshot import Snapshot

_GONE = "(no content)"
_LABEL = msgspec.json.Decoder(SpanLabel)
_BODY = msgspec.json.Decoder(SpanBody)


async def span_payloads(snapshot: Snapshot, positions: Sequence[int]) -> list[SpanObserved]:
    events = await events_at(snapshot, positions)
    return [events[position].payload for position in positions]


async def span_labels(snapshot: Snapshot, positions: Sequence[int]) -> list[SpanLabel]:
    texts = await labels_at(snapshot, positions)
    return [SpanLabel(_GONE) if text is None else _LABEL.decode(text) for text in texts]


async def span_bodies(snapshot: Snapshot, positions: Sequence[int]) -> list[SpanBody]:
    texts = await bodies_at(snapshot, positions)
    return [SpanBody(_GONE) if text is None else _BODY.decode(text) for text in texts]
