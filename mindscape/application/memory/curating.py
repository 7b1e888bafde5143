"""The owner's corrections of the graph: look up what a decision needs, and append it."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from typing import Any
from uuid import uuid4

from mindscape.application.workspaces import Workspace
from mindscape.domain.errors import NotFound, Refused
from mindscape.domain.events import OBSERVED, Cause, Event
from mindscape.domain.memory.graph.correcting import Corrector, Place, Subject, typed_name
from mindscape.domain.memory.graph.curation import Triple
from mindscape.domain.memory.graph.naming import Namer
from mindscape.domain.memory.lane import ReprocessRequested
from mindscape.domain.memory.messages import within_scope
from mindscape.domain.memory.readings import EntityKind
from mindscape.projections.memory.graph.entities import entity_rows, ids_called, name_of
from mindscape.projections.memory.graph.facts import facts_about
from mindscape.projections.memory.graph.mentions import all_mentions, conversations_of
from mindscape.projections.memory.graph.sight import Sight

_MOST_REREAD = 1000
"""Messages in one event."""


class Curator:
    """For one command. Each method returns the position from which its change can be read."""

    def __init__(self, workspace: Workspace, scope: str, sight: Sight, cause: Cause) -> None:
        self._workspace = workspace
        self._sight = sight
        self._namer = Namer(workspace.store.key, sight.scope)
        self._decide = Corrector(self._namer, scope, sight.curation, cause, uuid4())

    async def rename(self, id: str, name: str) -> int:
        subject, name = await self._subject(id), typed_name(name, "name")
        return await self._save(self._decide.rename(subject, name, await self._bearers(subject, name)))

    async def alias(self, id: str, name: str) -> int:
        return await self._save(await self.aliasing(id, name))

    async def aliasing(self, id: str, name: str) -> Event[Any] | None:
        """The event, for the caller to save."""
        subject, name = await self._subject(id), typed_name(name, "alias")
        return self._decide.alias(subject, name, await self._bearers(subject, name))

    async def merge(self, id: str, into: str) -> int:
        return await self._save(
            self._decide.merge(await self._subject(id), await self._subject(into, "into"))
        )

    async def unmerge(self, id: str, part: str) -> int:
        subject = await self._subject(id)
        return await self._save(self._decide.unmerge(subject, part, await self._places(subject)))

    async def take_back(self, merge: int) -> int:
        return await self._save(self._decide.take_back(merge))

    async def demote(self, id: str) -> int:
        return await self._save(self._decide.demote(await self._subject(id, "entity")))

    async def split(
        self, id: str, messages: Collection[int], mentions: Collection[str], name: str | None
    ) -> tuple[int, str | None]:
        """Returns the new entity's id too."""
        subject, name = await self._subject(id), None if name is None else typed_name(name, "name")
        places = await self._places(subject)
        by_id = {mention_id(place.message, place.named): place for place in places}
        messages = set(messages)
        if not messages <= {place.message for place in places}:
            raise NotFound("One of these messages does not mention the entity.", field="messages")
        if not by_id.keys() >= set(mentions):
            raise NotFound("One of these is not a mention of the entity.", field="mentions")
        leaving = {*(by_id[each] for each in mentions), *(p for p in places if p.message in messages)}
        threads = await conversations_of(self._sight, {place.message for place in places})
        unnamed = within_scope(self._namer.key, "conversation", self._sight.scope, "")
        threads = {message: thread for message, thread in threads.items() if thread != unnamed}
        bearers = await self._bearers(subject, name) if name else ()
        event = self._decide.split(subject, places, leaving, threads, name, bearers)
        return await self._save(event), event.payload.part

    async def pin(self, id: str, pinned: bool) -> int:
        return await self._save(self._decide.pin(await self._subject(id), pinned))

    async def correct_entity(self, id: str, kind: EntityKind | None, wrong: bool) -> int:
        if wrong == (kind is not None):
            raise Refused("Give either `kind` or `wrong`.", field="kind")
        subject = await self._subject(id)
        return await self._save(self._decide.retype(subject, kind) if kind else self._decide.dismiss(subject))

    async def correct_fact(self, id: str, retract: bool, relation: str | None, object: str | None) -> int:
        if retract == bool(relation or object):
            raise Refused("Give either `retract`, or a `relation` or an `object`.", field="retract")
        fact = await self._fact(id)
        if retract:
            return await self._save(self._decide.retract(fact))
        object = object and (await self._subject(object, "object")).id
        return await self._save(self._decide.replace(fact, relation, object))

    async def undo(self, correction: int) -> int:
        return await self._save(self._decide.undo(correction))

    async def reprocess(self, id: str | None) -> int:
        if id is None:
            messages = sorted(await conversations_of(self._sight, None))
        else:
            found = await all_mentions(self._sight, (await self._subject(id, "entity")).id, every=True)
            messages = sorted({row.message for row in found})
        return await self._append(rereading(messages, self._decide.cause))

    async def _subject(self, id: str, field: str = "id") -> Subject:
        for row in await entity_rows(self._sight, [self._sight.curation.root(id)]):
            return Subject(row.id, EntityKind(row.kind), name_of(self._sight, row) or "")
        raise NotFound("The scope has no entity with that id.", field=field)

    async def _fact(self, id: str) -> Triple:
        facts = await facts_about(self._sight, (await self._subject(id.partition(".")[0])).id)
        for fact in facts:
            if fact.id.rpartition(".")[0] == id.rpartition(".")[0]:
                return fact.triple
        raise NotFound("The scope has no fact with that id.", field="id")

    async def _bearers(self, subject: Subject, name: str) -> set[str]:
        called = await ids_called(self._sight, [self._namer.id(subject.kind, name)])
        return {row.id for row in await entity_rows(self._sight, set[str]().union(*called.values()))}

    async def _places(self, subject: Subject) -> list[Place]:
        return [Place(*row) for row in await all_mentions(self._sight, subject.id)]

    async def _save(self, event: Event[Any] | None) -> int:
        return await self._append([event] if event else [])

    async def _append(self, events: Iterable[Event[Any]]) -> int:
        if not (events := list(events)):
            return self._sight.snapshot.position
        return (await asyncio.to_thread(self._workspace.observe, events)).position


def rereading(messages: Sequence[int], cause: Cause) -> list[Event[Any]]:
    batches = (tuple(messages[n : n + _MOST_REREAD]) for n in range(0, len(messages), _MOST_REREAD))
    return [Event(uuid4(), OBSERVED, ReprocessRequested(batch), cause.at, cause.actor) for batch in batches]


def mention_id(message: int, named: str) -> str:
    return f"{message}.{named}"
