import asyncio
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any

import strawberry

from mindscape.domain import usage as domain
from mindscape.domain.night.schedule import checked_time_zone
from mindscape.domain.waste import Rewrite, Thread, burdens, rewrites
from mindscape.graphql.connections import After, Before, Connection, First, Last, connection, window
from mindscape.graphql.cost_groups import CostGroup, group_connection
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.filters import selection_of
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.usage import TimeZone, Usage, usage_type
from mindscape.graphql.view import View
from mindscape.graphql.waste import (
    CacheRewrite,
    LargeToolResult,
    ToolResultOrder,
    rewrite_type,
    tool_result_type,
)
from mindscape.projections.traces.spending import CostGrouping, Spending, by_subagent
from mindscape.projections.traces.threads import ThreadKey
from mindscape.projections.traces.usage import Grouping

BASIS = "List prices in US dollars, not a subscription's bill."


@input_type
class CostFilter:
    """Which calls to account for. Every given part must hold."""

    since: datetime | None = described("Began at or after this.", default=None)
    until: datetime | None = described("Began before this.", default=None)
    project: str | None = described("A project's whole path, or its folder's name.", default=None)
    branch: str | None = described("A git branch's name.", default=None)
    run_id: strawberry.ID | None = described("Belongs to this run.", default=None)
    model: str | None = described("A model's exact name.", default=None)
    service: str | None = described("Such as `claude-code`, `codex` or OTLP's service.name.", default=None)


@object_type
class UnpricedModel:
    """A model with calls that could not be priced: it has no rate, or they report no tokens."""

    model: str | None = described("Null for calls that name none.")
    calls: BigInt = described("How many.")


@object_type
class Cost:
    """Where the money went. Amounts are at list prices or the owner's rates, not a subscription's bill."""

    basis: str = described("A sentence that says so, to be shown beside the amounts.")
    view: strawberry.Private[View]
    spending: strawberry.Private[Spending]

    async def _whole(self) -> domain.Usage:
        found = await self.view.once((self.spending, "whole"), lambda: self.spending.by(None))
        return found.get(None) or domain.Usage()

    async def _traces(self) -> dict[str, domain.Usage]:
        return await self.view.once((self.spending, "traces"), self.spending.by_trace)

    async def _threads(self) -> dict[ThreadKey, Thread]:
        traces = await self._traces()
        return await self.view.once((self.spending, "threads"), lambda: self.spending.threads(traces))

    async def _rewrites(self) -> list[Rewrite]:
        threads = (await self._threads()).values()

        def ranked() -> list[Rewrite]:
            found = (rewrite for thread in threads for rewrite in rewrites(thread))
            return sorted(found, key=lambda each: (-(each.extra or 0), -each.tokens, each.call[:2]))

        return await self.view.once((self.spending, "rewrites"), lambda: asyncio.to_thread(ranked))

    async def _groups(self, by: CostGrouping, time_zone: str) -> Mapping[Any, domain.Usage]:
        match by:
            case CostGrouping.PROJECT:
                return await self.spending.by_project()
            case CostGrouping.BRANCH:
                return await self.spending.by_branch()
            case CostGrouping.RUN:
                return await self.spending.by_run(await self._traces())
            case CostGrouping.PROMPT:
                return await self._traces()
            case CostGrouping.SUBAGENT:
                return await asyncio.to_thread(by_subagent, await self._threads())
        return await self.spending.by(Grouping(by.value), time_zone)

    @resolver
    async def usage(self) -> Usage:
        """The totals."""
        return usage_type(await self._whole())

    @resolver
    async def groups(
        self,
        by: Annotated[CostGrouping, argument("What to group by.")],
        time_zone: TimeZone = "UTC",
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[CostGroup]:
        """The groups that called a model: days in order, all others with the costliest first."""
        chosen = window(self.view.settings, first, after, last, before)
        groups, whole = await asyncio.gather(self._groups(by, checked_time_zone(time_zone)), self._whole())
        return await group_connection(self.view, by, groups, whole.priced, chosen)

    @resolver
    async def unpriced(self) -> list[UnpricedModel]:
        """The models whose calls are missing from the cost, the most called first."""
        models = await self.spending.by(Grouping.MODEL)
        found = [(-usage.unpriced_calls, key or "") for key, usage in models.items() if usage.unpriced_calls]
        return [UnpricedModel(model=key or None, calls=BigInt(-calls)) for calls, key in sorted(found)]

    @resolver
    async def tool_results(
        self,
        order: Annotated[ToolResultOrder, argument("What to rank by.")] = ToolResultOrder.COST,
        first: First = None,
        after: After = None,
    ) -> Connection[LargeToolResult]:
        """Tools' results of 4,000 bytes or more, ranked. Only spans that record a result's size are known."""
        chosen, threads = window(self.view.settings, first, after, None, None), await self._threads()
        found = await asyncio.to_thread(lambda: [each for own in threads.values() for each in burdens(own)])
        found.sort(key=lambda each: (-each.result.size, each.result.parts))
        if order is ToolResultOrder.COST:
            found.sort(key=lambda each: (-(each.cost or 0), -each.tokens * each.readers))
        page = chosen.slice(found, lambda each: str(each.result.parts[0]))
        return connection(page, [tool_result_type(self.view, each) for _, each in page.entries], len(found))

    @resolver
    async def cache_rewrites(self, first: First = None, after: After = None) -> Connection[CacheRewrite]:
        """Calls that paid again for 1,024 or more cached tokens, the costliest first."""
        chosen, found = window(self.view.settings, first, after, None, None), await self._rewrites()
        page = chosen.slice(found, lambda each: each.call.trace_id + each.call.span_id)
        return connection(page, [rewrite_type(self.view, each) for _, each in page.entries], len(found))

    @resolver
    async def cache_rewrites_usd(self) -> Decimal:
        """The extra cost of all those calls together."""
        return sum((each.extra or Decimal(0) for each in await self._rewrites()), Decimal(0))


@object_type
class CostReads:
    view: strawberry.Private[View]

    @resolver
    async def cost(self, filter: Annotated[CostFilter | None, argument("Only these calls.")] = None) -> Cost:
        """Where the money went, at list prices. Mindscape's own processes are left out unless named."""
        view, asked = self.view, filter or CostFilter()
        selection = replace(
            selection_of(asked.service, asked.since, asked.until),
            own_processes=asked.run_id is not None,
            model=asked.model,
            project_keys=None if asked.project is None else (await view.places()).of_project(asked.project),
            branch_keys=None if asked.branch is None else (await view.places()).of_branch(asked.branch),
        )
        spending = Spending(view.snapshot, await view.prices(), selection, asked.run_id)
        return Cost(basis=BASIS, view=view, spending=spending)
