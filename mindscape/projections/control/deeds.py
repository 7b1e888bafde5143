"""Past actions, and then past tool calls, each newest first and with its arguments."""

from dataclasses import dataclass
from typing import NamedTuple

import msgspec
from sqlalchemy import select

from mindscape.domain.control.requests import ActionRequested
from mindscape.domain.spans import SpanBody
from mindscape.projections.control.tables import ACTIONS, requests
from mindscape.projections.events import bodies_at, events_at
from mindscape.projections.paging import Key, Window
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.content import span_payloads
from mindscape.projections.traces.portals import call_page, portal_traffic
from mindscape.projections.traces.rollups import Selection

_BODY = msgspec.json.Decoder(SpanBody)


class Place(NamedTuple):
    among_calls: bool = False
    key: Key | None = None


@dataclass(frozen=True)
class PastDeed:
    place: Place
    id: str
    """Of the action, or of the call's span."""
    at_us: int
    agent: str
    action: str | None
    tool: str | None
    arguments: str | None
    """None if they were erased, have expired, or were never sent."""
    trace_id: str | None
    subagent: str | None = None
    """A hook rules on its calls under both names."""


Deeds = tuple[list[PastDeed], Place | None]


async def deeds_after(snapshot: Snapshot, since: int, until: int, after: Place, most: int) -> Deeds:
    """With the place to go on from, unless there are no more."""
    return await (_calls if after.among_calls else _actions)(snapshot, since, until, Window(most, after.key))


async def _actions(snapshot: Snapshot, since: int, until: int, window: Window) -> Deeds:
    r = requests.c
    chosen = select(r.position, r.at_us).where(snapshot.known(requests), r.at_us.between(since, until - 1))
    rows = await snapshot.rows(window.narrow(chosen, [r.position], descending=True), ACTIONS.name)
    page = window.page(rows, lambda row: (row.position, ""))
    positions = [row.position for _, row in page.entries]
    events, bodies, deeds = await events_at(snapshot, positions), await bodies_at(snapshot, positions), []
    for (key, row), body in zip(page.entries, bodies, strict=True):
        it: ActionRequested = events[row.position].payload
        # What a hook asked about is among the calls too.
        if it.tool is None:
            deeds.append(
                PastDeed(Place(False, key), it.id, row.at_us, it.agent, it.action, None, body, it.trace_id)
            )
    return deeds, Place(False, page.entries[-1][0]) if page.has_next else Place(True)


async def _calls(snapshot: Snapshot, since: int, until: int, window: Window) -> Deeds:
    selection = Selection(since=since, until=until)
    tools = [tool for traffic in await portal_traffic(snapshot, selection) for tool in traffic.tools]
    page = await call_page(snapshot, tools, selection, False, window)
    parts = [tuple(row.parts) for _, row in page.entries]
    positions = [position for each in parts for position in each]
    bodies = dict(zip(positions, await bodies_at(snapshot, positions), strict=True))
    deeds = [
        PastDeed(
            Place(True, key),
            span.span_id,
            span.start_ns // 1000,
            span.service if span.thread else span.agent or span.service,
            None,
            row.tool,
            _input([bodies[position] for position in row.parts]),
            span.trace_id,
            span.agent if span.thread else None,
        )
        for (key, row), span in zip(page.entries, await span_payloads(snapshot, parts), strict=True)
    ]
    return deeds, deeds[-1].place if page.has_next else None


def _input(bodies: list[str | None]) -> str | None:
    """From the most believed witness that saw it."""
    decoded = (_BODY.decode(body) for body in bodies if body)
    return next((body.text_of(body.input) for body in decoded if body.input), None)
