from datetime import datetime
from decimal import Decimal
from enum import StrEnum

import strawberry

from mindscape.domain.instants import from_micros
from mindscape.domain.waste import BYTES_PER_TOKEN, Burden, Rewrite, RewriteCause
from mindscape.graphql.briefs import SpanBrief, brief
from mindscape.graphql.describing import describe_enum, described, object_type, resolver
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.view import View
from mindscape.projections.traces.content import Parts


class ToolResultOrder(StrEnum):
    COST = "cost"
    SIZE = "size"


describe_enum(
    ToolResultOrder, "What to rank tool results by.", COST="Their estimated cost.", SIZE="Their bytes."
)
describe_enum(
    RewriteCause,
    "The likely reason that a cache was lost. The first that applies is given.",
    COMPACTION="The conversation was compacted since the call before.",
    MODEL_CHANGE="The call before went to another model, and each has its own cache.",
    PAUSE="The call before began longer ago than its cache lives: five minutes, or an hour.",
    CONTEXT_CHANGE="None of these: the system prompt, the tools or an earlier message changed.",
)


@object_type
class LargeToolResult:
    """A tool's result that later model calls had to carry."""

    bytes: BigInt = described("Its size.")
    estimated_tokens: BigInt = described(f"One for each {BYTES_PER_TOKEN} bytes.")
    later_calls: int = described("The model calls of its thread from then until the next compaction.")
    estimated_cost_usd: Decimal | None = described(
        "An estimate at list prices: its tokens, read once by each later call. Null if none is priced."
    )
    view: strawberry.Private[View]
    parts: strawberry.Private[Parts]

    @resolver
    async def call(self) -> SpanBrief:
        """The tool call."""
        return await brief(self.view, self.parts)


@object_type
class CacheRewrite:
    """A model call that paid again for what its thread had had in the prompt cache."""

    at: datetime = described("When the call began.")
    model: str | None = described("The model that it called.")
    tokens: BigInt = described("Written again; or sent uncached, where a provider charges for no writes.")
    one_hour_tokens: BigInt = described("The part of those that was written for an hour.")
    extra_cost_usd: Decimal | None = described(
        "At list prices: what they cost beyond reading them from the cache. Null if the call is unpriced."
    )
    cause: RewriteCause = described("The likely reason.")
    explanation: str = described("The same, in a sentence.")
    pause_seconds: float = described("Since the call before it began.")
    view: strawberry.Private[View]
    rewrite: strawberry.Private[Rewrite]

    @resolver
    async def call(self) -> SpanBrief:
        """The model call."""
        call = self.rewrite.call
        rows = await self.view.waterfalls.load(call.trace_id)
        return await brief(
            self.view, next(tuple(r.span.parts) for r in rows if r.span.span_id == call.span_id)
        )


def tool_result_type(view: View, burden: Burden) -> LargeToolResult:
    return LargeToolResult(
        bytes=BigInt(burden.result.size),
        estimated_tokens=BigInt(burden.tokens),
        later_calls=burden.readers,
        estimated_cost_usd=burden.cost,
        view=view,
        parts=burden.result.parts,
    )


def rewrite_type(view: View, rewrite: Rewrite) -> CacheRewrite:
    return CacheRewrite(
        at=from_micros(rewrite.call.start),
        model=rewrite.call.model,
        tokens=BigInt(rewrite.tokens),
        one_hour_tokens=BigInt(rewrite.one_hour_tokens),
        extra_cost_usd=rewrite.extra,
        cause=rewrite.cause,
        explanation=rewrite.explanation,
        pause_seconds=rewrite.pause,
        view=view,
        rewrite=rewrite,
    )
