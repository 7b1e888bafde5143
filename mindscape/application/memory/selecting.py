"""From what the owner chose to erase, to every event that holds it."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field

from mindscape.application.memory.remembering import messages_keyed
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, TokenIssued
from mindscape.domain.control.policy.policies import PolicyApplied
from mindscape.domain.erasure import Choice
from mindscape.domain.events import SYSTEM
from mindscape.domain.matching import Sought, Spoken, fingerprint, fingerprints, place_of
from mindscape.domain.memory.messages import MessageRemembered, scope_id, within_scope
from mindscape.domain.notes import NoteKind
from mindscape.domain.senses.channels import ChannelConnected
from mindscape.domain.spans import SpanObserved
from mindscape.domain.vault.nightly import NIGHTLY_VAULT_ID, NightlyVaultSet, nightly_after
from mindscape.domain.watches import FolderWatched
from mindscape.projections.control.actions import actions_of_run
from mindscape.projections.matches import matching
from mindscape.projections.memory.graph.erasing import (
    corrections_of_scope,
    corrections_orphaned,
    traces_of_entity,
)
from mindscape.projections.memory.holders import (
    holders_of,
    messages_of_run,
    messages_of_scope,
    origins_of,
    recalls_in,
)
from mindscape.projections.notes import notes_of_runs
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.speech import select_spoken
from mindscape.projections.traces.runs import traces_of_runs
from mindscape.projections.traces.turns import (
    Observation,
    Turn,
    in_slices,
    observations_at,
    turns_at,
    turns_holding,
)

_TURNS = 20
_EVENTS = 500


@dataclass
class Selection:
    searched: int
    positions: set[int] = field(default_factory=set)
    """What derives from these goes too."""
    fingerprints: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """By place."""
    whole: set[str] = field(default_factory=set)
    is_projected: bool = False
    """Whether it could be larger if projections had come further."""


async def select_erasure(
    workspace: Workspace, snapshot: Snapshot, choice: Choice, owner: Principal
) -> Selection:
    search = _Search(workspace, snapshot)
    name = owner.scope_for(choice.scope)
    scope = scope_id(search.key, name)
    if choice.run_id is not None:
        await search.take_run(choice.run_id)
    elif choice.text is not None:
        await search.take_matches(Sought(choice.text), None if choice.scope is None else scope)
    elif choice.keys is not None:
        await search.take((await asyncio.to_thread(messages_keyed, workspace, name, choice.keys)).values())
    elif choice.conversation is not None:
        conversation = within_scope(search.key, "conversation", scope, choice.conversation)
        said = await messages_of_scope(snapshot, scope, conversation)
        await search.take([*said, *await _spoken(snapshot, conversation)])
    elif choice.entity is not None:
        traces = await traces_of_entity(snapshot, scope, choice.entity)
        search.selection.is_projected = True
        await search.take([*traces.messages, *traces.corrections])
    else:
        await search.take([*await messages_of_scope(snapshot, scope), *await _about(snapshot, scope)])
    return search.selection


async def _about(snapshot: Snapshot, scope: str) -> list[int]:
    """What belongs to a scope, though perhaps to none of its messages."""
    corrections, recalls = await corrections_of_scope(snapshot, scope), await recalls_in(snapshot, scope)
    return [*corrections, *recalls, *await _spoken(snapshot, scope)]


async def _spoken(snapshot: Snapshot, within: str) -> list[int]:
    return [row.position for row in await snapshot.rows(select_spoken(snapshot.workspace, within))]


class _Search:
    def __init__(self, workspace: Workspace, snapshot: Snapshot) -> None:
        self._workspace = workspace
        self._snapshot = snapshot
        self.key = workspace.store.key
        self.selection = Selection(snapshot.position)

    async def take_run(self, run_id: str) -> None:
        snapshot, positions = self._snapshot, set[int]()
        [noted], [members] = await notes_of_runs(snapshot, [run_id]), await traces_of_runs(snapshot, [run_id])
        for ids in in_slices((member.trace_id for member in members), _TURNS):
            positions.update(
                position for turn in await turns_at(snapshot, ids) for position in turn.positions
            )
        self.selection.positions |= positions | {note.position for note in noted}
        self.selection.positions.update(await actions_of_run(snapshot, run_id))
        self.selection.is_projected = True
        self.selection.whole.add(place_of(self.key, run_id))
        await self.take({*await messages_of_run(snapshot, run_id), *await origins_of(snapshot, positions)})

    async def take_matches(self, sought: Sought, scope: str | None) -> None:
        snapshot, only = self._snapshot, None
        if scope is not None:
            holders = await holders_of(snapshot, await messages_of_scope(snapshot, scope))
            only = sorted(holders.union(await _about(snapshot, scope)))
        found = await matching(snapshot, sought, only)
        in_force = await asyncio.to_thread(self._in_force)
        for some in in_slices(found, _EVENTS):
            events = await observations_at(snapshot, some)
            self.selection.positions.update(p for p, event in events.items() if not in_force(event))
            for turn in await self._take_spans(events.values()):
                own = (events[position] for position in turn.positions if position in events)
                texts = {text for event in own for text in event.texts if sought.is_in(text)}
                for place in turn.places(self.key):
                    self.selection.fingerprints[place].update(fingerprint(self.key, place, t) for t in texts)
        await self.take(self.selection.positions.intersection(found))

    def _in_force(self) -> Callable[[Observation], bool]:
        """A token's label is the scope that it is bound to: without it, the token would open every scope."""
        tokens, folders = self._workspace.keyring().tokens, self._workspace.watches().folders
        policies, vault = (
            self._workspace.policies(),
            nightly_after(self._workspace.last_event(NIGHTLY_VAULT_ID)),
        )

        channels = self._workspace.channels().standing

        def in_force(event: Observation) -> bool:
            if isinstance(event.payload, ChannelConnected):
                return event.payload.key in channels
            if isinstance(event.payload, PolicyApplied):
                return policies.is_standing(event.payload)
            if isinstance(event.payload, NightlyVaultSet):
                return vault is not None and event.label == vault.path
            if isinstance(event.payload, TokenIssued):
                return tokens[event.payload.digest].revoked_at is None
            return isinstance(event.payload, FolderWatched) and event.payload.key in folders

        return in_force

    async def take(self, positions: Collection[int]) -> None:
        """Messages take the spans that have their words, and corrections of what only they mention."""
        self.selection.positions.update(positions)
        scopes: dict[str, list[int]] = defaultdict(list)
        heard: dict[tuple[str | None, str], list[int]] = defaultdict(list)
        for some in in_slices(positions, _EVENTS):
            for position, event in (await observations_at(self._snapshot, some, bodies=False)).items():
                if isinstance(message := event.payload, MessageRemembered) and event.label:
                    scopes[message.scope].append(position)
                    if message.trace_id:
                        heard[message.run_id, message.scope].append(position)
        for scope, messages in scopes.items():
            self.selection.positions.update(await corrections_orphaned(self._snapshot, scope, messages))
        for (run_id, _), messages in heard.items():
            await self._take_echoes(run_id, messages)

    async def _take_echoes(self, run_id: str | None, messages: list[int]) -> None:
        snapshot = self._snapshot
        texts = [event.body for event in (await observations_at(snapshot, messages)).values() if event.body]
        holders = await observations_at(snapshot, await holders_of(snapshot, messages), bodies=False)
        turns, spoken = await self._take_spans(holders.values()), Spoken(texts)
        traces = {turn.trace_id for turn in turns}
        places = {place for turn in turns if turn.run_id == run_id for place in turn.places(self.key)}
        if run_id is not None:
            [noted], [members] = (
                await notes_of_runs(snapshot, [run_id]),
                await traces_of_runs(snapshot, [run_id]),
            )
            # A title puts the run's messages in other words, so no search would find it.
            self.selection.positions.update(note.position for note in noted if note.kind == NoteKind.TITLE)
            await self._take_holding([(note.position,) for note in noted], spoken)
            traces.update(member.trace_id for member in members)
            places.add(place_of(self.key, run_id))
        for ids in in_slices(traces, _TURNS):
            for turn in await turns_at(snapshot, ids):
                notes = [(note.position,) for note in turn.notes]
                await self._take_holding([*(span.parts for span in turn.spans), *notes], spoken)
        for place in places:
            self.selection.fingerprints[place].update(
                *(fingerprints(self.key, place, text) for text in texts)
            )

    async def _take_holding(self, spans: Sequence[Sequence[int]], spoken: Spoken) -> None:
        taken = self.selection.positions
        for some in in_slices((parts for parts in spans if not taken.issuperset(parts)), _EVENTS // 2):
            events = await observations_at(self._snapshot, [part for parts in some for part in parts])
            taken.update(await asyncio.to_thread(_holding, some, events, spoken))

    async def _take_spans(self, events: Iterable[Observation]) -> list[Turn]:
        """A span goes whole, with what each of its witnesses said. Returns the turns of these events."""
        observed = {event.position: event.payload for event in events}
        turns = await turns_holding(self._snapshot, observed.items())
        parts = {position for position, payload in observed.items() if isinstance(payload, SpanObserved)}
        self.selection.is_projected |= any(observed[part].service != SYSTEM for part in parts)
        for span in (span for turn in turns for span in turn.spans if not parts.isdisjoint(span.parts)):
            self.selection.positions.update(span.parts)
        return turns


def _holding(spans: Sequence[Sequence[int]], events: dict[int, Observation], spoken: Spoken) -> list[int]:
    found = (parts for parts in spans if spoken.are_in(text for p in parts for text in events[p].texts))
    return [part for parts in found for part in parts]
