from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

import strawberry
from strawberry.scalars import JSON

from mindscape.domain.instants import from_micros
from mindscape.domain.notes import NoteKind
from mindscape.graphql.connections import Connection, connection
from mindscape.graphql.describing import argument, describe_enum, described, object_type, resolver
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.view import View
from mindscape.projections.paging import Window
from mindscape.projections.snapshot import AnyRow

describe_enum(
    NoteKind,
    "What a note says.",
    TITLE="A run's title.",
    CONTEXT="Something that the agent's own program put before the model.",
    INPUT="What a model was handed, from a log record.",
    OUTPUT="What a model answered, from a log record.",
    CHECKPOINT="A saved state of the work.",
    LINK="A reference to something outside, such as a pull request.",
    RECORD="Any other record of its source.",
)

Kinds = Annotated[list[NoteKind] | None, argument("Only notes of these kinds.")]


@object_type
class Note:
    """Something said about a run, a trace or a span, which is no work of its own."""

    position: BigInt = described("Of the event that recorded it.")
    kind: NoteKind = described("What it says.")
    at: datetime = described("When it was said.")
    trace_id: strawberry.ID | None = described("The trace that it is about.")
    span_id: strawberry.ID | None = described("The span that it is about.")
    view: strawberry.Private[View]

    @resolver
    async def name(self) -> str:
        """What its source calls it."""
        return (await self.view.labels.load((self.position,))).name

    @resolver
    async def preview(self) -> str | None:
        """The start of its text."""
        label = await self.view.labels.load((self.position,))
        return label.output or label.input

    @resolver
    async def text(self) -> str | None:
        """Its whole text."""
        body = await self.view.bodies.load((self.position,))
        return body.text_of(body.output or body.input)

    @resolver
    async def attributes(self) -> JSON | None:
        """An object of all that came with it, secrets masked."""
        return JSON((await self.view.bodies.load((self.position,))).attributes)


def note_connection(
    view: View, rows: Sequence[AnyRow], kinds: list[NoteKind] | None, chosen: Window
) -> Connection[Note]:
    rows = [row for row in rows if kinds is None or row.kind in kinds]
    page = chosen.slice(rows, lambda row: str(row.position))
    notes = [
        Note(
            position=row.position,
            kind=NoteKind(row.kind),
            at=from_micros(row.at_ns // 1000),
            trace_id=row.trace_id,
            span_id=row.span_id,
            view=view,
        )
        for _, row in page.entries
    ]
    return connection(page, notes, len(rows))
