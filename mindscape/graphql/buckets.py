from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, tzinfo

import strawberry

from mindscape.domain import usage as domain
from mindscape.domain.instants import from_micros
from mindscape.domain.timeline import Period, TimelineLevel, summary_of
from mindscape.graphql.briefs import SpanBrief
from mindscape.graphql.describing import describe_enum, described, object_type
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.usage import Usage, usage_type
from mindscape.projections.traces.timeline import Work

_BUSIEST = 5

describe_enum(
    TimelineLevel,
    "How finely the timeline is cut.",
    YEAR="Calendar years.",
    MONTH="Calendar months.",
    DAY="Days, of 23 or 25 hours when the clocks change.",
    HOUR="Hours of the local clock. One that comes twice is two buckets.",
    MILESTONE="MILESTONE spans and the roots of traces, such as a coding agent's turns.",
    MICRO_STEP="The spans below one milestone.",
)


@object_type
class BusyOrganism:
    """An organism's part in a bucket."""

    name: str = described("An agent's, or else a service's.")
    spans: BigInt = described("Its spans.")
    errors: BigInt = described("Those that failed.")


@object_type
class TimelineBucket:
    """A period in which something began, a milestone, or a micro-step."""

    id: strawberry.ID = described("Pass it as `within` for the level below.")
    level: TimelineLevel = described("What it is.")
    label: str = described("A short name in English, such as `Mon 2 Mar`, `14:00` or a prompt's words.")
    summary: str = described("One line on what happened in it.")
    starts_at: datetime = described("With the time zone's offset.")
    ends_at: datetime | None = described("The first instant after it; null for a span without an end.")
    usage: Usage = described(
        "Of the spans that began in a period, of a milestone with all below it, or of one micro-step. "
        "`spans` is its heat."
    )
    organisms: list[BusyOrganism] = described(f"The {_BUSIEST} with the most spans, the busiest first.")
    span: SpanBrief | None = described("Of a milestone or a micro-step.")


def _tallied(work: Work) -> tuple[domain.Usage, list[str], list[BusyOrganism]]:
    names = sorted((name for name in work if work[name].spans), key=lambda name: (-work[name].spans, name))
    busiest = [
        BusyOrganism(name=name, spans=BigInt(work[name].spans), errors=BigInt(work[name].errors))
        for name in names[:_BUSIEST]
    ]
    return domain.summed(work.values()), names, busiest


def merged(works: Iterable[Work]) -> Work:
    found = defaultdict(list)
    for work in works:
        for name, usage in work.items():
            found[name].append(usage)
    return {name: domain.summed(usages) for name, usages in found.items()}


def period_bucket(period: Period, work: Work) -> TimelineBucket:
    usage, names, busiest = _tallied(work)
    return TimelineBucket(
        id=strawberry.ID(period.id),
        level=period.level,
        label=period.label,
        summary=summary_of(usage, names),
        starts_at=from_micros(period.start).astimezone(period.zone),
        ends_at=from_micros(period.end).astimezone(period.zone),
        usage=usage_type(usage),
        organisms=busiest,
        span=None,
    )


def span_bucket(level: TimelineLevel, span: SpanBrief, work: Work, zone: tzinfo) -> TimelineBucket:
    usage, names, busiest = _tallied(work)
    result = span.status_message or span.output_preview or span.summary
    return TimelineBucket(
        id=strawberry.ID(f"{span.trace_id}/{span.span_id}"),
        level=level,
        label=span.summary,
        summary=summary_of(usage, names) if usage.spans > 1 else result,
        starts_at=span.started_at.astimezone(zone),
        ends_at=span.ended_at and span.ended_at.astimezone(zone),
        usage=usage_type(usage),
        organisms=busiest,
        span=span,
    )
