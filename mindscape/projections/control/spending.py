"""What each budget has spent: on model calls, and on the costs that allowed actions declared."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from decimal import Decimal

from sqlalchemy import BigInteger, Column, Index, MetaData, Numeric, Text, cast, func, null, select, text

from mindscape.domain.control.policy.budgets import Budget, Period
from mindscape.domain.control.policy.charges import CostCharged
from mindscape.domain.prices import PriceBook
from mindscape.projections.folding import Batch, Name, Projection, fact_table
from mindscape.projections.log import among, each
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.membership import select_members
from mindscape.projections.traces.rollups import Selection, rolled_up, with_traces
from mindscape.projections.traces.runs import runs_of_traces
from mindscape.projections.traces.usage import shares_of, total

_MOST_RUNS = 20

metadata = MetaData()

charges = fact_table(
    "charges",
    metadata,
    Column("at_us", BigInteger, nullable=False),
    Column("agent", Name, nullable=False),
    Column("action", Name, nullable=False),
    Column("run_id", Name),
    Column("usd", Text, nullable=False),
    Index("charges_by_time", "workspace", "at_us"),
    Index("charges_by_run", "workspace", "run_id", postgresql_where=text("run_id IS NOT NULL")),
)


class ChargeFold:
    def apply(self, batch: Batch) -> None:
        seen = [(event.position, event.occurred_us, event.payload) for event in batch.events]
        batch.append(charges, [(p, at, it.agent, it.action, it.run_id, str(it.usd)) for p, at, it in seen])


CHARGES = Projection("charges", 1, frozenset({CostCharged.topic}), metadata, ChargeFold)


@dataclass
class Spent:
    calls: Decimal = Decimal(0)
    declared: Decimal = Decimal(0)
    unpriced_calls: int = 0

    @property
    def usd(self) -> Decimal:
        return self.calls + self.declared


async def spent_under(
    snapshot: Snapshot, prices: PriceBook, budget: Budget, runs: Collection[str] | None = None
) -> dict[str | None, Spent]:
    """For each of these runs; or, under the key None, for the period that holds the snapshot's instant."""
    since, until = budget.period_at(snapshot.now)
    found: dict[str | None, Spent] = defaultdict(Spent)
    if budget.counts_calls:
        selection = Selection(since=since, until=until, own_processes=False)
        if runs is None:
            source = rolled_up(snapshot, selection)
        else:
            members = select_members(snapshot, each(runs)).subquery()
            source = shares_of(snapshot, selection, members, "trace_id", ("agent", "service"))
        run = null() if runs is None else source.c.run_id
        keys = (lambda _: run, lambda it: it.c.agent, lambda it: it.c.service)
        for (run_id, agent, service), usage in (await total(snapshot, prices, source, *keys)).items():
            if budget.covers_call(agent, service):
                found[run_id].calls += usage.priced
                found[run_id].unpriced_calls += usage.unpriced_calls
    c = charges.c
    chosen = c.at_us.between(since, until - 1) if runs is None else among(c.run_id, runs)
    group = (c.agent, c.action, *(() if runs is None else (c.run_id,)))
    statement = select(func.sum(cast(c.usd, Numeric)).label("usd"), *group).group_by(*group)
    statement = statement.where(snapshot.known(charges), c.at_us <= snapshot.cut, chosen)
    for row in await snapshot.rows(statement, CHARGES.name):
        if budget.covers(row.agent, row.action):
            found[None if runs is None else row.run_id].declared += row.usd
    return found


async def present_spending(
    snapshot: Snapshot, prices: PriceBook, budget: Budget
) -> list[tuple[str | None, Spent]]:
    """Of the period viewed; or, for a budget per run, of the costliest runs that spent on that day."""
    by_run = budget.per is Period.RUN
    since, until = (replace(budget, per=Period.DAY) if by_run else budget).period_at(snapshot.now)
    snapshot.expire_by(until)
    if not by_run:
        return [(None, (await spent_under(snapshot, prices, budget))[None])]
    found = await spent_under(snapshot, prices, budget, await _runs_spending(snapshot, prices, since))
    return sorted(found.items(), key=lambda each: (-each[1].usd, each[0]))[:_MOST_RUNS]


async def _runs_spending(snapshot: Snapshot, prices: PriceBook, since: int) -> set[str]:
    """Those with a model call or a charge from that instant on."""
    source = with_traces(snapshot, Selection(since=since, own_processes=False))
    traces = await total(snapshot, prices, source, lambda it: it.c.trace_id)
    runs = await runs_of_traces(snapshot, [id for id, usage in traces.items() if usage.llm_calls])
    charged = select(charges.c.run_id).where(
        snapshot.known(charges), charges.c.at_us.between(since, snapshot.cut)
    )
    rows = await snapshot.rows(charged.distinct(), CHARGES.name)
    return {id for id in (*runs.values(), *(row.run_id for row in rows)) if id}
