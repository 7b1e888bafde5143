"""Every rule that finds something, by its layer. Another is one function, and one name here."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from mindscape.domain.instants import DAY
from mindscape.domain.meditation.findings import Finding
from mindscape.domain.meditation.history import History, cost_of, total
from mindscape.domain.meditation.kinds import Layer
from mindscape.domain.meditation.layers import (
    behaviour,
    caching,
    failures,
    helpfulness,
    identity,
    knowledge,
    loops,
    models,
    repeats,
    speed,
    trust,
)
from mindscape.domain.wording import counted, dollars

_NO_CALLS = "No model call was recorded."


class Review(NamedTuple):
    remarks: Callable[[History], list[str]]
    """Figures and names of agents, since they outlast erasures. Without any, there is no evidence."""
    finders: Sequence[Callable[[History], Iterable[Finding]]]


def _spending(history: History) -> list[str]:
    if not history.acts:
        return []
    calls = history.calls
    day, week = (total(cost_of(it) for it in calls if it.start > history.now - days * DAY) for days in (1, 7))
    unpriced = sum(it.rate is None for it in calls)
    context = sum(it.tokens.context for it in calls)
    if unpriced == len(calls):
        return [f"No price is known for the {counted(unpriced, 'model call')}." if calls else _NO_CALLS]
    lines = [
        f"{counted(len(calls), 'model call')} cost {dollars(total(history.spent.values()))} at list prices: "
        f"{dollars(day)} in the last day, and {dollars(week)} in the last week."
        + f" {unpriced:,} of them have no price."
        * bool(unpriced)
    ]
    if context:
        lines.append(
            f"{sum(it.tokens.cache_read for it in calls) / context:.0%} of their input came from a cache."
        )
    return lines


REVIEWS = {
    Layer.PERFORMANCE: Review(
        _spending,
        (
            *(failures.failing_tools, repeats.repeated_calls),
            *(speed.slow_stages, speed.late_checks, speed.late_backups),
            *(caching.expired_caches, caching.unused_caches, caching.long_contexts),
            *(models.reading_subagents, models.simple_calls),
        ),
    ),
    Layer.KNOWLEDGE: Review(knowledge.remarks, (knowledge.wrong_entities, knowledge.early_archiving)),
    Layer.BEHAVIOUR: Review(
        behaviour.remarks, (loops.loops, behaviour.bypasses, behaviour.overruled, behaviour.refused_calls)
    ),
    Layer.TRUST: Review(trust.remarks, (trust.promotions, trust.demotions, trust.unanswered)),
    Layer.IDENTITY: Review(identity.remarks, (identity.drift, identity.wishes)),
    Layer.HELPFULNESS: Review(helpfulness.remarks, (helpfulness.displeasure, helpfulness.recurring_tasks)),
}
