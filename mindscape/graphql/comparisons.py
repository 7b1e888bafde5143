import asyncio
from decimal import Decimal
from typing import Annotated

import strawberry

from mindscape.domain import usage as domain
from mindscape.domain.alignment import Pair, StepChange, align
from mindscape.domain.traces import Criteria
from mindscape.graphql.briefs import SpanBrief, brief
from mindscape.graphql.connections import After, Before, Connection, First, Last, connection, window
from mindscape.graphql.describing import argument, describe_enum, described, object_type, resolver
from mindscape.graphql.runs import Run, run_changes, run_type
from mindscape.graphql.usage import Usage, usage_type
from mindscape.graphql.view import View
from mindscape.projections.paging import Window
from mindscape.projections.traces.rollups import Selection
from mindscape.projections.traces.runs import run_page
from mindscape.projections.traces.steps import MOST_STEPS, steps_of
from mindscape.projections.traces.usage import Grouping, usage_groups

_TOTALS = {
    "costUsd": "cost_usd",
    "prompts": "prompts",
    "llmCalls": "llm_calls",
    "toolCalls": "tool_calls",
    "errors": "errors",
    "inputTokens": "input_tokens",
    "cacheReadTokens": "cache_read_tokens",
    "cacheWriteTokens": "cache_write_tokens",
    "outputTokens": "output_tokens",
    "unpricedCalls": "unpriced_calls",
}

describe_enum(
    StepChange,
    "How two runs differ at one place. Alike steps have one kind and name, and both or neither failed.",
    SAME="Alike, and their inputs begin the same.",
    OTHER_INPUT="Alike, with different inputs.",
    REPLACED="Each run did something else.",
    ONLY_LEFT="Only the left run did this.",
    ONLY_RIGHT="Only the right run did this.",
)


@object_type
class ComparedTotal:
    """One figure of two runs."""

    name: str = described("`durationMs`, or a field of `Usage`.")
    left: Decimal | None = described("Null for a cost that is unknown.")
    right: Decimal | None = described("Likewise.")
    difference: Decimal | None = described("Right minus left.")


@object_type
class ComparedUsage:
    """Two runs' use of one model or tool."""

    name: str = described("The model's, or the tool's.")
    left: Usage = described("All zero if that run did not use it.")
    right: Usage = described("Likewise.")


@object_type
class ComparedFile:
    """A file that either run wrote to."""

    path: str = described("Within its run's project, if it lies there.")
    left: bool = described("Whether the left run did.")
    right: bool = described("Whether the right run did.")


@object_type
class AlignedStep:
    """One row of two runs' steps side by side."""

    index: int = described("From 0.")
    change: StepChange = described("How the two differ here.")
    view: strawberry.Private[View]
    pair: strawberry.Private[Pair]

    @resolver
    async def left(self) -> SpanBrief | None:
        """The left run's step."""
        return None if self.pair.left is None else await brief(self.view, self.pair.left.parts)

    @resolver
    async def right(self) -> SpanBrief | None:
        """The right run's step."""
        return None if self.pair.right is None else await brief(self.view, self.pair.right.parts)


