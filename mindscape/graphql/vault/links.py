"""Walking the links between a vault's notes."""

import asyncio
from typing import Annotated

import strawberry

from mindscape.application.vault.walking import checked_depth, walk
from mindscape.domain.memory.graph.findings import MOST_FINDINGS
from mindscape.domain.memory.graph.naming import Namer, shown
from mindscape.domain.vault.pages.edges import ITSELF
from mindscape.domain.vault.pages.places import Place
from mindscape.domain.vault.pages.walking import DEEPEST, LinkDirection
from mindscape.graphql.connections import First, window
from mindscape.graphql.describing import argument, describe_enum, described, object_type, resolver
from mindscape.graphql.memory.entities import Entity, entities_with
from mindscape.graphql.memory.enums import EntityKind
from mindscape.graphql.memory.graph_view import GraphView, graph_of
from mindscape.graphql.memory.view import MemoryView, Scope
from mindscape.projections.memory.graph.entities import ids_called

describe_enum(
    LinkDirection,
    "Which way links are followed.",
    OUTWARD="To the notes that a note links to.",
    BACKWARD="To the notes that link to it.",
    BOTH="Either way, at each step.",
)

_KINDS = (EntityKind.NOTE, EntityKind.TAG)


@object_type
class LinkedNote:
    """A note on a walk."""

    entity: Entity = described("The note in the graph.")
    vault: str | None = described("The name of its vault's folder.")
    path: str | None = described("Within the vault. Null for a tag, and for a note that is only linked to.")
    depth: int = described("The fewest links between it and the start.")
    via: strawberry.ID | None = described("The entity's id of the note before it on that way.")
    direction: LinkDirection | None = described("Which way that last link was followed.")


@object_type
class LinkWalk:
    """The notes within reach of one."""

    start: LinkedNote = described("Where it began.")
    notes: list[LinkedNote] = described("Each once, the nearest first. The start is not among them.")
    truncated: bool = described("Whether more than `first` were within reach.")


@object_type
class LinkReads:
    memory: strawberry.Private[MemoryView]

    @resolver
    async def linked_notes(
        self,
        note: Annotated[str, argument("A note's name, path, alias or entity's id; or a tag with its `#`.")],
        scope: Scope = None,
        depth: Annotated[int, argument(f"How many links to follow, from 1 to {DEEPEST}.")] = 1,
        direction: Annotated[LinkDirection, argument("Which way.")] = LinkDirection.OUTWARD,
        first: First = None,
    ) -> LinkWalk | None:
        """The notes that links lead to from one note, or from a tag's notes. Null if it is unknown."""
        size, depth = window(self.memory.settings, first, None, None, None).size, checked_depth(depth)
        graph = await graph_of(self.memory, self.memory.scope_id(scope))
        namer = Namer(self.memory.key, graph.sight.scope)
        if (start := await _start(graph, namer, note)) is None:
            return None
        reached = {e.id: e for e in await walk(graph.sight, namer, start.entity.id, depth, direction, size)}
        notes = await _notes(graph, list(reached)[:size])
        for each in notes:
            step = reached[each.entity.id]
            each.depth, each.via, each.direction = step.depth, strawberry.ID(step.via), step.direction
        notes.sort(key=lambda each: (each.depth, each.entity.name.casefold(), each.path or ""))
        return LinkWalk(start=start, notes=notes, truncated=len(reached) > size)


async def _start(graph: GraphView, namer: Namer, name: str) -> LinkedNote | None:
    """Of several with the name: one that is written, under that very name, and then the least deep."""
    name = shown(name).removeprefix("[[").removesuffix("]]")
    called = await ids_called(graph.sight, namer.ids(name, _KINDS))
    found = await _notes(graph, sorted({graph.sight.curation.root(name)}.union(*called.values())))

    def rank(note: LinkedNote) -> tuple[bool, bool, int]:
        return note.path is None, note.entity.name.casefold() != name.casefold(), (note.path or "").count("/")

    return min((each for each in found if each.entity.kind in _KINDS), key=rank, default=None)


async def _notes(graph: GraphView, ids: list[str]) -> list[LinkedNote]:
    entities = await entities_with(graph, ids)
    places = await asyncio.gather(*(_place(graph, entity) for entity in entities))
    return [
        LinkedNote(
            entity=entity,
            vault=place.vault if place else None,
            path=place.path if place else None,
            depth=0,
            via=None,
            direction=None,
        )
        for entity, place in zip(entities, places, strict=True)
    ]


async def _place(graph: GraphView, entity: Entity) -> Place | None:
    """The mention that gives it its name is its own, if it has one."""
    position, slot = divmod(entity.row.spot, MOST_FINDINGS)
    understood = await graph.understood.load(position)
    if understood is None or understood.payload.mentions[slot].method != ITSELF:
        return None
    kept = await graph.episodes.load(understood.payload.message)
    return kept.episode.names.note if kept else None
