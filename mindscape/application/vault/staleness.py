"""Which notes the events after a position can have changed."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from mindscape.application.vault.dreams import dream_entries
from mindscape.application.vault.lens import Lens
from mindscape.application.vault.lessons import lesson_keys
from mindscape.domain.events import SYSTEM
from mindscape.domain.glimpses import SpanGlimpsed
from mindscape.domain.keeping import BodiesDropped
from mindscape.domain.meditation.changes import CHANGE_PAYLOADS
from mindscape.domain.memory.graph.curation import GraphCorrected
from mindscape.domain.memory.graph.findings import MessageUnderstood
from mindscape.domain.memory.messages import MessageSighted, MessagesWithdrawn
from mindscape.domain.memory.readings import SINGLE_VALUED
from mindscape.domain.memory.sensitivity import MessageClassified
from mindscape.domain.night.consolidation.events import CommunityDeed, DuplicateMerged, EntitiesPromoted
from mindscape.domain.night.deeds import Deed
from mindscape.domain.night.garden import NightBegun
from mindscape.domain.night.narratives import DreamNarrated
from mindscape.domain.notes import NoteObserved
from mindscape.domain.prices import RateListed
from mindscape.domain.spans import SpanObserved
from mindscape.domain.topics import PAYLOADS
from mindscape.domain.vault.drafts import Kind, key_of
from mindscape.projections.events import events_at
from mindscape.projections.memory.graph.communities import community_ids
from mindscape.projections.memory.graph.facts import facts_of
from mindscape.projections.traces.turns import in_slices
from mindscape.projections.vault import exported

_TELLING = (
    SpanObserved,
    SpanGlimpsed,
    NoteObserved,
    MessageClassified,
    MessageSighted,
    MessagesWithdrawn,
    MessageUnderstood,
    GraphCorrected,
    BodiesDropped,
    RateListed,
    NightBegun,
    DreamNarrated,
    Deed,
)
_TOPICS = [topic for topic, payload in PAYLOADS.items() if issubclass(payload, _TELLING)]
_MESSAGES = 5000


@dataclass
class _Touched:
    keys: set[str] = field(default_factory=set)
    traces: set[str] = field(default_factory=set)
    messages: set[int] = field(default_factory=set)
    models: set[str] = field(default_factory=set)
    entities: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """By scope."""
    corrected: set[str] = field(default_factory=set)
    """Scopes."""

    def take(self, payload: Any) -> None:
        match payload:
            case SpanObserved() | NoteObserved() if payload.service != SYSTEM:
                self.traces.update(filter(None, [payload.trace_id]))
                self.keys.update([key_of(Kind.RUN, payload.run_id)] if payload.run_id else [])
            case MessageClassified() | MessageUnderstood():
                self.messages.add(payload.message)
            case MessageSighted() | MessagesWithdrawn():
                self.messages.update(payload.messages)
            case RateListed():
                self.models.add(payload.model)
            case GraphCorrected() | DuplicateMerged():
                self.corrected.add(payload.scope)
            case CommunityDeed():
                self.entities[payload.scope].update(seat.entity for seat in (*payload.joined, *payload.left))
                self.keys.add(key_of(Kind.COMMUNITY, payload.scope, payload.community))
            case EntitiesPromoted():
                self.entities[payload.scope].update(payload.entities)
        if isinstance(payload, NightBegun | DreamNarrated | Deed):
            self.keys.add(key_of(Kind.DREAM, payload.day.isoformat()))


async def every_key(lens: Lens) -> set[str]:
    keys = {key_of(Kind.RUN, id) for id in await exported.runs_named(lens.memory)}
    keys.update(key_of(Kind.DREAM, entry.day.isoformat()) for entry in await dream_entries(lens))
    for scope in await exported.scopes_seen(lens.memory):
        keys |= await _of_entities(lens, scope, await exported.mention_counts(await lens.sight(scope)))
    return keys | await lesson_keys(lens)


async def _of_entities(lens: Lens, scope: str, ids: Collection[str]) -> set[str]:
    """With what they are part of, and the scope's communities, whose names follow their members' weights."""
    sight = await lens.sight(scope)
    keys = {key_of(Kind.ENTITY, scope, id) for id in (*ids, *map(sight.curation.root, ids))}
    return keys | {key_of(Kind.COMMUNITY, scope, id) for id in await community_ids(sight)}


async def stale_keys(lens: Lens, since: int) -> set[str]:
    """Some may be of no note."""
    snapshot, touched, reached = lens.memory, _Touched(), since
    while events := await exported.events_after(snapshot, reached, _TOPICS):
        reached = events[-1].position
        for event in events:
            touched.take(event.payload)
            if event.topic == BodiesDropped.topic:
                for dropped in (await events_at(snapshot, event.payload.positions)).values():
                    touched.take(dropped.payload)
    for scope in touched.corrected:
        await _follow_corrections(lens, scope, since, touched)
    for messages in in_slices(touched.messages, _MESSAGES):
        await _follow_messages(lens, messages, touched)
    for scope, ids in touched.entities.items():
        touched.keys |= await _of_entities(lens, scope, ids)
    if traces := touched.traces | await exported.traces_using(snapshot, touched.models):
        touched.keys.update(key_of(Kind.RUN, id) for id in await exported.runs_named(snapshot, traces))
    if await exported.happened_after(snapshot, since, [it.topic for it in CHANGE_PAYLOADS]):
        touched.keys |= await lesson_keys(lens)
    return touched.keys


async def _follow_corrections(lens: Lens, scope: str, since: int, touched: _Touched) -> None:
    """A correction can change whatever the messages that mention its entities say."""
    sight = await lens.sight(scope)
    corrections = sight.curation.corrections
    undone = {each.what.undone for each in corrections if each.position > since}
    ids: set[str] = set()
    for what in (each.what for each in corrections if each.position > since or each.position in undone):
        ends = (end for fact in (what.fact, what.replacement) if fact for end in (fact.subject, fact.object))
        ids.update(filter(None, (what.entity, what.part, *what.joined_to, *ends)))
    touched.entities[scope] |= ids
    touched.messages |= await exported.messages_mentioning(sight, set(map(sight.curation.root, ids)))


async def _follow_messages(lens: Lens, messages: list[int], touched: _Touched) -> None:
    homes, scopes = await exported.homes_of(lens.memory, messages), defaultdict[str, list[int]](list)
    touched.keys.update(key_of(Kind.RUN, home.run_id) for home in homes if home.run_id)
    for home in homes:
        scopes[home.scope].append(home.key)
    for scope, positions in scopes.items():
        sight = await lens.sight(scope)
        ids = set(await exported.mention_counts(sight, positions, every=True))
        # Who moves to one town has left another, which the message need not name.
        ids.update(fact.triple.object for fact in await facts_of(sight, ids, SINGLE_VALUED))
        touched.entities[scope] |= ids
