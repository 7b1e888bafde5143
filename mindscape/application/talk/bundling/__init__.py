"""Gathering the context bundle. A new kind of selection is a function, and a line of `_GATHERERS`."""

import asyncio
from collections.abc import Awaitable, Callable

from mindscape.application.talk.bundling import periods, records, traces, workloads
from mindscape.application.talk.bundling.look import Gathering, Look
from mindscape.application.talk.bundling.surroundings import screen_for, settings_for, system_around
from mindscape.application.talk.narrating import narration_of
from mindscape.domain.errors import MindscapeError
from mindscape.domain.instants import from_micros
from mindscape.domain.talk.bounds import fitted
from mindscape.domain.talk.bundle import Bundle, Thing
from mindscape.domain.talk.intents import Matter, matter_of, when_in
from mindscape.domain.talk.selection import Kind, Selected

__all__ = ["Look", "bundle_for"]

_GATHERERS: dict[Kind, Callable[[Gathering, Selected], Awaitable[Thing | None]]] = {
    Kind.ORGANISM: workloads.organism,
    Kind.CURRENT: workloads.current,
    Kind.PORTAL: workloads.portal,
    Kind.SPAN: traces.span,
    Kind.TRACE: traces.trace,
    Kind.RUN: traces.run,
    Kind.EVENT: records.event,
    Kind.ACTION: records.action,
    Kind.ENTITY: records.entity,
    Kind.PERIOD: periods.period,
}


async def bundle_for(look: Look) -> Bundle:
    gathering = Gathering(look)
    at, screen = from_micros(gathering.snapshot.now), screen_for(look)
    if look.selection:
        things = await asyncio.gather(*(_thing(gathering, each) for each in look.selection))
        system, settings = await asyncio.gather(
            system_around(gathering, things), settings_for(gathering, things)
        )
        return fitted(Bundle(at, tuple(things), system, settings, screen=screen))
    matter = matter_of(look.question)
    if matter is Matter.PRESENT and not gathering.snapshot.halted:
        happening = narration_of(gathering.snapshot, await gathering.census())
        return fitted(Bundle(at, happening=tuple(happening), screen=screen))
    if matter in (Matter.FAILURES, Matter.COST, Matter.ANOMALIES) and not gathering.snapshot.halted:
        return fitted(
            Bundle(at, period=await periods.meant(gathering, when_in(look.question)), screen=screen)
        )
    return fitted(Bundle(at, screen=screen))


async def _thing(gathering: Gathering, selected: Selected) -> Thing:
    unknown = selected.key, selected.kind, f"the selected {selected.kind}"
    try:
        return await _GATHERERS[selected.kind](gathering, selected) or Thing(*unknown, found=False)
    except MindscapeError as error:
        return Thing(*unknown, found=False, problem=str(error))
