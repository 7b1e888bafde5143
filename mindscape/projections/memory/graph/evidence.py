"""What the graph adds to recall: the messages tied to the entities that a question names."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, func, select, union_all

from mindscape.domain.memory.graph.naming import Namer, normalised, shown
from mindscape.domain.memory.readings import EntityKind
from mindscape.projections.log import among
from mindscape.projections.memory.graph.entities import ids_called
from mindscape.projections.memory.graph.sight import Query, Sight, looked_up, sight_of
from mindscape.projections.snapshot import Snapshot

_MOST_WORDS = 60
_LONGEST_NAME = 4
_MOST_ENTITIES = 8


@dataclass(frozen=True)
class Evidence:
    entity: str
    words: str
    """Those of the question that name it."""
    messages: list[int]


async def evidence_for(
    snapshot: Snapshot, key: bytes, scope: str, question: str, most: int = 500
) -> list[Evidence]:
    """`scope` is an id. An entity with more than `most` mentions tells no messages apart, and is left out."""
    namer, words = Namer(key, scope), [shown(word) for word in question.split()[:_MOST_WORDS]]
    phrases = [
        " ".join(words[start : start + count])
        for count in range(_LONGEST_NAME, 0, -1)
        for start in range(len(words) - count + 1)
    ]
    keys = {id: phrase for phrase in phrases if normalised(phrase) for id in namer.ids(phrase)}
    sight = await sight_of(snapshot, scope)
    called = await ids_called(sight, keys)
    named = {id: phrase for key, phrase in keys.items() for id in sorted(called.get(key, ()))}
    ids = list(named)[:_MOST_ENTITIES]
    if not ids:
        return []

    def some(id: str) -> Query:
        m = sight.mentions(of=[id]).c
        first = select(m.id, m.message).limit(most + 1).subquery().c
        return select(first.id, func.array_agg(first.message)).group_by(first.id)

    found = {id: messages for id, messages in await sight.rows(union_all(*map(some, ids)))}  # noqa: C416
    return [
        Evidence(id, named[id].strip(",.;:!?"), sorted(set(found[id])))
        for id in ids
        if id in found and len(found[id]) <= most
    ]


def mentions_kind(
    sight: Sight, kinds: Collection[EntityKind], message: ColumnElement[Any]
) -> ColumnElement[bool]:
    """Whether the message at a position mentions an entity of one of these kinds. Use `sight_of` first."""
    found = sight.mentions()
    m, corrected = found.c, sight.curation.kinds
    kind = func.coalesce(looked_up(corrected, m.id), m.kind) if corrected else m.kind
    chosen = select(m.message).where(m.message == message, among(kind, [each.value for each in kinds]))
    return chosen.correlate_except(found).exists()
