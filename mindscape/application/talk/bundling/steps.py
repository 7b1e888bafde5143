"""A span as the bundle lists it, and what is usual for its like."""

import asyncio
from collections.abc import Sequence

from msgspec.structs import replace

from mindscape.application.talk.bundling.look import Gathering
from mindscape.domain.explanations import text_in
from mindscape.domain.instants import FOREVER, from_micros
from mindscape.domain.spans import Outcome, SpanKind, SpanObserved
from mindscape.domain.steps import REASON
from mindscape.domain.talk.bundle import Figures, Step
from mindscape.domain.talk.cuts import begun
from mindscape.domain.talk.measures import Sample, Timed, figures_of
from mindscape.domain.talk.selection import Kind, key_of
from mindscape.domain.traces import PATIENCE
from mindscape.domain.wording import headline
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.talk.timings import Placed, calls_of, namesakes_of
from mindscape.projections.traces.content import Parts, WholeSpan, whole_spans

_USUAL_OF = 100
_LOOKED_AT = 300

RUNNING, UNFINISHED = "running", "unfinished"


def step_of(snapshot: Snapshot, whole: WholeSpan, heard_us: int | None = None) -> Step:
    """`heard_us` is when its trace last showed life. Its result is not told before its end."""
    span, label, body = whole
    start, status = span.start_ns // 1000, str(span.outcome)
    if span.outcome is Outcome.RUNNING and snapshot.now >= (heard_us or start) + PATIENCE:
        status = UNFINISHED
    elif span.end_ns > snapshot.cut_ns:
        status = RUNNING
    micros = max(0, snapshot.now - start) if status == RUNNING else (span.end_ns - span.start_ns) / 1000
    return Step(
        key_of(Kind.SPAN, span.trace_id, span.span_id),
        begun(headline(span, label)),
        str(span.kind),
        status,
        from_micros(start),
        None if status == UNFINISHED else round(micros / 1000, 1),
        begun(label.message) if label.message and status == Outcome.ERROR else None,
        text_in(body.attributes.get(REASON)) if body else None,
    )


async def likes_of(
    snapshot: Snapshot, span: Placed | SpanObserved, parts: Parts, since: int, until: int
) -> Sample:
    """Calls of the same tool, or else its organism's steps of the same kind and name. All have ended."""
    if span.tool is not None and span.kind == SpanKind.TOOL:
        found = await calls_of(snapshot, [span.tool], since, until, _USUAL_OF)
    elif snapshot.clearance.is_full or snapshot.clearance.unlevelled:
        organism = span.agent or span.service
        found = await namesakes_of(snapshot, organism, str(span.kind), parts[0], since, until, _LOOKED_AT)
    else:
        return Sample(())
    return Sample([it for it in found.spans if it.ms is not None and it.parts != parts][:_USUAL_OF])


async def usual_for(snapshot: Snapshot, span: Placed | SpanObserved, parts: Parts) -> Figures | None:
    likes = await likes_of(snapshot, span, parts, -FOREVER, span.start_ns // 1000)
    of = f"{span.tool} calls" if span.tool and span.kind == SpanKind.TOOL else "steps like it"
    return figures_of(of, likes) if likes.spans else None


async def steps_for(
    gathering: Gathering, spans: Sequence[Timed], measured: Sequence[Timed] = ()
) -> dict[Parts, Step]:
    """Those that are `measured` come with their reason, and with what is usual."""
    snapshot, opened = gathering.snapshot, [it.parts for it in measured]
    read = await whole_spans(snapshot, {*opened, *(it.parts for it in spans)}, opened)
    usuals = await asyncio.gather(*(usual_for(snapshot, read[parts].span, parts) for parts in opened))
    steps = {parts: step_of(snapshot, whole) for parts, whole in read.items()}
    return steps | {parts: replace(steps[parts], usual=it) for parts, it in zip(opened, usuals, strict=True)}
