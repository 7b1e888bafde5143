import asyncio
from collections import Counter
from functools import partial
from typing import Annotated

import strawberry

from mindscape.domain.portals import PortalKind
from mindscape.graphql.briefs import SpanBrief, brief
from mindscape.graphql.connections import After, Before, Connection, First, Last, connection, window
from mindscape.graphql.describing import argument, describe_enum, described, object_type, resolver
from mindscape.graphql.filters import Since, Until, selection_of
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.spans import SpanStatus
from mindscape.graphql.view import View
from mindscape.projections.traces.portals import Traffic, call_count, call_page, open_calls, portal_traffic
from mindscape.projections.traces.rollups import Selection

_MOST_IN_FLIGHT = 50

describe_enum(
    PortalKind,
    "What a portal stands for. It is told from the names of tools.",
    MCP_SERVER="The tools named `mcp__SERVER__TOOL`.",
    FAMILY="Tools of one purpose, such as files, shell, web, browser, search, mail, database or subagents.",
    TOOL="One tool that fits no family.",
)


@object_type
class PortalUse:
    """One tool's or one organism's part in a portal's traffic."""

    name: str = described("The tool's, or the organism's.")
    call_count: BigInt = described("Calls made.")
    error_count: BigInt = described("Calls that failed.")


@object_type
class Portal:
    """Where tool calls go: an MCP server, a family of tools, or one tool."""

    id: strawberry.ID = described("Such as `mcp:github` or `family:files`. The same at every instant.")
    name: str = described("The server's, the family's or the tool's.")
    kind: PortalKind = described("What it stands for.")
    outside: bool = described("Whether, by its name, it leads to a service beyond the agent's machine.")
    call_count: BigInt = described("As `usage` counts tool calls.")
    error_count: BigInt = described("Calls that failed.")
    tools: list[PortalUse] = described("Its tools, the most called first.")
    organisms: list[PortalUse] = described("Those that use it, the busiest first.")
    view: strawberry.Private[View]
    selection: strawberry.Private[Selection]
    all_tools: strawberry.Private[tuple[str, ...]]
    """Of the portals listed with it, so that one statement finds what is in flight through them all."""

    @resolver
    async def in_flight(self) -> list[SpanBrief]:
        """Up to 50 calls that are running at the instant viewed and began in the day before, newest first."""
        view, own = self.view, {tool.name for tool in self.tools}
        load = partial(open_calls, view.snapshot, self.all_tools, _MOST_IN_FLIGHT)
        rows = [row for row in await view.once(("in flight", self.all_tools), load) if row.tool in own]
        calls = await asyncio.gather(*(brief(view, tuple(row.parts)) for row in rows))
        return [call for call in calls if call.status is SpanStatus.RUNNING][:_MOST_IN_FLIGHT]

    @resolver
    async def calls(
        self,
        failed: Annotated[bool, argument("Only those that failed.")] = False,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[SpanBrief]:
        """Its calls, newest first. One that is known only from a model's messages has no span to list."""
        view = self.view
        asked = (view.snapshot, [tool.name for tool in self.tools], self.selection, failed)
        page = await call_page(*asked, window(view.settings, first, after, last, before))
        calls = await asyncio.gather(*(brief(view, tuple(row.parts)) for _, row in page.entries))
        return connection(page, calls, partial(call_count, *asked))


def _uses(calls: Counter[str], errors: Counter[str]) -> list[PortalUse]:
    return [
        PortalUse(name=name, call_count=BigInt(calls[name]), error_count=BigInt(errors[name]))
        for name in sorted(calls, key=lambda name: (-calls[name], name))
    ]


def _portal_types(view: View, selection: Selection, found: list[Traffic]) -> list[Portal]:
    all_tools = tuple(tool for traffic in found for tool in traffic.tools)
    return [
        Portal(
            id=strawberry.ID(traffic.portal.id),
            name=traffic.portal.name,
            kind=traffic.portal.kind,
            outside=traffic.portal.outside,
            call_count=BigInt(traffic.tools.total()),
            error_count=BigInt(traffic.tool_errors.total()),
            tools=_uses(traffic.tools, traffic.tool_errors),
            organisms=_uses(traffic.organisms, traffic.organism_errors),
            view=view,
            selection=selection,
            all_tools=all_tools,
        )
        for traffic in found
    ]


@object_type
class PortalReads:
    view: strawberry.Private[View]

    @resolver
    async def portals(self, since: Since = None, until: Until = None) -> list[Portal]:
        """Every portal that a call has gone through, the busiest first."""
        selection = selection_of(None, since, until)
        return _portal_types(self.view, selection, await portal_traffic(self.view.snapshot, selection))

    @resolver
    async def portal(
        self,
        id: Annotated[strawberry.ID, argument("As `portals` gives it.")],
        since: Since = None,
        until: Until = None,
    ) -> Portal | None:
        """One portal; null if no call has gone through it."""
        selection = selection_of(None, since, until)
        found = [each for each in await portal_traffic(self.view.snapshot, selection) if each.portal.id == id]
        return next(iter(_portal_types(self.view, selection, found)), None)