@object_type
class RunComparison:
    """Two runs side by side."""

    left: Run = described("The one run.")
    right: Run = described("The other.")
    view: strawberry.Private[View]

    @property
    def _ids(self) -> tuple[str, str]:
        return self.left.id, self.right.id

    async def _by(self, by: Grouping) -> list[ComparedUsage]:
        snapshot, prices = self.view.snapshot, await self.view.prices()
        left, right = await asyncio.gather(
            *(usage_groups(snapshot, prices, Selection(), run_id=id, by=by) for id in self._ids)
        )
        none = domain.Usage()
        return [
            ComparedUsage(
                name=name, left=usage_type(left.get(name, none)), right=usage_type(right.get(name, none))
            )
            for name in sorted(filter(None, left.keys() | right.keys()))
        ]

    async def _aligned(self) -> tuple[list[AlignedStep], bool]:
        async def load() -> tuple[list[AlignedStep], bool]:
            plain = not any(usage.tool_calls for usage in await self.view.run_usage.load_many(self._ids))
            both = await asyncio.gather(
                *(steps_of(self.view.snapshot, id, model_calls=plain) for id in self._ids)
            )
            pairs = await asyncio.to_thread(align, *(steps[:MOST_STEPS] for steps in both))
            rows = [
                AlignedStep(index=i, change=pair.change, view=self.view, pair=pair)
                for i, pair in enumerate(pairs)
            ]
            return rows, max(map(len, both)) > MOST_STEPS

        return await self.view.once(("aligned", self._ids), load)

    @resolver
    async def totals(self) -> list[ComparedTotal]:
        """Duration, cost at list prices, counts and tokens."""
        usages = await self.view.run_usage.load_many(self._ids)
        figures = {"durationMs": [Decimal(str(run.duration_ms)) for run in (self.left, self.right)]}
        figures |= {name: [getattr(usage, field) for usage in usages] for name, field in _TOTALS.items()}
        return [_total(name, *both) for name, both in figures.items()]

    @resolver
    async def models(self) -> list[ComparedUsage]:
        """By name."""
        return await self._by(Grouping.MODEL)

    @resolver
    async def tools(self) -> list[ComparedUsage]:
        """By name."""
        return await self._by(Grouping.TOOL)

    @resolver
    async def files(self) -> list[ComparedFile]:
        """By path. Runs in two checkouts of one repository can be compared."""
        left, right = await asyncio.gather(*(_files(self.view, id) for id in self._ids))
        return [
            ComparedFile(path=path, left=path in left, right=path in right) for path in sorted(left | right)
        ]

    @resolver
    async def steps(
        self, first: First = None, after: After = None, last: Last = None, before: Before = None
    ) -> Connection[AlignedStep]:
        """Their prompts, tool calls, subagents and reported steps; model calls if neither used a tool."""
        chosen, (rows, _) = window(self.view.settings, first, after, last, before), await self._aligned()
        page = chosen.slice(rows, lambda row: str(row.index))
        return connection(page, [row for _, row in page.entries], len(rows))

    @resolver
    async def first_divergence(self) -> AlignedStep | None:
        """The first row whose steps are not alike; null if there is none."""
        return next((row for row in (await self._aligned())[0] if not row.pair.alike), None)

    @resolver
    async def truncated(self) -> bool:
        """Whether either run has more than the 1,000 steps that are aligned."""
        return (await self._aligned())[1]


def _total(name: str, *both: Decimal | int | None) -> ComparedTotal:
    left, right = (None if amount is None else Decimal(amount) for amount in both)
    difference = None if left is None or right is None else right - left
    return ComparedTotal(name=name, left=left, right=right, difference=difference)


async def _files(view: View, run_id: str) -> set[str]:
    changes, heading = await asyncio.gather(run_changes(view, run_id), view.run_headings.load(run_id))
    if heading.project is None:
        return set(changes.files)
    return {
        path.removeprefix(f"{heading.project}/").removeprefix(f"{heading.project}\\")
        for path in changes.files
    }


@object_type
class ComparisonReads:
    view: strawberry.Private[View]

    @resolver
    async def compare_runs(
        self,
        left: Annotated[
            strawberry.ID | None, argument("A run's id. By default, the latest but `right`.")
        ] = None,
        right: Annotated[
            strawberry.ID | None, argument("Another's. By default, the latest but `left`.")
        ] = None,
    ) -> RunComparison | None:
        """Two runs side by side; null if either is unknown."""
        if left is None or right is None:
            latest = await run_page(self.view.snapshot, Criteria(), Window(2))
            spare = (row.id for _, row in latest.entries if row.id not in (left, right))
            right = right or next(spare, None)
            left = left or next(spare, None)
        if left is None or right is None:
            return None
        one, other = await self.view.runs.load_many([left, right])
        if one is None or other is None:
            return None
        return RunComparison(left=run_type(self.view, one), right=run_type(self.view, other), view=self.view)
