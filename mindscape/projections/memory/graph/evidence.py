"""What the graph adds to recall: the messages tied to the entities that a question names."""

from dataclasses import dataclass, replace

from sqlalchemy import func, select, true

from mindscape.domain.memory.graph.naming import Namer, normalised, shown
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.memory.recall.roster import Column
from mindscape.domain.memory.recall.terms import terms_of
from mindscape.domain.memory.sensitivity import FULL
from mindscape.projections.log import each
from mindscape.projections.memory.graph.entities import ids_called
from mindscape.projections.memory.graph.sight import looked_up, sight_of
from mindscape.projections.memory.packing import packed, unpacked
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
    telling = [bool(terms_of(word)) or (place > 0 and word[:1].isupper()) for place, word in enumerate(words)]
    phrases = [
        " ".join(words[start : start + count])
        for count in range(_LONGEST_NAME, 0, -1)
        for start in range(len(words) - count + 1)
        if telling[start] and telling[start + count - 1]
    ]
    keys = {id: phrase for phrase in phrases if normalised(phrase) for id in namer.ids(phrase)}
    sight = await sight_of(snapshot, scope)
    called = await ids_called(sight, keys)
    named = {id: phrase for key, phrase in keys.items() for id in sorted(called.get(key, ()))}
    ids = list(named)[:_MOST_ENTITIES]
    if not ids:
        return []
    wanted, m = each(ids), sight.mentions(of=ids).c
    first = select(m.message).where(m.id == wanted.c.key).limit(most + 1).correlate(wanted).lateral()
    statement = select(wanted.c.key, func.array_agg(first.c.message)).select_from(wanted.join(first, true()))
    found = {id: messages for id, messages in await sight.rows(statement.group_by(wanted.c.key))}  # noqa: C416
    return [
        Evidence(id, named[id].strip(",.;:!?"), sorted(set(found[id])))
        for id in ids
        if id in found and len(found[id]) <= most
    ]


async def mentioning(snapshot: Snapshot, scope: str, kind: EntityKind) -> Column:
    """The positions of the messages that mention such an entity, of any sensitivity."""
    sight = await sight_of(replace(snapshot, clearance=FULL), scope)
    m, corrected = sight.mentions().c, sight.curation.kinds
    held = func.coalesce(looked_up(corrected, m.id), m.kind) if corrected else m.kind
    [(data,)] = await sight.rows(select(packed([m.message])).where(held == kind.value))
    return unpacked(data, [m.message])["message"]
