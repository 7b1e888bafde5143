from typing import Annotated

import strawberry

from mindscape.domain.errors import Refused
from mindscape.domain.traces import Criteria
from mindscape.graphql.briefs import SpanBrief, brief
from mindscape.graphql.describing import argument, describe_enum, described, object_type, resolver
from mindscape.graphql.events import Event, event_type
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.view import View
from mindscape.projections.paging import Window
from mindscape.projections.traces.causes import Address, Link, Relation, causes_of
from mindscape.projections.traces.content import Parts
from mindscape.projections.traces.lists import trace_page

describe_enum(
    Relation,
    "How a cause bears on its effect.",
    name="CauseRelation",
    SUBJECT="It is what was asked about.",
    SOURCE="The effect names it among its `sources`.",
    ASKED_BY="It is the model call that asked for the tool.",
    LINKED="The effect links to it, often in another trace.",
    PARENT="It is the span above.",
    ABOUT="The effect, which is no span, names this span or its trace.",
)


@object_type
class Cause:
    """One link in a chain of causes."""

    relation: Relation = described("How it bears on its effect.")
    effect: int | None = described("The index in this list of what it caused; null for the subject.")
    sentence: str = described("The link, in English.")
    reason: str | None = described("Why it was done, as its organism gave it.")
    origin: bool = described("Whether it was recorded, and names no cause of its own.")
    event: Event | None = described("Null if it has not been recorded, or lies beyond what is viewed.")
    view: strawberry.Private[View]
    parts: strawberry.Private[Parts | None]

    @resolver
    async def span(self) -> SpanBrief | None:
        """If it is a span."""
        return None if self.parts is None else await brief(self.view, self.parts)


def _cause_type(view: View, link: Link) -> Cause:
    node = link.node
    return Cause(
        relation=link.relation,
        effect=link.effect,
        sentence=link.sentence,
        reason=None if node is None else node.reason,
        origin=node is not None and not node.causes,
        event=None if node is None else event_type(view, node.event),
        view=view,
        parts=None if node is None else node.parts,
    )


async def _latest_span(view: View) -> Address | None:
    for _, trace in (await trace_page(view.snapshot, Criteria(), Window(1))).entries:
        rows = await view.waterfalls.load(trace.id)
        return trace.id, max(reversed(rows), key=lambda row: row.span.start_ns).span.span_id
    return None


@object_type
class CauseReads:
    view: strawberry.Private[View]

    @resolver
    async def why(
        self,
        event: Annotated[BigInt | None, argument("An event's position.")] = None,
        trace_id: Annotated[strawberry.ID | None, argument("In place of that, a trace.")] = None,
        span_id: Annotated[
            strawberry.ID | None, argument("A span of that trace; by default its lead.")
        ] = None,
    ) -> list[Cause]:
        """
        An event, then its cause, and so on to the origin; further causes follow, each with its own chain.
        At most 100 links, each event once. Empty if the event is unknown. Without an argument, it explains
        the last span of the newest trace.
        """
        subject: Address | None
        if event is not None and trace_id is None and span_id is None:
            subject = event
        elif event is None and trace_id is not None:
            subject = (trace_id.lower(), span_id and span_id.lower())
        elif event is not None or span_id is not None:
            raise Refused("Give either `event`, or `traceId` with an optional `spanId`.")
        elif (subject := await _latest_span(self.view)) is None:
            return []
        return [_cause_type(self.view, link) for link in await causes_of(self.view.snapshot, subject)]
