"""Where the money went: one selection of calls, grouped in several ways."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from mindscape.domain.prices import PriceBook
from mindscape.domain.usage import Usage, summed
from mindscape.domain.waste import Thread
from mindscape.projections.log import each
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.membership import select_members
from mindscape.projections.traces.rollups import Selection, rolled_up, with_traces
from mindscape.projections.traces.runs import runs_of_traces, traces_of_runs
from mindscape.projections.traces.threads import ThreadKey, threads_of
from mindscape.projections.traces.usage import Grouping, KeyOf, key_for, shares_of, total


class CostGrouping(StrEnum):
    DAY = "day"
    PROJECT = "project"
    BRANCH = "branch"
    MODEL = "model"
    AGENT = "agent"
    RUN = "run"
    PROMPT = "prompt"
    SUBAGENT = "subagent"


@dataclass(frozen=True)
class Spending:
    snapshot: Snapshot
    prices: PriceBook
    selection: Selection
    run_id: str | None

    async def _total(self, *keys: KeyOf, by_trace: bool = False) -> dict[Any, Usage]:
        if self.run_id is not None:
            members = select_members(self.snapshot, each([self.run_id])).subquery()
            source = shares_of(self.snapshot, self.selection, members, "trace_id")
        else:
            source = (with_traces if by_trace else rolled_up)(self.snapshot, self.selection)
        return await total(self.snapshot, self.prices, source, *keys)

    async def by(self, grouping: Grouping | None, time_zone: str = "UTC") -> dict[str | None, Usage]:
        return await self._total(key_for(grouping, time_zone))

    async def by_project(self) -> dict[str | None, Usage]:
        return await self._total(lambda source: source.c.project_key)

    async def by_branch(self) -> dict[tuple[str | None, str | None], Usage]:
        """By project too: every project has a `main` of its own."""
        return await self._total(lambda source: source.c.project_key, lambda source: source.c.branch_key)

    async def by_trace(self) -> dict[str, Usage]:
        return await self._total(lambda source: source.c.trace_id, by_trace=True)

    async def by_run(self, traces: Mapping[str, Usage]) -> dict[str | None, Usage]:
        runs: dict[str | None, list[Usage]] = defaultdict(list)
        for trace_id, run_id in (await runs_of_traces(self.snapshot, traces)).items():
            runs[run_id].append(traces[trace_id])
        return {run_id: summed(usages) for run_id, usages in runs.items()}

    async def threads(self, traces: Mapping[str, Usage]) -> dict[ThreadKey, Thread]:
        """Of the whole runs that these traces are in: this morning's cache was written last night."""
        if not traces:
            return {}
        runs = await runs_of_traces(self.snapshot, traces)
        if self.run_id is None:
            for members in await traces_of_runs(self.snapshot, list({id for id in runs.values() if id})):
                runs |= {row.trace_id: row.run_id for row in members if row.trace_id not in runs}
        return await threads_of(self.snapshot, self.prices, runs, self.selection)


def by_subagent(threads: Mapping[ThreadKey, Thread]) -> dict[tuple[str, str], Usage]:
    """By the trace of each one's first call, and the name of its thread. Only model calls are counted."""
    found = {}
    for (_, name), thread in threads.items():
        if thread.subagent and name and (calls := [call for call in thread.calls if call.chosen]):
            usage = found[calls[0].trace_id, name] = Usage(spans=len(calls))
            for call in calls:
                usage.add_calls(1, call.tokens, call.rate)
    return found
