"""Spans' payloads, labels and bodies, which stay in and beside the log and are merged on read."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import BigInteger, case, select, true

from mindscape.domain.glimpses import INPUT, OUTPUT, merge, merge_bodies, merge_labels
from mindscape.domain.spans import Outcome, SpanBody, SpanKind, SpanLabel, SpanObserved
from mindscape.projections.clearance import readable
from mindscape.projections.consulted import consulted
from mindscape.projections.events import bodies_at, events_at, labels_at
from mindscape.projections.log import among, as_logged, content, each, select_logged, whole_label
from mindscape.projections.log import events as log
from mindscape.projections.prebuilt import Prebuilt, Statement, given
from mindscape.projections.snapshot import Snapshot

Parts = tuple[int, ...]
"""The positions of the events that make up one span, as `membership.parts_of` gives them."""

ERASED = "(erased)"

_HIDDEN = "(no content)"
_ASKED = (SpanKind.PROMPT, SpanKind.COMMAND, SpanKind.TOOL)
_LABEL = msgspec.json.Decoder(SpanLabel)
_BODY = msgspec.json.Decoder(SpanBody)


def _positions(spans: Collection[Parts]) -> list[int]:
    return list({position for parts in spans for position in parts})


async def span_payloads(snapshot: Snapshot, spans: Sequence[Parts]) -> list[SpanObserved]:
    events = await events_at(snapshot, _positions(spans))
    return [merge([events[position].payload for position in parts]) for parts in spans]


async def span_labels(snapshot: Snapshot, spans: Sequence[Parts]) -> list[SpanLabel]:
    positions = _positions(spans)
    texts = dict(zip(positions, await labels_at(snapshot, positions), strict=True))
    # What a late witness says of an erased span is hidden until it is erased too.
    erased = [parts for parts in spans if snapshot.clearance.is_full and not all(map(texts.get, parts))]
    stand_ins = await _erased_labels(snapshot, erased) if erased else {}
    return [stand_ins.get(parts) or _label([text for p in parts if (text := texts[p])]) for parts in spans]


def _label(texts: Sequence[str]) -> SpanLabel:
    label = merge_labels([_LABEL.decode(text) for text in texts]) if texts else SpanLabel(_HIDDEN)
    return label if label.name else msgspec.structs.replace(label, name="(unnamed)")


async def _erased_labels(snapshot: Snapshot, spans: Sequence[Parts]) -> dict[Parts, SpanLabel]:
    """Where a page would show the input or the answer alone, it says what became of it."""
    events = await events_at(snapshot, [parts[0] for parts in spans])
    labels = {}
    for parts in spans:
        span = events[parts[0]].payload
        kind = span.kind if isinstance(span, SpanObserved) else None
        answers = kind is SpanKind.LLM and span.outcome is Outcome.OK
        labels[parts] = SpanLabel(ERASED, ERASED if kind in _ASKED else None, ERASED if answers else None)
    return labels


async def span_bodies(snapshot: Snapshot, spans: Sequence[Parts]) -> list[SpanBody]:
    """A span that has lost its body, by erasure or by age, has that which its label gives."""
    positions = _positions(spans)
    texts = dict(zip(positions, await bodies_at(snapshot, positions), strict=True))
    pieced = _positions([parts for parts in spans if len(parts) > 1])
    events = await events_at(snapshot, pieced) if pieced else {}
    lacking = [parts for parts in spans if not all(map(texts.get, parts))]
    labels = dict(zip(lacking, await span_labels(snapshot, lacking), strict=True))
    bodies = []
    for parts in spans:
        kept = {position: _BODY.decode(text) for position in parts if (text := texts[position])}
        if parts in labels and (not kept or snapshot.clearance.is_full):
            bodies.append(_previews(labels[parts]))
        else:
            payloads = [events[position].payload for position in kept if position in events]
            bodies.append(merge_bodies(payloads, list(kept.values())))
    return bodies


def _previews(label: SpanLabel) -> SpanBody:
    said = {key: text for key, text in ((INPUT, label.input), (OUTPUT, label.output)) if text}
    return SpanBody(label.name, said, input=label.input and INPUT, output=label.output and OUTPUT)


class WholeSpan(NamedTuple):
    span: SpanObserved
    label: SpanLabel
    body: SpanBody | None


@Prebuilt
def _select_whole(snapshot: Snapshot) -> Statement:
    wanted, c = each(given("positions"), BigInteger), content.c
    event = select_logged(snapshot.workspace).where(log.c.position == wanted.c.key).limit(1).lateral()
    words = (
        select(whole_label, case((among(c.position, given("opened")), c.body)).label("body"))
        .where(c.workspace == snapshot.workspace, c.position == wanted.c.key, readable(snapshot, c.position))
        .limit(1)
        .lateral()
    )
    return select(event, words).select_from(wanted.join(event, true()).outerjoin(words, true()))


async def whole_spans(
    snapshot: Snapshot, spans: Collection[Parts], opened: Collection[Parts] = ()
) -> dict[Parts, WholeSpan]:
    """In one statement. Only those that are `opened` have a body."""
    if not spans:
        return {}
    rows = await _select_whole.rows(snapshot, positions=_positions(spans), opened=_positions(opened))
    payloads = {event.position: event.payload for event in as_logged([row[:-2] for row in rows])}
    labels, bodies = ({row.position: row[part] for row in rows if row[part]} for part in (-2, -1))
    found = {}
    for parts in spans:
        span, known = merge([payloads[it] for it in parts]), [it for it in parts if it in labels]
        if snapshot.clearance.is_full and len(known) < len(parts):
            found[parts] = WholeSpan(span, SpanLabel(ERASED), None)
            continue
        consulted(known)
        label, body = _label([labels[it] for it in known]), None
        if kept := [it for it in known if it in bodies]:
            body = merge_bodies([payloads[it] for it in kept], [_BODY.decode(bodies[it]) for it in kept])
        found[parts] = WholeSpan(span, label, body)
    return found
