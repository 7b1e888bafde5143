"""What Consolidation reads: which scopes have changed, and each one's whole picture."""

import sys
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import BigInteger, Text, cast, func, not_, or_, select, true, union
from sqlalchemy.dialects.postgresql import JSONB

from mindscape.domain.erasure import ContentErased
from mindscape.domain.instants import FOREVER
from mindscape.domain.memory.graph.confidence import Factors
from mindscape.domain.memory.graph.curation import GraphCorrected
from mindscape.domain.memory.graph.naming import Namer, shown
from mindscape.domain.memory.messages import FOREIGN, MessageRemembered
from mindscape.domain.memory.readings import USER, EntityKind
from mindscape.domain.memory.sensitivity import LEVELS
from mindscape.domain.night.consolidation.communities import Company
from mindscape.domain.night.consolidation.duplicates import Sighting, Suspicion, Testimony
from mindscape.domain.night.consolidation.events import (
    DuplicateMerged,
    EntitiesPromoted,
    MemoryConsolidated,
    Rule,
    Seat,
)
from mindscape.projections.log import among, as_logged, each, events, levels, select_logged
from mindscape.projections.memory.episodes import episodes, episodes_at, visible
from mindscape.projections.memory.graph.entities import census, ids_called, with_names
from mindscape.projections.memory.graph.mentions import CROWD
from mindscape.projections.memory.graph.raising import held_seats
from mindscape.projections.memory.graph.sight import Sight, beside
from mindscape.projections.memory.graph.tables import corrections, is_own, mentions, rereadings
from mindscape.projections.snapshot import AnyRow, Snapshot

LATEST = 100_000
"""Communities are found in so many of a scope's latest messages that tie entities."""

_MOST_TEXTS = 40


class Mark(NamedTuple):
    """How far the nights have come."""

    position: int = 0
    at_us: int = -FOREVER


async def last_mark(snapshot: Snapshot) -> Mark:
    e = events.c
    marks = select_logged(snapshot.workspace).where(e.topic == MemoryConsolidated.topic)
    latest = marks.order_by(None).order_by(e.topic.desc(), e.position.desc()).limit(1)
    return next((Mark(m.payload.upto, m.occurred_us) for m in as_logged(await snapshot.rows(latest))), Mark())


async def scopes_changed(snapshot: Snapshot, mark: Mark) -> list[str]:
    """Those with a message read, come due or erased since the mark, or with a word of the owner's."""
    m, c, r = mentions.c, corrections.c, rereadings.c
    reread = beside(levels, snapshot.workspace, r.message, "scope")
    changed = union(
        select(m.scope)
        .where(snapshot.known(mentions), m.occurred_us <= snapshot.cut)
        .where(or_(m.position > mark.position, m.occurred_us > mark.at_us))
        .distinct(),
        select(c.scope).where(snapshot.known(corrections), c.position > mark.position, not_(c.nightly)),
        select(reread.c.scope.collate("C"))
        .select_from(rereadings.join(reread, true()))
        .where(snapshot.known(rereadings), r.position > mark.position),
    )
    return sorted({scope for (scope,) in await snapshot.rows(changed)} | await _erased_in(snapshot, mark))


async def _erased_in(snapshot: Snapshot, mark: Mark) -> set[str]:
    """Their rows are gone, so only their payloads say which scope they were in."""
    e = events.c
    since = e.topic == ContentErased.topic, e.position > mark.position, e.position <= snapshot.position
    erasures = as_logged(await snapshot.rows(select_logged(snapshot.workspace).where(*since)))
    gone = each([position for erasure in erasures for position in erasure.payload.positions], BigInteger)
    event = beside(events, snapshot.workspace, gone.c.key, "topic", "payload")
    scope = cast(func.convert_from(event.c.payload, "UTF8"), JSONB)["scope"].astext
    topics = MessageRemembered.topic, GraphCorrected.topic, DuplicateMerged.topic
    found = select(scope).select_from(gone.join(event, true())).where(event.c.topic.in_(topics))
    return {scope for (scope,) in await snapshot.rows(found.distinct())}


async def undoable_at(snapshot: Snapshot, position: int) -> DuplicateMerged | EntitiesPromoted | None:
    e = events.c
    chosen = e.position == position, e.topic.in_((DuplicateMerged.topic, EntitiesPromoted.topic))
    rows = await snapshot.rows(select_logged(snapshot.workspace).where(*chosen))
    return next((event.payload for event in as_logged(rows)), None)


