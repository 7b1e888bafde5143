"""Remembered messages, and the scopes that hold them."""

from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Annotated

import strawberry

from mindscape.domain.instants import from_micros, to_micros
from mindscape.domain.memory.messages import within_scope
from mindscape.domain.night.salience import Vitality
from mindscape.domain.vault.pages.places import Place
from mindscape.graphql.connections import After, Before, Connection, First, Last, connection, window
from mindscape.graphql.describing import argument, described, object_type, resolver
from mindscape.graphql.memory.enums import Author, Sensitivity
from mindscape.graphql.memory.graph_view import graph_of
from mindscape.graphql.memory.view import MemoryView, Scope
from mindscape.graphql.night.archive import Archived
from mindscape.graphql.night.salience import Fading, Vitalities, vitalities_of
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.view import Loads
from mindscape.projections.memory.episodes import Kept, episode_count, episode_page, scope_rows
from mindscape.projections.night.archive.messages import archive_count, archive_page
from mindscape.projections.paging import Page

if TYPE_CHECKING:
    from mindscape.graphql.memory.entities import Entity


@object_type
class NotePlace:
    """Where in a vault a passage stands."""

    vault: str = described("The name of the vault's folder.")
    path: str = described("The note's, within the vault.")
    title: str = described("The note's file name, without its ending.")
    heading: str | None = described("The headings above the passage, the outermost first.")
    entity_id: strawberry.ID = described("The note's, in the graph.")


@object_type
class Episode(Fading):
    """A remembered message, whole."""

    view: strawberry.Private[Loads]
    scope_id: strawberry.Private[str]

    position: BigInt = described("Of the event that remembered it.")
    key: strawberry.ID = described("The caller's key, or one made for it. Unique within its scope.")
    scope: str = described("The scope that holds it.")
    conversation: str | None = described("The conversation that it belongs to.")
    speaker: str | None = described("Who said it.")
    author: Author = described("What kind of speaker that is.")
    at: datetime = described("When it was said, with the sender's offset.")
    text: str = described("With known shapes of secrets masked.")
    sensitivity: Sensitivity | None = described("Today's, at any instant. Null until it is classified.")
    corrected: bool = described("Whether the owner gave it that sensitivity.")
    run_id: strawberry.ID | None = described("The run that it was taken from.")
    trace_id: strawberry.ID | None = described("The trace that it was taken from.")
    span_id: strawberry.ID | None = described("The span that it was taken from.")
    note: NotePlace | None = described("The note of a vault that it is a passage of.")

    @resolver
    async def entities(self) -> list[Annotated["Entity", strawberry.lazy(".entities")]]:
        """Those that it mentions, once the lane has read it."""
        from mindscape.graphql.memory.entities import entities_with

        graph = await graph_of(self.view, self.scope_id)
        return await entities_with(graph, await graph.within.load(self.position))

    async def vitality(self) -> tuple[Vitalities, Vitality]:
        loaders = await vitalities_of(await graph_of(self.view, self.scope_id))
        return loaders, await loaders.messages.load((self.position, to_micros(self.at)))


def episode_type(kept: Kept, view: Loads) -> Episode:
    episode, names, ids = kept.episode, kept.episode.names, kept.episode.ids
    run_id, trace_id, span_id = (
        strawberry.ID(id) if id else None for id in (ids.run_id, ids.trace_id, ids.span_id)
    )
    return Episode(
        view=view,
        scope_id=ids.scope,
        position=BigInt(episode.position),
        key=strawberry.ID(names.key),
        scope=names.scope,
        conversation=names.conversation,
        speaker=names.speaker,
        author=ids.author,
        at=episode.at,
        text=episode.text,
        sensitivity=kept.level,
        corrected=kept.corrected,
        run_id=run_id,
        trace_id=trace_id,
        span_id=span_id,
        note=None if names.note is None else _place(names.note),
    )


def _place(note: Place) -> NotePlace:
    id = strawberry.ID(note.entity)
    return NotePlace(vault=note.vault, path=note.path, title=note.title, heading=note.heading, entity_id=id)


@object_type
class MemoryScope:
    """One memory, such as a project's or an end user's. Nothing is read across scopes."""

    name: str = described("For the `scope` argument.")
    episodes: BigInt = described("How many messages it holds.")
    last_at: datetime = described("The time of its latest message.")


@object_type
class EpisodeReads:
    memory: strawberry.Private[MemoryView]

    @resolver
    async def scopes(self, first: First = None) -> list[MemoryScope]:
        """Memory scopes, the one with the latest message first."""
        size = window(self.memory.settings, first, None, None, None).size
        rows = await scope_rows(self.memory.snapshot, size)
        examples = await self.memory.episodes.load_many([row.example for row in rows])
        return [
            MemoryScope(
                name=kept.episode.names.scope, episodes=row.episodes, last_at=from_micros(row.last_us)
            )
            for row, kept in zip(rows, examples, strict=True)
            if kept
        ]

    @resolver
    async def episodes(
        self,
        scope: Scope = None,
        conversation: Annotated[str | None, argument("Only this conversation.")] = None,
        archived: Archived = None,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[Episode]:
        """A scope's messages, the last remembered first."""
        memory = self.memory
        in_scope = memory.scope_id(scope)
        thread = (
            None if conversation is None else within_scope(memory.key, "conversation", in_scope, conversation)
        )
        chosen = window(memory.settings, first, after, last, before)
        if archived is None:
            page = await episode_page(memory.snapshot, in_scope, thread, chosen)
            count = partial(episode_count, memory.snapshot, in_scope, thread)
        else:
            sight = (await graph_of(memory, in_scope)).sight
            page = await archive_page(sight, thread, archived, chosen)
            count = partial(archive_count, sight, thread, archived)
        found = await memory.episodes.load_many([row.position for _, row in page.entries])
        entries = [
            (key, episode_type(kept, memory))
            for (key, _), kept in zip(page.entries, found, strict=True)
            if kept
        ]
        return connection(
            Page(entries, page.has_previous, page.has_next), [episode for _, episode in entries], count
        )

    @resolver
    async def episode(self, position: Annotated[BigInt, argument("Its position.")]) -> Episode | None:
        """One message; null if it is erased, or beyond this token."""
        kept = await self.memory.episodes.load(position)
        return None if kept is None else episode_type(kept, self.memory)
