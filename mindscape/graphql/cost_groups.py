import asyncio
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

import strawberry

from mindscape.domain import usage as domain
from mindscape.domain.wording import headline
from mindscape.graphql.connections import Connection, connection
from mindscape.graphql.describing import describe_enum, described, object_type, resolver
from mindscape.graphql.runs import Run, run_title, run_type
from mindscape.graphql.traces import Trace, trace_title, trace_type
from mindscape.graphql.usage import Usage, usage_type
from mindscape.graphql.view import View
from mindscape.projections.paging import Window
from mindscape.projections.traces.spending import CostGrouping
from mindscape.projections.traces.threads import subagent_spans

describe_enum(
    CostGrouping,
    "What to group cost by.",
    DAY="The day on which each call began, as YYYY-MM-DD.",
    PROJECT="The folder that a coding agent worked in.",
    BRANCH="The git branch, within its project.",
    MODEL="The model that answered.",
    AGENT="The organism: an agent, a type of subagent, or else the service.",
    RUN="The conversation, with its subagents.",
    PROMPT="The turn, which is a trace: a prompt and all that was done for it.",
    SUBAGENT="Each subagent's own model calls. Calls of no subagent are left out.",
)

Named = tuple[str | None, str | None]
"""A label and a project."""


@object_type
class CostGroup:
    """What one day, project, branch, model, agent, run, prompt or subagent cost at list prices."""

    key: strawberry.ID | None = described("Unique in its list. Null for the calls that are in no such group.")
    label: str | None = described("Its name; for a run its title, and for a prompt its words.")
    project: str | None = described("Of a branch, a run, a prompt or a subagent.")
    usage: Usage = described("Its totals.")
    share: float | None = described("Its part of the whole cost, from 0 to 1; null if either is unknown.")
    view: strawberry.Private[View]
    run_id: strawberry.Private[str | None]
    trace_id: strawberry.Private[str | None]

    @resolver
    async def trace(self) -> Trace | None:
        """Of a prompt or a subagent."""
        summary = None if self.trace_id is None else await self.view.traces.load(self.trace_id)
        return None if summary is None else trace_type(self.view, summary)

    @resolver
    async def run(self) -> Run | None:
        """The run itself, or that of a prompt or a subagent."""
        trace = None if self.trace_id is None else await self.view.traces.load(self.trace_id)
        id = self.run_id if trace is None else trace.run_id
        summary = None if id is None else await self.view.runs.load(id)
        return None if summary is None else run_type(self.view, summary)


def _id(key: Any) -> str | None:
    return ("/".join(part or "" for part in key) if any(key) else None) if isinstance(key, tuple) else key


async def group_connection(
    view: View, by: CostGrouping, groups: Mapping[Any, domain.Usage], whole: Decimal, chosen: Window
) -> Connection[CostGroup]:
    keys = sorted((key for key, usage in groups.items() if usage.llm_calls or usage.tokens), key=str)
    if by is not CostGrouping.DAY:
        keys.sort(key=lambda key: (groups[key].priced, groups[key].tokens), reverse=True)
    page = chosen.slice(keys, lambda key: ascii(_id(key)))
    shown = [key for _, key in page.entries]
    nodes = [
        CostGroup(
            key=strawberry.ID(id) if (id := _id(key)) is not None else None,
            label=label,
            project=project,
            usage=usage_type(groups[key]),
            share=float(cost / whole) if whole and (cost := groups[key].cost_usd) is not None else None,
            view=view,
            run_id=key if by is CostGrouping.RUN else None,
            trace_id=key if by is CostGrouping.PROMPT else key[0] if by is CostGrouping.SUBAGENT else None,
        )
        for key, (label, project) in zip(shown, await _names(view, by, shown), strict=True)
    ]
    return connection(page, nodes, len(keys))


async def _names(view: View, by: CostGrouping, keys: Sequence[Any]) -> Sequence[Named]:
    if by is CostGrouping.SUBAGENT:
        parts = await subagent_spans(view.snapshot, keys)
        spans, labels = await asyncio.gather(view.spans.load_many(parts), view.labels.load_many(parts))
        return [(headline(span, label), label.project) for span, label in zip(spans, labels, strict=True)]
    return await asyncio.gather(*(_name(view, by, key) for key in keys))


async def _name(view: View, by: CostGrouping, key: Any) -> Named:
    match by:
        case CostGrouping.PROJECT:
            return (await view.places()).projects.get(key), None
        case CostGrouping.BRANCH:
            places = await view.places()
            return places.branches.get(key[1]), places.projects.get(key[0])
        case CostGrouping.RUN if key is not None:
            return await run_title(view, key), (await view.run_headings.load(key)).project
        case CostGrouping.PROMPT if summary := await view.traces.load(key):
            place = await view.labels.load(tuple(summary.first_with_project or summary.lead))
            return await trace_title(view, summary), place.project
    return key, None
