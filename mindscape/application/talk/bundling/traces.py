"""A span, a trace or a run: where its time went, what failed in it, and what lies around it."""

import asyncio
from typing import Any

from msgspec.structs import replace

from mindscape.application.talk.bundling.cuttings import Cutting, cutting_at, cutting_of, thing_of, time_spent
from mindscape.application.talk.bundling.look import Gathering
from mindscape.application.talk.bundling.steps import likes_of
from mindscape.domain.instants import DAY, from_micros
from mindscape.domain.talk.bundle import Figures, Line, Thing, listed
from mindscape.domain.talk.cuts import CUT, begun
from mindscape.domain.talk.intents import Focus
from mindscape.domain.talk.measures import figures_of, with_usage
from mindscape.domain.talk.selection import Kind, Selected
from mindscape.domain.traces import Criteria
from mindscape.domain.usage import Usage, summed
from mindscape.domain.waterfall import waterfall
from mindscape.domain.wording import counted
from mindscape.projections.events import events_at
from mindscape.projections.paging import Window
from mindscape.projections.talk.timings import Placed, placed_in
from mindscape.projections.traces import runs, usage
from mindscape.projections.traces.details import run_headings
from mindscape.projections.traces.summaries import trace_summaries

_MOST_TRACES = 100


async def span(gathering: Gathering, selected: Selected) -> Thing | None:
    trace_id, span_id = selected.parts
    rows = waterfall(await placed_in(gathering.snapshot, [trace_id]))
    if (place := next((at for at, it in enumerate(rows) if it.span.span_id == span_id), None)) is None:
        return None
    cutting = cutting_at(rows, place)
    thing, totals, earlier = await asyncio.gather(
        thing_of(gathering, selected, cutting),
        _span_usage(gathering, cutting),
        _earlier(gathering, cutting.own),
    )
    return replace(thing, figures=thing.figures and with_usage(thing.figures, totals), **earlier)


async def _span_usage(gathering: Gathering, cutting: Cutting) -> Usage:
    """Pricing takes as long as all the rest, so one span is priced only on demand."""
    spans = [cutting.own, *cutting.inside]
    is_wanted = gathering.foci & {Focus.COST, Focus.COMPARISON} or len(gathering.look.selection) > 1
    if not is_wanted:
        return Usage()
    keys = [(it.trace_id, it.span_id) for it in spans]
    return summed(await usage.usage_of_spans(gathering.snapshot, await gathering.prices(), keys))


async def trace(gathering: Gathering, selected: Selected) -> Thing | None:
    snapshot, ids = gathering.snapshot, selected.parts
    spans, [summary] = await asyncio.gather(placed_in(snapshot, ids), trace_summaries(snapshot, ids))
    if summary is None:
        return None
    cutting = cutting_of(spans)
    thing, figures, earlier = await asyncio.gather(
        thing_of(gathering, selected, cutting),
        _totals(gathering, selected, "all its steps", summary),
        _earlier(gathering, cutting.own),
    )
    return replace(thing, what="trace", figures=figures, **_outline(summary), **earlier)


async def run(gathering: Gathering, selected: Selected) -> Thing | None:
    snapshot, ids = gathering.snapshot, selected.parts
    [summary], [members] = await asyncio.gather(
        runs.run_summaries(snapshot, ids), runs.traces_of_runs(snapshot, ids)
    )
    if summary is None:
        return None
    spans = await placed_in(snapshot, [it.trace_id for it in members[-_MOST_TRACES:]])
    cutting = cutting_of(spans)
    thing, figures, [heading], day, week = await asyncio.gather(
        thing_of(gathering, selected, Cutting(cutting.own, cutting.organism, spans)),
        _totals(gathering, selected, "all its steps", summary),
        run_headings(snapshot, ids),
        _run_before(gathering, summary, cutting.own.service, 1),
        _run_before(gathering, summary, cutting.own.service, 7),
    )
    place = "".join(
        filter(
            None, [heading.project and f" in {heading.project}", heading.branch and f", on {heading.branch}"]
        )
    )
    pauses = " Its length includes the pauses between them." if len(members) > 1 else ""
    facts = [
        Line(says=f"It has {counted(len(members), 'turn')}{place}.{pauses}"),
        *time_spent(gathering, spans),
    ]
    if len(members) > _MOST_TRACES:
        facts.append(Line(says=f"{CUT}: only the steps of its last {_MOST_TRACES} turns were looked at]"))
    return Thing(
        selected.key,
        Kind.RUN,
        begun(heading.title) if heading.title else thing.name,
        found=True,
        what="run",
        organism=thing.organism,
        input=thing.input,
        facts=listed("facts", facts),
        figures=figures,
        day_before=day,
        week_before=week,
        slowest=thing.slowest,
        failures=thing.failures,
        within=thing.within,
        **_outline(summary),
    )


def _outline(summary: Any) -> dict[str, Any]:
    ms = round((summary.end_ns - summary.start_ns) / 1e6, 1)
    return {"status": summary.status, "began_at": from_micros(summary.start_ns // 1000), "duration_ms": ms}


async def _totals(gathering: Gathering, whole: Selected, of: str, summary: Any) -> Figures:
    total = usage.usage_of_runs if whole.kind is Kind.RUN else usage.usage_of_traces
    found = await total(gathering.snapshot, await gathering.prices(), whole.parts)
    used, ms = found.get(whole.parts[0], Usage()), _outline(summary)["duration_ms"]
    return with_usage(Figures(of, used.spans, used.errors, duration_ms=ms, key=whole.key), used)


def _around(start_ns: int, days: int) -> tuple[int, int]:
    then = start_ns // 1000 - days * DAY
    return then - DAY // 2, then + DAY // 2


_BEFORE = {1: "the day before", 7: "a week before"}


async def _run_before(gathering: Gathering, summary: Any, service: str, days: int) -> Figures | None:
    if not gathering.compares:
        return None
    snapshot, (since, until) = gathering.snapshot, _around(summary.start_ns, days)
    page = await runs.run_page(snapshot, Criteria(since=since, until=until, service=service), Window(20))
    others = [
        it
        for it in await runs.run_summaries(
            snapshot, [row.id for _, row in page.entries if row.id != summary.id]
        )
        if it
    ]
    if not others:
        return Figures(_BEFORE[days], 0)
    nearest = min(others, key=lambda it: abs(it.start_ns - (since + until) * 500))
    return await _totals(
        gathering, Selected(Kind.RUN, (nearest.id,)), f"a run of {service} {_BEFORE[days]}", nearest
    )


async def _earlier(gathering: Gathering, own: Placed) -> dict[str, Figures]:
    if not gathering.compares:
        return {}
    day, week = await asyncio.gather(*(_like_before(gathering, own, days) for days in (1, 7)))
    return {"day_before": day, "week_before": week}


async def _like_before(gathering: Gathering, own: Placed, days: int) -> Figures:
    """A whole piece of work is held against the nearest like it, and a step against all like it."""
    snapshot, (since, until) = gathering.snapshot, _around(own.start_ns, days)
    likes = await likes_of(snapshot, own, tuple(own.parts), since, until)
    if own.parent_id is None and likes.spans:
        nearest = min(likes.spans, key=lambda it: abs(it.start_us - (since + until) // 2)).parts[0]
        other = Selected(Kind.TRACE, ((await events_at(snapshot, [nearest]))[nearest].payload.trace_id,))
        if summary := (await trace_summaries(snapshot, other.parts))[0]:
            return await _totals(gathering, other, f"the one {_BEFORE[days]}", summary)
    return figures_of(f"steps like it {_BEFORE[days]}", likes)
