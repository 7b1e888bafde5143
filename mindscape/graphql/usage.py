from dataclasses import replace
from decimal import Decimal
from typing import Annotated

import strawberry

from mindscape.domain import usage as domain
from mindscape.graphql.describing import argument, describe_enum, described, object_type, resolver
from mindscape.graphql.scalars import BigInt
from mindscape.projections.traces.usage import Grouping

TimeZone = Annotated[str, argument("Whose days are meant, such as `Europe/Lisbon`.")]

describe_enum(
    Grouping,
    "What to group usage by.",
    name="UsageGrouping",
    MODEL="The model that answered. Model calls only.",
    AGENT="The nearest agent at or above each span, or else its service.",
    TOOL="The tool's name. Tool calls only.",
    DAY="The day on which each span began, as YYYY-MM-DD.",
    SERVICE="OTLP's service.name.",
)


@object_type
class CostParts:
    """A cost at list prices, in US dollars, by what it paid for. The parts add up to the whole."""

    input: Decimal = described("Uncached input.")
    cache_read: Decimal = described("Input read from the prompt cache.")
    cache_write: Decimal = described("Input written to the cache, but not for an hour.")
    cache_write_one_hour: Decimal = described("Input written to the cache for an hour, at its own rate.")
    output: Decimal = described("Output, reasoning included.")
    fees: Decimal = described("What some providers charge for each call.")


@object_type
class Usage:
    """Totals. A call that is traced twice, or summed up by a span above it, counts once."""

    spans: BigInt = described("Counted from their start; everything else counts from a span's end.")
    prompts: BigInt = described("Typed by a person.")
    llm_calls: BigInt = described("Calls to language and embedding models.")
    tool_calls: BigInt = described(
        "Tool spans; in a trace with none, the tool results that models were handed."
    )
    errors: BigInt = described("Spans that failed.")
    input_tokens: BigInt = described("Uncached only: the three input buckets do not overlap.")
    cache_read_tokens: BigInt = described("Input read from the prompt cache.")
    cache_write_tokens: BigInt = described("Input written to the prompt cache.")
    cache_write_one_hour_tokens: BigInt = described("The part of that which was written for an hour.")
    output_tokens: BigInt = described("Reasoning included.")
    reasoning_tokens: BigInt = described("The part of the output that was reasoning.")
    cost_usd: Decimal | None = described(
        "Of the priced calls, at list prices: not a subscription's bill. "
        "Null when there are calls and none is priced."
    )
    unpriced_calls: BigInt = described(
        "Calls whose model has no rate, or that succeeded and report no tokens."
    )
    parts: strawberry.Private[tuple[Decimal, ...]]

    @resolver
    def cost_parts(self) -> CostParts:
        """What `costUsd` is made of."""
        return CostParts(**dict(zip(CostParts.__annotations__, self.parts, strict=True)))


@object_type
class UsageGroup:
    """The usage of one model, agent, tool, day or service."""

    key: str | None = described("Null for calls that name no model or tool.")
    usage: Usage = described("Its totals.")


_TOTALS = [name for name in Usage.__annotations__ if hasattr(domain.Usage, name)]


def usage_type(totals: domain.Usage) -> Usage:
    return Usage(**{name: getattr(totals, name) for name in _TOTALS})


def usage_groups_type(by: Grouping, groups: dict[str | None, domain.Usage]) -> list[UsageGroup]:
    entries = sorted(groups.items(), key=lambda entry: (entry[0] is None, entry[0] or ""))
    if by is Grouping.MODEL:
        entries = [(key, usage) for key, usage in entries if usage.llm_calls or usage.tokens]
    if by is Grouping.TOOL:
        entries = [(key, usage) for key, usage in entries if key is not None or usage.tool_calls]
    if by is not Grouping.DAY:
        entries.sort(key=lambda entry: (entry[1].priced, entry[1].tokens, entry[1].tool_calls), reverse=True)
    return [UsageGroup(key=key, usage=usage_type(_calls_only(by, key, usage))) for key, usage in entries]


def _calls_only(by: Grouping, key: str | None, usage: domain.Usage) -> domain.Usage:
    """All other spans lack a model or tool too, and must not pass for calls that name none."""
    if key is None and by is Grouping.TOOL:
        return domain.Usage(tool_calls=usage.tool_calls)
    if key is None and by is Grouping.MODEL:
        return replace(usage, spans=usage.llm_calls, prompts=0, tool_calls=0, errors=0)
    return usage
