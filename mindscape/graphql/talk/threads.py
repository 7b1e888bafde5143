"""Threads and their turns."""

import json
from datetime import datetime
from functools import partial
from typing import Annotated

import strawberry
from strawberry.dataloader import DataLoader
from strawberry.scalars import JSON

from mindscape.application.talk.saying import thread_for
from mindscape.domain.errors import Refused
from mindscape.domain.instants import from_micros
from mindscape.domain.talk.selection import FORMS, checked_selection
from mindscape.graphql.connections import window
from mindscape.graphql.describing import argument, described, object_type, resolver
from mindscape.graphql.memory.view import MemoryView
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.talk.enums import CrisisLevel
from mindscape.graphql.talk.replies import Reply, reply_type
from mindscape.graphql.talk.tracks import TrackRun, run_type
from mindscape.graphql.view import View
from mindscape.projections.consulted import consulted
from mindscape.projections.talk import turns as read

ABOUT = f"Keys of what is selected: {FORMS}. Within a part, `:` is `%3A` and `%` is `%25`."


class _Talk:
    def __init__(self, view: View, memory: MemoryView) -> None:
        self.view, self.memory = view, memory
        self.tracks = DataLoader(partial(read.tracks_of, view.snapshot))


@object_type
class Turn:
    """What somebody said, and what came of it."""

    talk: strawberry.Private[_Talk]
    turn: strawberry.Private[read.Turn]

    id: strawberry.ID = described("It is also the id of its trace.")
    position: BigInt = described("Of the event with which it began.")
    at: datetime = described("When it was said.")
    actor: str = described("Whose token said it.")
    answered: bool = described("False while the reply is written, and for ever if the server died meanwhile.")
    reply: Reply | None = described("Null until it stands, and if it is erased or beyond the token.")

    @resolver
    async def text(self) -> str | None:
        """Null if it is erased, or beyond the token."""
        kept = await self.talk.memory.episodes.load(self.turn.begun.message)
        return None if kept is None else kept.episode.text

    @resolver
    async def crisis(self) -> CrisisLevel | None:
        """Null where `text` is."""
        return (
            self.turn.begun.crisis if await self.talk.memory.episodes.load(self.turn.begun.message) else None
        )

    @resolver
    async def bundle(self) -> JSON | None:
        """The context bundle that it was answered from. Null if any of that is erased or beyond the token."""
        body = await self.talk.view.event_bodies.load(self.turn.position)
        return None if body is None else JSON(json.loads(body))

    @resolver
    async def tracks(self) -> list[TrackRun]:
        """The background tracks that have ended, of six."""
        return list(map(run_type, await self.talk.tracks.load(self.turn.begun.turn)))


def _turn_type(talk: _Talk, turn: read.Turn) -> Turn:
    answer = turn.answer
    return Turn(
        talk=talk,
        turn=turn,
        id=strawberry.ID(turn.begun.turn),
        position=BigInt(turn.position),
        at=from_micros(turn.at_us),
        actor=turn.actor,
        answered=answer is not None,
        reply=reply_type(answer.answered, answer.reply) if answer and answer.reply else None,
    )


@object_type
class Thread:
    """A conversation with the assistant."""

    talk: strawberry.Private[_Talk]

    id: strawberry.ID = described("For `say`.")

    @resolver
    async def about(self) -> list[str]:
        """The keys of its selection, as its last turn had them. Empty for ordinary conversation."""
        turns = await read.turns_of(self.talk.view.snapshot, self.id, 5)
        last = next((turn for turn in reversed(turns) if turn.setting), None)
        if last is None or last.setting is None:
            return []
        consulted([last.position])
        return list(last.setting.about)

    @resolver
    async def turns(
        self,
        first: Annotated[int, argument("How many, counted back from the latest.")] = 20,
        before: Annotated[BigInt | None, argument("Only those that began before this position.")] = None,
    ) -> list[Turn]:
        """In the order in which they were said."""
        size = window(self.talk.view.settings, first, None, None, None).size
        found = await read.turns_of(self.talk.view.snapshot, self.id, size, before)
        return [_turn_type(self.talk, turn) for turn in found]


@object_type
class ThreadReads:
    view: strawberry.Private[View]
    memory: strawberry.Private[MemoryView]

    @resolver
    def thread(
        self,
        id: Annotated[strawberry.ID | None, argument("Its id, or the name that `say` was given.")] = None,
        about: Annotated[list[str] | None, argument(ABOUT)] = None,
    ) -> Thread:
        """One thread, by its id or by its selection. One that nobody has spoken in has no turns."""
        talk = _Talk(self.view, self.memory)
        if (thread := thread_for(self.memory.key, id, checked_selection(about or ()))) is None:
            raise Refused("Give `id` or `about`.", field="id")
        return Thread(talk=talk, id=strawberry.ID(thread))

    @resolver
    async def threads(self, first: Annotated[int, argument("How many.")] = 10) -> list[Thread]:
        """The one that was last spoken in comes first."""
        size, talk = window(self.view.settings, first, None, None, None).size, _Talk(self.view, self.memory)
        return [
            Thread(talk=talk, id=strawberry.ID(id))
            for id in await read.latest_threads(self.view.snapshot, size)
        ]
