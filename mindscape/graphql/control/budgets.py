"""Budgets, and what each has spent."""

from datetime import datetime
from decimal import Decimal

import strawberry

from mindscape.domain.control.policy import budgets as domain
from mindscape.domain.control.policy.budgets import Period
from mindscape.domain.control.rulings import Effect
from mindscape.domain.instants import from_micros
from mindscape.graphql.describing import describe_enum, described, object_type, resolver
from mindscape.graphql.view import View
from mindscape.projections.control.spending import present_spending

describe_enum(
    Period,
    "What a budget's limit is for. Days are those of the policy's time zone.",
    name="BudgetPeriod",
    DAY="From midnight.",
    WEEK="From Monday.",
    MONTH="From the first.",
    RUN="Each run, however long it lasts.",
)


@object_type
class BudgetSpending:
    """What one period, or one run, has spent of a budget."""

    run_id: strawberry.ID | None = described("Null for a period.")
    since: datetime | None = described("When the period began; null for a run.")
    until: datetime | None = described("When the next begins; null for a run.")
    spent_usd: Decimal = described("On model calls and declared costs together.")
    declared_usd: Decimal = described("The part that allowed actions declared.")
    unpriced_calls: int = described(
        "Model calls without a rate, which add nothing until `setPrice` gives one."
    )
    exhausted: bool = described("Whether nothing is left.")


@object_type
class Budget:
    """A limit on spending."""

    id: str = described("Unique in its policy. A verdict's reasons name it as their `rule`.")
    line: int = described("Where it begins in the text.")
    description: str | None = described("What the agent is told.")
    limit_usd: Decimal = described("For each period, or each run.")
    per: Period = described("What the limit is for.")
    agent: str = described("Those that share it: names and globs, such as `*` or `not ada, bo`.")
    action: str = described("Likewise. Unless it is `*`, only declared costs count.")
    effect: Effect = described("What it does when it is exhausted: `BLOCK`, `ASK` or `WARN`.")
    view: strawberry.Private[View]
    budget: strawberry.Private[domain.Budget]

    @resolver
    async def spending(self) -> list[BudgetSpending]:
        """One entry, for the period viewed. Per run: the 20 costliest of the runs that spent on that day."""
        budget, snapshot = self.budget, self.view.snapshot
        by_run, (since, until) = budget.per is Period.RUN, budget.period_at(snapshot.now)
        entries = await present_spending(snapshot, await self.view.prices(), budget)
        return [
            BudgetSpending(
                run_id=None if run is None else strawberry.ID(run),
                since=None if by_run else from_micros(since),
                until=None if by_run else from_micros(until),
                spent_usd=spent.usd,
                declared_usd=spent.declared,
                unpriced_calls=spent.unpriced_calls,
                exhausted=budget.is_exhausted(spent.usd, None),
            )
            for run, spent in entries
        ]


def budget_type(view: View, budget: domain.Budget) -> Budget:
    return Budget(
        id=budget.id,
        line=budget.line,
        description=budget.description,
        limit_usd=budget.usd,
        per=budget.per,
        agent=str(budget.agent),
        action=str(budget.action),
        effect=budget.effect,
        view=view,
        budget=budget,
    )
