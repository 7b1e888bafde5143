"""Actions and trust, as an index into the log: the events themselves say the rest."""

from sqlalchemy import BigInteger, Boolean, Column, Index, MetaData, text

from mindscape.domain.control.actions import ActionDecided, ActionReviewed, ActionWithdrawn
from mindscape.domain.control.requests import ActionRequested
from mindscape.domain.control.trust import PromotionDeclined, TierChanged, TrustRecovered, TrustWeighed
from mindscape.domain.control.verdicts import Verdict
from mindscape.projections.folding import Batch, Name, Projection, fact_table

metadata = MetaData()

requests = fact_table(
    "action_requests",
    metadata,
    Column("at_us", BigInteger, nullable=False),
    Column("id", Name, nullable=False),
    Column("agent", Name, nullable=False),
    Column("action", Name, nullable=False),
    Column("verdict", Name, nullable=False),
    Column("for_review", Boolean, nullable=False),
    Column("expires_us", BigInteger),
    Column("run_id", Name),
    Column("trace_id", Name),
    Index("actions_in_order", "workspace", "position"),
    Index("actions_by_id", "workspace", "id"),
    Index("actions_by_agent", "workspace", "agent", "position"),
    Index("actions_by_expiry", "workspace", "expires_us", postgresql_where=text("expires_us IS NOT NULL")),
    Index("actions_by_run", "workspace", "run_id", postgresql_where=text("run_id IS NOT NULL")),
    Index("actions_by_trace", "workspace", "trace_id", postgresql_where=text("trace_id IS NOT NULL")),
)

answers = fact_table(
    "action_answers",
    metadata,
    Column("at_us", BigInteger, nullable=False),
    Column("id", Name, nullable=False),
    Column("verdict", Name),
    Index("answers_in_order", "workspace", "position"),
    Index("answers_by_action", "workspace", "id"),
)
"""Whatever takes an action out of the inbox. A review has no verdict, and an action at most one."""

trust_changes = fact_table(
    "trust_changes",
    metadata,
    Column("at_us", BigInteger, nullable=False),
    Column("agent", Name, nullable=False),
    Column("action", Name, nullable=False),
    Column("first", Boolean, nullable=False),
    Index("trust_by_pair", "workspace", "agent", "action", "position"),
    Index("trusted_pairs", "workspace", "agent", "action", postgresql_where=text("first")),
)


class ActionFold:
    def apply(self, batch: Batch) -> None:
        asked, changed = [], []
        answered: list[tuple[int, int, str, Verdict | None]] = []
        for event in batch.events:
            when = (event.position, event.occurred_us)
            match it := event.payload:
                case ActionRequested():
                    for_review = it.told or it.verdict in (Verdict.SUGGESTED, Verdict.WITHHELD)
                    what = (it.id, it.agent, it.action, it.verdict, for_review)
                    asked.append((*when, *what, it.expires_us, it.run_id, it.trace_id))
                case ActionDecided():
                    answered.append((*when, it.id, Verdict.ALLOWED if it.approved else Verdict.DENIED))
                case ActionWithdrawn():
                    answered.append((*when, it.id, Verdict.EXPIRED))
                case ActionReviewed():
                    answered.append((*when, it.id, None))
                case _:
                    first = isinstance(it, TierChanged) and it.previous is None
                    changed.append((*when, it.agent, it.action, first))
        batch.append(requests, asked)
        batch.append(answers, answered)
        batch.append(trust_changes, changed)


_FOLDED = (
    *(ActionRequested, ActionDecided, ActionWithdrawn, ActionReviewed),
    *(TrustWeighed, TierChanged, PromotionDeclined, TrustRecovered),
)
ACTIONS = Projection("actions", 2, frozenset(payload.topic for payload in _FOLDED), metadata, ActionFold)