async def everyone(sight: Sight) -> Sequence[AnyRow]:
    """The census, with names."""
    e = census(sight).c
    needed = (e.id, e.kind, e.mentions, e.last_us, e.pinned, e.recurs, e.risen, e.spot)
    return await sight.rows(with_names(sight, select(*needed)))


async def speakers_of(sight: Sight, key: bytes) -> dict[str, str]:
    """The entity of each speaker that has just one. Under "", that of whoever speaks without a name."""
    e, namer = episodes.c, Namer(key, sight.scope)
    own = visible(sight.snapshot), e.scope == sight.scope, e.speaker.is_not(None), e.author.not_in(FOREIGN)
    examples = await sight.rows(select(func.min(e.position)).where(*own).group_by(e.speaker))
    said = filter(None, await episodes_at(sight.snapshot, [position for (position,) in examples]))
    names = {"": USER} | {k.episode.ids.speaker or "": k.episode.names.speaker or USER for k in said}
    keys = {speaker: namer.id(EntityKind.PERSON, shown(name)) for speaker, name in names.items()}
    called = await ids_called(sight, set(keys.values()))
    return {speaker: min(ids) for speaker, key in keys.items() if len(ids := called.get(key, ())) == 1}


async def testimony_for(sight: Sight, suspected: Sequence[Suspicion], speakers: dict[str, str]) -> Testimony:
    snapshot, e = sight.snapshot, episodes.c
    nicknames = {each.part.id for each in suspected if each.rule is Rule.NICKNAME}
    ids = nicknames.union(*((s.part.id, s.whole.id) for s in suspected if s.rule is not Rule.NICKNAME))
    found = sight.mentions(of=ids)
    m, said = found.c, beside(episodes, snapshot.workspace, found.c.message, "conversation", "speaker")
    statement = select(m.id, m.message, said, m.factors).select_from(found.join(said, true()))
    statement = statement.where(is_own(m.factors))
    sightings = defaultdict[str, list[Sighting]](list)
    for id, message, conversation, speaker, factors in await sight.rows(statement.order_by(m.message)):
        sightings[id].append(Sighting(message, conversation, speaker, Factors.unpacked(factors, 0).certainty))

    conversations = {each.conversation for id in nicknames for each in sightings[id]}
    there = select(e.conversation, func.array_agg(e.speaker.distinct()))
    there = there.where(visible(snapshot), among(e.conversation, conversations)).group_by(e.conversation)
    present = {conversation: who for conversation, who in await sight.rows(there)}  # noqa: C416
    earliest = [each.message for id in nicknames for each in sightings[id][:_MOST_TEXTS]]
    texts = {k.episode.position: k.episode.text for k in await episodes_at(snapshot, earliest) if k}
    return Testimony(sightings, speakers, present, texts)


async def companies_of(sight: Sight, admitted: Collection[str]) -> list[Company]:
    """The messages that mention two of these or more: the least guarded first, and then the earliest."""
    m = sight.mentions().c
    named = func.string_agg(m.id.distinct(), " ", type_=Text).label("ids")
    tying = select(m.message, named).group_by(m.message).having(func.count().between(2, CROWD))
    latest = tying.order_by(func.max(m.occurred_us).desc(), m.message.desc()).limit(LATEST).subquery()
    level = beside(levels, sight.snapshot.workspace, latest.c.message, "level")
    order = func.coalesce(level.c.level, len(LEVELS)), latest.c.message
    rows = await sight.rows(select(latest).select_from(latest.join(level, true())).order_by(*order))
    found = ((message, [sys.intern(id) for id in ids.split() if id in admitted]) for message, ids in rows)
    return [(message, ids) for message, ids in found if len(ids) > 1]


async def mentioning_count(sight: Sight) -> int:
    """How many messages mention anything."""
    [(count,)] = await sight.rows(select(func.count(sight.mentions().c.message.distinct())))
    return int(count)


async def seats_of(sight: Sight) -> dict[str, list[Seat]]:
    s, seated = held_seats(sight).c, defaultdict[str, list[Seat]](list)
    for community, entity, message in await sight.rows(select(s.community, s.entity, s.message)):
        seated[community].append(Seat(entity, message))
    return dict(sorted(seated.items()))
