"""What the graph adds to recall: the messages tied to the entities that a question names."""

import re
from dataclasses import dataclass, replace

from sqlalchemy import func, select, true

from mindscape.domain.memory.graph.naming import Namer, normalised, shown
from mindscape.domain.memory.readings import USER, EntityKind
from mindscape.domain.memory.recall.relations import relations_asked
from mindscape.domain.memory.recall.roster import Column
from mindscape.domain.memory.recall.terms import terms_of
from mindscape.domain.memory.sensitivity import FULL
from mindscape.projections.log import each
from mindscape.projections.memory.graph.entities import ids_called
from mindscape.projections.memory.graph.facts import facts_of
from mindscape.projections.memory.graph.sight import Sight, looked_up, sight_of
from mindscape.projections.memory.packing import packed, unpacked
from mindscape.projections.snapshot import Snapshot

_MOST_WORDS = 60
_LONGEST_NAME = 4
_MOST_ENTITIES = 8
_MOST_SOURCES = 2
_FIRST_PERSON = re.compile(r"\b(I|my)\b", re.IGNORECASE)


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
    sight = await sight_of(snapshot, scope)
    named = await named_in(sight, Namer(key, scope), question)
    ids = list(named)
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


async def answers_to(snapshot: Snapshot, key: bytes, scope: str, question: str) -> list[int]:
    """For "Where does Ines live?": the latest messages behind the fact that holds now."""
    if not (relations := relations_asked(question)):
        return []
    sight = await sight_of(snapshot, scope)
    subjects = await named_in(sight, Namer(key, scope), _FIRST_PERSON.sub(USER, question))
    facts = await facts_of(sight, subjects, relations)
    return [source.message for fact in facts if fact.current for source in fact.sources[-_MOST_SOURCES:]]


async def named_in(sight: Sight, namer: Namer, question: str) -> dict[str, str]:
    """The words that name each entity, by its id."""
    words = [shown(word) for word in question.split()[:_MOST_WORDS]]
    telling = [bool(terms_of(word)) or (place > 0 and word[:1].isupper()) for place, word in enumerate(words)]
    phrases = [
        " ".join(words[start : start + count])
        for count in range(_LONGEST_NAME, 0, -1)
        for start in range(len(words) - count + 1)
        if telling[start] and telling[start + count - 1]
    ]
    keys = {id: phrase for phrase in phrases if normalised(phrase) for id in namer.ids(phrase)}
    called = await ids_called(sight, keys)
    named = {id: phrase for key, phrase in keys.items() for id in sorted(called.get(key, ()))}
    return dict(list(named.items())[:_MOST_ENTITIES])


async def mentioning(snapshot: Snapshot, scope: str, kind: EntityKind) -> Column:
    """The positions of the messages that mention such an entity, of any sensitivity."""
    sight = await sight_of(replace(snapshot, clearance=FULL), scope)
    m, corrected = sight.mentions().c, sight.curation.kinds
    held = func.coalesce(looked_up(corrected, m.id), m.kind) if corrected else m.kind
    [(data,)] = await sight.rows(select(packed([m.message])).where(held == kind.value))
    return unpacked(data, [m.message])["message"]
