"""What messages promise, call a habit or tell as done, and the owner's marks.

The graph hears a sentence once. Here it counts each time, since who keeps a habit says the same every day.
"""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, MetaData, SmallInteger

from mindscape.domain.erasure import ContentErased
from mindscape.domain.memory.graph.findings import MessageUnderstood, Skip
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.morning.marks import HabitMarked, PromiseMarked, Settlement
from mindscape.projections.erasure import follow_erasures, unerased
from mindscape.projections.folding import Batch, Name, Projection, fact_table

metadata = MetaData()

intentions = fact_table(
    "intentions",
    metadata,
    Column("message", BigInteger, nullable=False),
    Column("occurred_us", BigInteger, nullable=False),
    Column("scope", Name, nullable=False),
    Column("kind", Name, nullable=False),
    Column("entity", Name, nullable=False),
    Column("named", Name, nullable=False),
    Column("slot", SmallInteger, nullable=False),
    Column("day", Integer),
    Column("doer_entity", Name, nullable=False),
    Column("doer", Name, nullable=False),
    Column("doer_slot", SmallInteger, nullable=False),
    Column("relation", Name, nullable=False),
    Column("speaks", Boolean, nullable=False),
    Column("overheard", Boolean, nullable=False),
    Index("intentions_by_scope", "workspace", "scope", "kind", "occurred_us"),
    Index("intentions_by_position", "workspace", "position"),
)

doings = fact_table(
    "doings",
    metadata,
    Column("message", BigInteger, nullable=False),
    Column("occurred_us", BigInteger, nullable=False),
    Column("doer", Name, nullable=False),
    Column("whole", BigInteger, nullable=False),
    Column("core", BigInteger, nullable=False),
    Column("days_ago", SmallInteger, nullable=False),
    Column("ceased", Boolean, nullable=False),
    Index("doings_by_whole", "workspace", "whole"),
    Index("doings_by_core", "workspace", "core"),
    Index("doings_by_position", "workspace", "position"),
)

marks = fact_table(
    "intention_marks",
    metadata,
    Column("occurred_us", BigInteger, nullable=False),
    Column("entity", Name, nullable=False),
    Column("settlement", Name, nullable=False),
    Column("message", BigInteger),
    Column("day", Integer),
    Index("intention_marks_by_entity", "workspace", "entity"),
)

_KINDS = (EntityKind.PROMISE, EntityKind.HABIT)


class IntentionFold:
    def apply(self, batch: Batch) -> None:
        intended, done, marked = [], [], []
        for event in unerased(batch, MessageUnderstood.topic):
            read = event.payload
            told = (event.position, read.message, event.occurred_us)
            intended += [(*told, read.scope, *row) for row in _intended(read)]
            done += [(*told, d.doer, d.whole, d.core, d.days_ago, d.ceased) for d in read.doings]
        for event in batch.events:
            if event.topic == PromiseMarked.topic:
                mark = (event.payload.settlement, event.payload.message, None)
            elif event.topic == HabitMarked.topic:
                settlement = Settlement.DONE if event.payload.done else Settlement.OPEN
                mark = (settlement, None, event.payload.day.toordinal())
            else:
                continue
            marked.append((event.position, event.occurred_us, event.payload.entity, *mark))
        batch.append(intentions, intended)
        batch.append(doings, done)
        batch.append(marks, marked)
        follow_erasures(batch, [intentions.c.position, doings.c.position])


def _intended(read: MessageUnderstood) -> Iterator[tuple[Any, ...]]:
    for fact in read.facts:
        doer, it = read.mentions[fact.subject], read.mentions[fact.object]
        if it.kind in _KINDS and doer.kind is EntityKind.PERSON and not fact.denied:
            speaks = doer.method == "speaker"
            if fact.skipped is None or (speaks and fact.skipped is Skip.ECHO):
                what = (it.kind, it.entity, it.named, fact.object, it.on and it.on.toordinal())
                yield *what, doer.entity, doer.named, fact.subject, fact.relation, speaks, read.overheard


INTENTIONS = Projection(
    "intentions",
    2,
    frozenset({MessageUnderstood.topic, PromiseMarked.topic, HabitMarked.topic, ContentErased.topic}),
    metadata,
    IntentionFold,
)
