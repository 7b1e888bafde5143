import json
from datetime import datetime
from typing import Annotated

import strawberry
from strawberry.scalars import JSON

from mindscape.domain.board.cards import BOARD_TOPICS
from mindscape.domain.instants import at_offset
from mindscape.domain.topics import PLAIN_BODIES
from mindscape.graphql.describing import argument, described, object_type, resolver
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.view import View
from mindscape.projections.snapshot import AnyRow

Topics = Annotated[list[str] | None, argument("Only events of these topics, such as `span.observed`.")]


@object_type
class Event:
    """An entry of the log, which never changes."""

    position: BigInt = described("Its place in the workspace's log: from 1, without gaps.")
    topic: str = described("What kind of event it is.")
    topic_version: int = described("The version of its payload, as stored.")
    stream_id: strawberry.ID = described("The aggregate or observation that it belongs to.")
    stream_version: BigInt = described("0 for an observation; an aggregate's events count from 1.")
    occurred_at: datetime = described("When it happened, with the sender's offset.")
    recorded_at: datetime = described("When it was appended. It never decreases along the log.")
    actor: str = described(
        "`owner`, `token:NAME`, `local` for traces without a token, `mindscape` or `mindscape.assistant`."
    )
    sources: list[BigInt] = described("The positions of the events that it came from.")
    hash: str = described("SHA-256, in hex, over this event and the hash before.")
    view: strawberry.Private[View]
    row: strawberry.Private[AnyRow]

    @resolver
    def payload(self) -> JSON:
        """Its ids, kinds and numbers, as stored."""
        return _stored(self.row.payload.decode(errors="replace"))

    @resolver
    def label(self) -> JSON | None:
        """Its short content, such as a span's name."""
        label = self.row.label
        return label if label is None or self.topic in BOARD_TOPICS else _stored(label)

    @resolver
    async def body(self) -> JSON | None:
        """Its long content, such as a span's attributes."""
        body = await self.view.event_bodies.load(self.position)
        if body is None:
            return None
        return JSON(body) if self.topic in PLAIN_BODIES else _stored(body)


def _stored(text: str) -> JSON:
    """An event that cannot be read is just the one that the owner needs to see."""
    try:
        return JSON(json.loads(text))
    except ValueError:
        return JSON(text)


def event_type(view: View, row: AnyRow) -> Event:
    it = dict(zip(row._fields, row, strict=True))  # Its attributes are far slower to read.
    return Event(
        position=it["position"],
        topic=it["topic"],
        topic_version=it["topic_version"],
        stream_id=strawberry.ID(str(it["stream_id"])),
        stream_version=it["stream_version"],
        occurred_at=at_offset(it["occurred_at"], it["utc_offset"]),
        recorded_at=it["recorded_at"],
        actor=it["actor"],
        sources=it["sources"] or [],
        hash=it["hash"].hex(),
        view=view,
        row=row,
    )
