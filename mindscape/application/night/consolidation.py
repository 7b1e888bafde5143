"""Consolidation: in each scope that has changed, merges, then promotions, then communities."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from uuid import UUID

from mindscape.application.memory.journal import Milestone
from mindscape.application.night.night import Night
from mindscape.domain.events import OBSERVED, SYSTEM, Event, stream_id
from mindscape.domain.instants import to_micros
from mindscape.domain.memory.graph.correcting import Subject
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.night.cast import CONSOLIDATION
from mindscape.domain.night.consolidation.communities import Shift, groups_of, is_hub, shifts
from mindscape.domain.night.consolidation.duplicates import NAMED_KINDS, REASONS, duplicates, suspicions
from mindscape.domain.night.consolidation.events import (
    CommunityChanged,
    CommunityDissolved,
    CommunityFormed,
    DuplicateMerged,
    EntitiesPromoted,
    MemoryConsolidated,
)
from mindscape.domain.night.deeds import Count, Deed
from mindscape.domain.wording import counted
from mindscape.projections.memory.episodes import EPISODES
from mindscape.projections.memory.graph.entities import name_of
from mindscape.projections.memory.graph.fold import GRAPH
from mindscape.projections.memory.graph.sight import Sight, sight_of
from mindscape.projections.night import consolidation as reads
from mindscape.projections.snapshot import AnyRow, Snapshot
from mindscape.projections.traces.turns import in_slices

_MOST_PROMOTED = 1000
"""In one event."""

_TOLD = {
    Count.MERGED: "Duplicates merged",
    Count.PROMOTED: "Entities promoted",
    Count.COMMUNITIES_FORMED: "Communities formed",
    Count.COMMUNITIES_CHANGED: "Communities changed",
    Count.COMMUNITIES_DISSOLVED: "Communities dissolved",
}


class Consolidation:
    organism = CONSOLIDATION
    title = "Merge duplicates, promote what recurs, and find communities"

    def run(self, night: Night, milestone: Milestone) -> None:
        milestone.summary = asyncio.run(_Consolidator(night, milestone).run())


class _Consolidator:
    def __init__(self, night: Night, milestone: Milestone) -> None:
        self._night = night
        self._milestone = milestone
        self._began = night.now()
        self._counts = Counter[Count]()

    async def run(self) -> str:
        snapshot = self._snapshot()
        mark = await reads.last_mark(snapshot)
        if mark.at_us > snapshot.cut:
            return "A later night has done this already."
        if not (scopes := await reads.scopes_changed(snapshot, mark)):
            return "Nothing is new in memory."
        for scope in scopes:
            self._night.wait()
            await self._consolidate(await _sight(snapshot, scope))
        done = MemoryConsolidated(snapshot.position)
        id = stream_id(done.topic, self._night.id, str(snapshot.position))
        self._night.record([Event(id, OBSERVED, done, self._began, SYSTEM)])
        told = (f"{words}: {self._counts[kind]:,}." for kind, words in _TOLD.items() if self._counts[kind])
        return " ".join((f"Looked through {counted(len(scopes), 'scope')}.", *told))

    def _snapshot(self) -> Snapshot:
        """Without what is dated after the night, so that no deed is seen before its messages."""
        snapshot = self._night.snapshot(GRAPH, EPISODES)
        snapshot.at = to_micros(self._began)
        return snapshot

    async def _consolidate(self, sight: Sight) -> None:
        key = self._night.workspace.store.key
        entities, speakers = await reads.everyone(sight), await reads.speakers_of(sight, key)
        if self._record(await self._merges(sight, entities, speakers)):
            sight = await _sight(self._snapshot(), sight.scope)
            entities = await reads.everyone(sight)
        demoted = sight.curation.demoted
        entities = [each for each in entities if each.id not in demoted]
        rising = sorted(each.id for each in entities if each.recurs and not each.risen)
        self._record(
            [
                self._event(sight, some[0], EntitiesPromoted(self._night.day, sight.scope, tuple(some)))
                for some in in_slices(rising, _MOST_PROMOTED)
            ]
        )
        self._record(await self._communities(sight, entities, set(speakers.values())))

    async def _merges(
        self, sight: Sight, entities: Sequence[AnyRow], speakers: dict[str, str]
    ) -> list[Event[Deed]]:
        named = [
            Subject(each.id, EntityKind(each.kind), name)
            for each in entities
            if each.kind in NAMED_KINDS and (name := name_of(sight, each))
        ]
        if not (suspected := suspicions(named, set(speakers.values()), sight.curation)):
            return []
        events = []
        for (rule, part, whole), messages in duplicates(
            suspected, await reads.testimony_for(sight, suspected, speakers)
        ):
            merged = DuplicateMerged(self._night.day, sight.scope, whole.id, part.id, rule)
            events.append(replace(self._event(sight, part.id, merged), sources=messages, label=REASONS[rule]))
            self._milestone.step(messages, f"Merged “{part.name}” into “{whole.name}”", REASONS[rule])
        return events

    async def _communities(
        self, sight: Sight, entities: Sequence[AnyRow], speakers: set[str]
    ) -> list[Event[Deed]]:
        seated, messages = await reads.seats_of(sight), await reads.mentioning_count(sight)
        admitted = {
            each.id: each.mentions
            for each in entities
            if each.id not in speakers
            and each.kind != EntityKind.EMOTION
            and not is_hub(each.mentions, messages)
        }
        companies, root = await reads.companies_of(sight, admitted), sight.curation.root
        before = {root(seat.entity): community for community, seats in seated.items() for seat in seats}
        groups = groups_of(companies, {id for id, mentions in admitted.items() if mentions > 1}, before)
        return [self._shift(sight, shift) for shift in shifts(seated, groups, companies, root)]

    def _shift(self, sight: Sight, shift: Shift) -> Event[Deed]:
        kind = (
            CommunityDissolved
            if shift.dissolves
            else CommunityChanged
            if shift.community
            else CommunityFormed
        )
        id = shift.community or _id(sight, kind.topic, shift.joined[0].entity).hex[16:]
        return self._event(sight, id, kind(self._night.day, sight.scope, id, shift.joined, shift.left))

    def _event(self, sight: Sight, about: str, deed: Deed) -> Event[Deed]:
        return Event(_id(sight, deed.topic, about), OBSERVED, deed, self._night.now(), SYSTEM)

    def _record(self, events: Sequence[Event[Deed]]) -> int:
        self._counts.update(item.kind for event in events for item in event.payload.items())
        return self._night.record(events) if events else 0


async def _sight(snapshot: Snapshot, scope: str) -> Sight:
    """The owner's word holds whenever it was given, for a simulated night in the past too."""
    timeless = copy(snapshot)
    timeless.at = None
    return replace(await sight_of(timeless, scope), snapshot=snapshot)


def _id(sight: Sight, topic: str, about: str) -> UUID:
    """By the state that it was decided on, since an erasure can make the same deed due again."""
    return stream_id(topic, sight.scope, f"{sight.snapshot.position}\0{about}")
