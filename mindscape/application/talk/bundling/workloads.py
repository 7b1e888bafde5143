"""An organism, a current or a portal: how it stands, and how its work of a day went."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from msgspec.structs import replace

from mindscape.application.talk.bundling.look import Gathering
from mindscape.application.talk.bundling.steps import steps_for
from mindscape.domain.instants import DAY, FOREVER, from_micros
from mindscape.domain.organisms import OrganismState
from mindscape.domain.talk.bundle import Figures, Line, Thing, listed
from mindscape.domain.talk.measures import Sample, figures_of, longest, with_usage
from mindscape.domain.talk.phrasing import closed, moment
from mindscape.domain.talk.selection import Kind, Selected, key_of
from mindscape.domain.usage import summed
from mindscape.domain.wording import counted
from mindscape.projections.consulted import consulted
from mindscape.projections.organisms.currents import currents
from mindscape.projections.talk.timings import calls_of, handed_over, work_of
from mindscape.projections.traces.portals import portal_traffic
from mindscape.projections.traces.rollups import Selection, rolled_up
from mindscape.projections.traces.usage import total

_MOST_MEASURED = 1500

Work = Callable[[int, int, int], Awaitable[Sample]]
"""From, until, and at most how many."""


async def organism(gathering: Gathering, selected: Selected) -> Thing | None:
    [name] = selected.parts
    if (it := next((it for it in await gathering.census() if it.name == name), None)) is None:
        return None
    consulted(it.sources)
    state, words = it.condition, it.words
    is_dormant = bool(it.registration and it.registration.dormant) and state.state is OrganismState.IDLE
    waits_for = words.waiting_for if is_dormant else state.waiting_for
    said = [
        waits_for and f"It waits for {waits_for}",
        it.paused and "It is paused",
        state.metric and f"Its latest work: {', '.join(filter(None, (state.metric, state.sub_label)))}",
        state.progress is not None and f"It is {state.progress:.0%} done",
        words.description and f"It describes itself so: {words.description}",
        it.dropped and f"Its client has dropped {counted(it.dropped, 'item')}",
    ]
    thing = Thing(
        selected.key,
        selected.kind,
        words.label or name,
        found=True,
        what="agent" if it.is_agent else "organism",
        organism=selected.key,
        status="dormant" if is_dormant else "silent" if state.silent else str(state.state),
        reason=state.reasoning,
        facts=listed("facts", [Line(says=closed(each)) for each in said if isinstance(each, str) and each]),
    )
    return await _with_work(gathering, thing, partial(work_of, gathering.snapshot, name), name)


async def current(gathering: Gathering, selected: Selected) -> Thing | None:
    (source, target), census = selected.parts, await gathering.census()
    found = (
        it for it in await currents(gathering.snapshot, census) if (it.source, it.target) == selected.parts
    )
    if (it := next(found, None)) is None:
        return None
    states = {each.name: each.condition.state for each in census}
    facts = [
        Line(key=key_of(Kind.ORGANISM, name), subject=name, says=f"is {states[name]}.")
        for name in selected.parts
    ]
    if it.traffic is None:
        facts.append(Line(says="It is declared, but no span shows work being handed over."))
    thing = Thing(
        selected.key,
        selected.kind,
        f"{source} → {target}",
        found=True,
        what="current",
        organism=key_of(Kind.ORGANISM, target),
        status="a bottleneck" if it.bottleneck else "flowing" if it.flowing else "still",
        reason=f"{source} has been at work for a while, and {target} has taken nothing."
        if it.bottleneck
        else None,
        facts=listed("facts", facts),
    )
    return await _with_work(gathering, thing, partial(handed_over, gathering.snapshot, source, target))


async def portal(gathering: Gathering, selected: Selected) -> Thing | None:
    every = await portal_traffic(gathering.snapshot, Selection())
    if (it := next((it for it in every if it.portal.id == selected.parts[0]), None)) is None:
        return None
    calls, errors = counted(it.tools.total(), "call"), it.tool_errors.total()
    facts = [
        Line(says=f"It has had {calls} in all, of which {errors or 'none':} failed."),
        *(
            Line(key=key_of(Kind.ORGANISM, name), subject=name, says=f"made {counted(made, 'call')}.")
            for name, made in it.organisms.most_common(2)
        ),
        *(
            Line(says=f"{tool} had {counted(made, 'call')}.")
            for tool, made in it.tools.most_common()
            if len(it.tools) > 1
        ),
    ]
    what = "portal to the outside" if it.portal.outside else "portal"
    thing = Thing(
        selected.key, selected.kind, it.portal.name, found=True, what=what, facts=listed("facts", facts)
    )
    return await _with_work(gathering, thing, partial(calls_of, gathering.snapshot, list(it.tools)))


async def _with_work(gathering: Gathering, thing: Thing, work: Work, spender: str | None = None) -> Thing:
    """Of the last 24 hours, or else of the 24 up to its last step."""
    snapshot, most = gathering.snapshot, gathering.items
    latest = await work(-FOREVER, FOREVER, _MOST_MEASURED)
    if not latest.spans:
        return thing
    last = latest.spans[0].start_us
    until, of = max(last, snapshot.now) + 1, "the last 24 hours"
    if last < until - DAY:
        until, of = (
            last + 1,
            f"the 24 hours up to its last step, on {moment(from_micros(last), await gathering.zone())}",
        )
    spans = [it for it in latest.spans if it.start_us >= until - DAY]

    async def figures(of: str, days_back: int, days: int = 1, sample: Sample | None = None) -> Figures:
        end = until - days_back * DAY
        found = figures_of(of, sample or await work(end - days * DAY, end, _MOST_MEASURED))
        if spender is None or not found.steps:
            return found
        source = rolled_up(snapshot, Selection(since=end - days * DAY, until=end))
        used = await total(
            snapshot, await gathering.prices(), source, lambda s: s.c.service, lambda s: s.c.agent
        )
        return with_usage(found, summed(usage for names, usage in used.items() if spender in names))

    failed, slowest = [it for it in spans if it.failed], longest(spans)[:1]
    steps, (own, usual, *earlier) = await asyncio.gather(
        steps_for(gathering, [*failed[:most], *spans[:most]], slowest),
        asyncio.gather(
            figures(of, 0, sample=Sample(spans, latest.is_whole or len(spans) < len(latest.spans))),
            figures("the 7 days before those", 1, 7),
            *((figures("the day before", 1), figures("a week before", 7)) if gathering.compares else ()),
        ),
    )
    return replace(
        thing,
        figures=own,
        usual=usual if usual.steps else None,
        slowest=steps[slowest[0].parts] if slowest else None,
        failures=listed(
            "failed steps, the latest first", [steps[it.parts] for it in failed[:most]], len(failed)
        ),
        within=listed("its steps, the latest first", [steps[it.parts] for it in spans[:most]], len(spans)),
        **dict(zip(("day_before", "week_before"), earlier, strict=False)),
    )
