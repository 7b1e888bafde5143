"""What the end of the log, which projections have yet to reach, may add to a budget. It errs upwards."""

from collections.abc import Collection, Sequence
from decimal import Decimal

from sqlalchemy import ColumnElement, LargeBinary, func, literal, or_, true

from mindscape.domain.control.policy.budgets import Budget
from mindscape.domain.control.policy.charges import CostCharged
from mindscape.domain.control.policy.matching import ANY
from mindscape.domain.events import SYSTEM
from mindscape.domain.glimpses import SpanGlimpsed, Witness
from mindscape.domain.instants import DAY, from_micros
from mindscape.domain.prices import PriceBook, price_tier
from mindscape.domain.spans import SpanObserved
from mindscape.projections.folding import Logged
from mindscape.projections.log import as_logged, each, events, select_logged
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.rollups import Selection
from mindscape.projections.traces.runs import runs_of_traces
from mindscape.projections.traces.usage import shares_of, total

MOST_UNPROJECTED = 20_000


def cost_of(span: SpanObserved, prices: PriceBook) -> Decimal:
    if span.tokens is None or span.service == SYSTEM:
        return Decimal(0)
    rate = prices.rate(span.provider, span.model, price_tier(span.tokens), span.start_ns // 1000)
    return Decimal(0) if rate is None else rate.cost(span.tokens, 1)


def _is_loose(span: SpanObserved) -> bool:
    """It may take its agent and its run from other spans, or give them its own. A coding agent's does not."""
    return not isinstance(span, SpanGlimpsed) or span.witness is Witness.SELF


def may_adopt(span: SpanObserved, budget: Budget, run: str | None) -> bool:
    """Whether it may bring calls of its trace, which arrived before it, under a budget."""
    if not _is_loose(span) or span.service == SYSTEM:
        return False
    if span.agent is not None and budget.agent != ANY and budget.covers_call(span.agent, span.service):
        return True
    return run is not None and run in (span.run_id, span.thread)


async def unprojected_cost(
    snapshot: Snapshot, prices: PriceBook, budget: Budget, run: str | None
) -> Decimal | None:
    """Of the events after the snapshot's position. None if they are too many to read."""
    tail = await _tail(snapshot, budget, run)
    if len(tail) > MOST_UNPROJECTED:
        return None
    since, costs, adopting = budget.period_at(snapshot.now)[0], dict[str | int, Decimal](), set[str]()
    for event in tail:
        if isinstance(it := event.payload, CostCharged):
            if event.occurred_us >= since and budget.covers(it.agent, it.action) and run in (None, it.run_id):
                costs[event.position] = it.usd
            continue
        if may_adopt(it, budget, run):
            adopting.add(it.trace_id)
        is_covered = budget.covers_call(it.agent, it.service) or (_is_loose(it) and it.agent is None)
        is_placed = not _is_loose(it) or (it.run_id is not None and it.parent_id is None)
        in_run = run in (None, it.run_id, it.thread) or not is_placed
        if event.occurred_us >= since and is_covered and in_run:
            call = it.call if isinstance(it, SpanGlimpsed) else event.position
            costs[call] = max(costs.get(call, Decimal(0)), cost_of(it, prices))
    return sum(costs.values(), await _adopted(snapshot, prices, budget, run, adopting))


def _holds(text: str) -> ColumnElement[bool]:
    return func.pg_catalog.position(events.c.payload, literal(text.encode(), LargeBinary)) > 0


async def _tail(snapshot: Snapshot, budget: Budget, run: str | None) -> Sequence[Logged]:
    e, (since, until) = events.c, budget.period_at(snapshot.now)
    kinds = [e.topic == CostCharged.topic]
    if budget.counts_calls:
        kinds.append(e.topic.in_([SpanObserved.topic, SpanGlimpsed.topic]) & _holds('"tokens":'))
        if run is not None or budget.agent != ANY:
            own = (e.topic == SpanGlimpsed.topic) & _holds(f'"witness":{Witness.SELF:d}')
            kinds.append((own | (e.topic == SpanObserved.topic)) & (_holds('"agent":') | _holds('"run_id":')))
    # A parent may have begun the day before its calls.
    timely = true() if run else e.occurred_at.between(from_micros(since - DAY), from_micros(until - 1))
    tail = select_logged(snapshot.workspace).where(e.position > snapshot.position, or_(*kinds), timely)
    return as_logged(await snapshot.rows(tail.limit(MOST_UNPROJECTED + 1)))


async def _adopted(
    snapshot: Snapshot, prices: PriceBook, budget: Budget, run: str | None, traces: Collection[str]
) -> Decimal:
    """The projected calls of these traces that the budget does not count yet, and may come to."""
    cost = Decimal(0)
    if not traces:
        return cost
    since, until = budget.period_at(snapshot.now)
    source = shares_of(snapshot, Selection(None, since, until), each(traces), "key", ("agent", "service"))
    keys = (lambda it: it.c.key, lambda it: it.c.agent, lambda it: it.c.service)
    runs = await runs_of_traces(snapshot, traces) if run else {}
    for (trace_id, agent, service), usage in (await total(snapshot, prices, source, *keys)).items():
        is_covered = budget.covers_call(agent, service)
        if (is_covered or agent is None) and not (is_covered and runs.get(trace_id) == run):
            cost += usage.priced
    return cost
