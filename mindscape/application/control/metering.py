"""Whether a budget has room, by the whole log, however far projections lag.

Totalling takes too long for every tool call. So each total is kept, and all that the log has gained since is
added to it, whoever spent it. That can only be too much, and it is totalled anew once that would matter.
"""

import asyncio
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from mindscape.application.ports import Log
from mindscape.domain.control.policy.budgets import Budget, Period
from mindscape.domain.control.policy.charges import CostCharged
from mindscape.domain.control.rulings import Deed, Reason
from mindscape.domain.glimpses import SpanGlimpsed
from mindscape.domain.instants import MINUTE
from mindscape.domain.prices import PriceBook, price_of
from mindscape.domain.spans import SpanObserved
from mindscape.projections.blocking import BlockingSnapshot
from mindscape.projections.checkpoints import as_progress, select_progress
from mindscape.projections.control.spending import CHARGES, spent_under
from mindscape.projections.control.unprojected import cost_of, may_adopt, unprojected_cost
from mindscape.projections.log import as_logged, events, select_logged
from mindscape.projections.prebuilt import given
from mindscape.projections.prices import PRICES
from mindscape.projections.traces.tables import NAME as TRACES

_MOST_FOLLOWED = 2000
_MOST_KEPT = 2000
_FRESH = MINUTE
"""For so long, a total that is over its limit is not made again."""

_SPANS = (SpanObserved.topic, SpanGlimpsed.topic)
_GAINED = select_logged(given("in_workspace")).where(events.c.position > given("after")).limit(_MOST_FOLLOWED)


@dataclass(frozen=True)
class _Total:
    projected: Decimal
    unprojected: Decimal
    gained: Decimal
    """The meter's own count, when this was made."""
    made_us: int


class Meter:
    """Of one workspace, in one process."""

    def __init__(self, workspace: str, log: Log) -> None:
        self._workspace, self._log = workspace, log
        self._lock = threading.Lock()
        self._read = 0
        self._gained = Decimal(0)
        self._totals: dict[tuple[Budget, int, str | None], _Total] = {}
        self._prices = PriceBook(())

    def objections(self, budgets: Sequence[Budget], deed: Deed, now: int) -> list[Reason]:
        if not budgets:
            return []
        with self._lock:
            self._follow()
            return [reason for budget in budgets if (reason := self._objection(budget, deed, now))]

    def _objection(self, budget: Budget, deed: Deed, now: int) -> Reason | None:
        run = deed.run_id if budget.per is Period.RUN else None
        if budget.per is Period.RUN and run is None:
            return budget.objection(Decimal(0), deed.cost)
        key = (budget, budget.period_at(now)[0], run)
        if known := self._totals.get(key):
            at_most = known.projected + known.unprojected + self._gained - known.gained
            if not budget.is_exhausted(at_most, deed.cost):
                return None
            if now - known.made_us < _FRESH and (reason := budget.objection(known.projected, deed.cost)):
                return reason
        if (total := asyncio.run(self._total(budget, run, now))) is None:
            return budget.saying("Its spending cannot be counted: projections are too far behind the log.")
        self._totals[key] = total
        return budget.objection(total.projected + total.unprojected, deed.cost)

    def _follow(self) -> None:
        values = {"in_workspace": self._workspace, "after": self._read}
        gained = as_logged(self._log.rows(_GAINED, values)) if self._read else []
        is_far = not self._read or len(gained) == _MOST_FOLLOWED
        if is_far or len(self._totals) > _MOST_KEPT or any(each.topic in PRICES.topics for each in gained):
            head = self._log.max_notification_id() or 0
            rates = self._log.rows(select_logged(self._workspace).where(events.c.topic.in_(PRICES.topics)))
            self._prices = PriceBook(price_of(e.position, e.occurred_us, e.payload) for e in as_logged(rates))
            self._read, self._totals = head, {}
            return
        for event in gained:
            if event.topic == CostCharged.topic:
                self._gained += event.payload.usd
            elif event.topic in _SPANS:
                self._gain(event.payload)
            self._read = event.position

    def _gain(self, span: SpanObserved) -> None:
        self._gained += cost_of(span, self._prices)
        if span.tokens is not None and span.model is None:
            # Another witness may have named the model.
            self._totals = {}
        for key in [key for key in self._totals if may_adopt(span, key[0], key[2])]:
            del self._totals[key]

    async def _total(self, budget: Budget, run: str | None, now: int) -> _Total | None:
        needed = [CHARGES.name, TRACES] if budget.counts_calls else [CHARGES.name]
        position = as_progress(self._log.rows(select_progress(self._workspace)), needed).projected
        snapshot = BlockingSnapshot(self._log.rows, self._workspace, position, now)
        if (unprojected := await unprojected_cost(snapshot, self._prices, budget, run)) is None:
            return None
        spent = await spent_under(snapshot, self._prices, budget, [run] if run else None)
        return _Total(spent[run].usd, unprojected, self._gained, now)
