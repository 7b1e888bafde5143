"""The causes of an event, and their causes, back to where it all began."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, any_, select

from mindscape.domain.glimpses import SpanGlimpsed
from mindscape.domain.notes import NoteObserved
from mindscape.domain.spans import SpanObserved
from mindscape.domain.wording import mention
from mindscape.projections.events import event_rows, events_at
from mindscape.projections.log import among
from mindscape.projections.snapshot import AnyRow, Snapshot
from mindscape.projections.traces.content import Parts, span_bodies, span_labels, span_payloads
from mindscape.projections.traces.membership import parts_of, visible, within
from mindscape.projections.traces.tables import NAME, as_number, knots, spans

MOST_LINKS = 100


class Relation(StrEnum):
    SUBJECT = "subject"
    SOURCE = "source"
    ASKED_BY = "asked_by"
    LINKED = "linked"
    PARENT = "parent"
    ABOUT = "about"


_VERBS = {
    Relation.SOURCE: "came from",
    Relation.ASKED_BY: "was asked for by",
    Relation.LINKED: "was set off by",
    Relation.PARENT: "was done for",
    Relation.ABOUT: "is about",
}

SpanAddress = tuple[str, str | None]
"""A trace id and a span id. Without the latter, the trace's lead span."""

Address = int | SpanAddress


class Node(NamedTuple):
    event: AnyRow
    parts: Parts | None
    mention: str
    reason: str | None
    causes: list[tuple[Relation, Address]]


@dataclass
class Link:
    relation: Relation
    effect: int | None
    sentence: str
    node: Node | None
    """None for a cause that is named, but is not among the events viewed."""


async def causes_of(snapshot: Snapshot, subject: Address) -> list[Link]:
    """Depth first, the nearest cause first. What has been reached once is not listed again."""
    links: list[Link] = []
    asked: set[Address] = set()
    reached: set[int] = set()
    pending: list[tuple[int | None, str, Relation, Address]] = [(None, "", Relation.SUBJECT, subject)]
    while pending and len(links) < MOST_LINKS and len(asked) < 2 * MOST_LINKS:
        effect, named, relation, address = pending.pop()
        if address in asked:
            continue
        asked.add(address)
        node = await _node(snapshot, address)
        if (node is None and effect is None) or (node is not None and node.event.position in reached):
            continue
        cause = "something that has not been recorded" if node is None else node.mention
        sentence = f"This is {cause}." if effect is None else f"{named} {_VERBS[relation]} {cause}."
        links.append(Link(relation, effect, sentence[0].upper() + sentence[1:], node))
        if node is not None:
            reached.add(node.event.position)
            pending += [(len(links) - 1, node.mention, *each) for each in reversed(node.causes)]
    return links


async def _node(snapshot: Snapshot, address: Address) -> Node | None:
    if not isinstance(address, int):
        s, (trace_id, span_id) = spans.c, address
        itself = [] if span_id is None else [s.span_id == span_id]
        parts = await _first_span(snapshot, within(snapshot, spans, trace_id), *itself)
        return None if parts is None else await _span_node(snapshot, parts)
    if not (rows := await event_rows(snapshot, [address])):
        return None
    payload = (await events_at(snapshot, [address]))[address].payload
    if isinstance(payload, SpanObserved) and (parts := await _span_holding(snapshot, address, payload)):
        return await _span_node(snapshot, parts)
    causes: list[tuple[Relation, Address]] = [(Relation.SOURCE, source) for source in rows[0].sources or ()]
    if about := getattr(payload, "trace_id", None):
        causes.append((Relation.ABOUT, (about, getattr(payload, "span_id", None))))
    named = f"{payload.kind} note" if isinstance(payload, NoteObserved) else f"{rows[0].topic} event"
    return Node(rows[0], None, f"the {named} at position {address}", None, causes)


async def _first_span(snapshot: Snapshot, *conditions: ColumnElement[bool]) -> Parts | None:
    s = spans.c
    statement = select(parts_of(spans)).where(*conditions)
    rows = await snapshot.rows(
        statement.order_by(s.parent_id.is_not(None), s.start_ns, s.span_id, s.position).limit(1), NAME
    )
    return tuple(rows[0][0]) if rows else None


async def _span_holding(snapshot: Snapshot, position: int, span: SpanObserved) -> Parts | None:
    """A glimpse may have become part of another witness's call, under other ids."""
    if not isinstance(span, SpanGlimpsed):
        return (position,)
    keys: set[str] = set()
    tied = [span]
    while new := {key for glimpse in tied for key in (glimpse.call, *glimpse.aliases)} - keys:
        keys |= new
        statement = select(knots.c.position).where(
            snapshot.known(knots), among(knots.c.key, list(map(as_number, new)))
        )
        found = await events_at(snapshot, [each for (each,) in await snapshot.rows(statement, NAME)])
        tied = [event.payload for event in found.values()]
    calls = among(spans.c.call, list(map(as_number, keys)))
    return await _first_span(snapshot, visible(snapshot, spans), calls, any_(spans.c.parts) == position)


async def _span_node(snapshot: Snapshot, parts: Parts) -> Node:
    [span], [label] = await span_payloads(snapshot, [parts]), await span_labels(snapshot, [parts])
    [body], events = await span_bodies(snapshot, [parts]), await event_rows(snapshot, parts)
    causes: list[tuple[Relation, Address]] = [
        (Relation.SOURCE, source) for event in events for source in event.sources or ()
    ]
    if span.cause_id is not None:
        causes.append((Relation.ASKED_BY, (span.trace_id, span.cause_id)))
    causes += [(Relation.LINKED, linked) for link in body.links if (linked := _linked(link))]
    if span.parent_id is not None:
        causes.append((Relation.PARENT, (span.trace_id, span.parent_id)))
    reason = body.attributes.get("mindscape.reason") if span.end_ns <= snapshot.cut_ns else None
    lead = next(event for event in events if event.position == parts[0])
    return Node(lead, parts, mention(span, label), None if reason is None else str(reason), causes)


def _linked(link: dict[str, Any]) -> SpanAddress | None:
    ids = str(link.get("traceId")).lower(), str(link.get("spanId")).lower()
    return ids if re.fullmatch("[0-9a-f]{32} [0-9a-f]{16}", " ".join(ids)) else None
