"""Each row comes from one event alone, which is why erasing a message takes just what it gave."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Table, delete, select

from mindscape.domain.erasure import ContentErased
from mindscape.domain.memory.graph.building import claim_key
from mindscape.domain.memory.graph.curation import GraphCorrected
from mindscape.domain.memory.graph.findings import MessageUnderstood
from mindscape.domain.memory.graph.joining import ties_of
from mindscape.domain.night.consolidation.events import COMMUNITY_DEEDS, DuplicateMerged, EntitiesPromoted
from mindscape.projections.erasure import follow_erasures, still_kept, unerased
from mindscape.projections.folding import Batch, Projection
from mindscape.projections.log import among, events
from mindscape.projections.memory.graph import tables
from mindscape.projections.memory.graph.tables import Standing

_COMMUNITY_TOPICS = frozenset(deed.topic for deed in COMMUNITY_DEEDS)
_FOLDED = (
    MessageUnderstood,
    GraphCorrected,
    DuplicateMerged,
    EntitiesPromoted,
    *COMMUNITY_DEEDS,
    ContentErased,
)


class GraphFold:
    def apply(self, batch: Batch) -> None:
        rows: defaultdict[Table, list[tuple[Any, ...]]] = defaultdict(list)
        for event in unerased(batch, MessageUnderstood.topic):
            for table, row in _rows(event.payload, event.occurred_us):
                rows[table].append((event.position, event.payload.message, event.occurred_us, *row))
        for topic, nightly in ((GraphCorrected.topic, False), (DuplicateMerged.topic, True)):
            for event in unerased(batch, topic):
                rows[tables.corrections].append(
                    (event.position, event.occurred_us, event.payload.scope, nightly)
                )
        rows[tables.promotions] = [
            (event.position, event.occurred_us, event.payload.scope, entity)
            for event in batch.events
            if event.topic == EntitiesPromoted.topic
            for entity in event.payload.entities
        ]
        rows[tables.seats] = _seats(batch)
        for table, found in rows.items():
            batch.append(table, found)
        _forget(batch)
        follow_erasures(batch, [tables.corrections.c.position, tables.seats.c.message])


def _rows(understood: MessageUnderstood, said: int) -> Iterator[tuple[Table, tuple[Any, ...]]]:
    if understood.round:
        yield tables.rereadings, ()
    yield from ((tables.sentences, (digest,)) for digest in understood.sentences)
    for slot, m in enumerate(understood.mentions):
        standing = Standing.SKIPPED if m.skipped else Standing.PROMOTING if m.promotes else Standing.KEPT
        numbers = (m.factors.packed, m.on and m.on.toordinal(), slot, standing, m.length, bool(m.aliases))
        yield tables.mentions, (*numbers, understood.scope, m.entity, m.named, m.kind)
        if not m.skipped:
            yield from ((tables.names, tie) for tie in ties_of(m))
    for slot, fact in enumerate(understood.facts):
        if not fact.skipped:
            subject, object = understood.mentions[fact.subject], understood.mentions[fact.object]
            since = said if fact.since_us is None else fact.since_us
            latest = max(since, min(said, since + fact.leeway_us))
            claim = claim_key(subject.named, fact.relation, object.named)
            ends = (subject.entity, subject.named, fact.relation, object.entity, object.named)
            yield tables.statements, (claim, since, latest, fact.factors.packed, slot, fact.denied, *ends)


def _seats(batch: Batch) -> list[tuple[Any, ...]]:
    rows = [
        (
            event.position,
            message,
            event.occurred_us,
            sign,
            event.payload.scope,
            entity,
            event.payload.community,
        )
        for event in batch.events
        if event.topic in _COMMUNITY_TOPICS
        for sign, seats in ((1, event.payload.joined), (-1, event.payload.left))
        for entity, message in seats
    ]
    kept = still_kept(batch, {row[1] for row in rows})
    return [row for row in rows if row[1] in kept]


def _forget(batch: Batch) -> None:
    """As `follow_erasures`, but by way of the messages, which spares each table an index."""
    gone = [
        p for event in batch.events if event.topic == ContentErased.topic for p in event.payload.positions
    ]
    if not gone:
        return
    e = events.c
    erased = select(e.topic, e.sources).where(e.workspace == batch.workspace, among(e.position, gone))
    rows = batch.connection.execute(erased)
    if messages := {row.sources[0] for row in rows if row.topic == MessageUnderstood.topic}:
        for table in tables.FINDINGS:
            chosen = among(table.c.message, messages), among(table.c.position, gone)
            batch.connection.execute(delete(table).where(table.c.workspace == batch.workspace, *chosen))


GRAPH = Projection("graph", 1, frozenset(payload.topic for payload in _FOLDED), tables.metadata, GraphFold)
