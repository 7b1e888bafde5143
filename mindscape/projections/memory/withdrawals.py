"""Which messages are no part of the present any more, and since when."""

from typing import Any

from sqlalchemy import BigInteger, Column, ColumnElement, Index, MetaData, not_, or_, select

from mindscape.domain.memory.messages import MessagesWithdrawn
from mindscape.projections.folding import Batch, Name, Projection, fact_table

metadata = MetaData()

withdrawals = fact_table(
    "withdrawals",
    metadata,
    Column("occurred_us", BigInteger, nullable=False),
    Column("message", BigInteger, nullable=False),
    Column("scope", Name, nullable=False),
    Index("withdrawals_by_message", "workspace", "message"),
    Index("withdrawals_by_scope", "workspace", "scope", "position"),
)


class WithdrawalFold:
    def apply(self, batch: Batch) -> None:
        rows = [
            (e.position, e.occurred_us, m, e.payload.scope) for e in batch.events for m in e.payload.messages
        ]
        batch.append(withdrawals, rows)


WITHDRAWALS = Projection("withdrawals", 1, frozenset({MessagesWithdrawn.topic}), metadata, WithdrawalFold)

# Made once, since making an alias takes longer than the rest of the condition.
_SOME, _OWN = withdrawals.alias(), withdrawals.alias()


def unwithdrawn(message: ColumnElement[Any], workspace: str, position: int, cut: int) -> ColumnElement[bool]:
    """It costs nothing until a message has been withdrawn."""
    some, own = _SOME, _OWN
    any_withdrawn = select(some.c.position).where(some.c.workspace == workspace).exists()
    withdrawing = select(own.c.position).where(
        own.c.workspace == workspace,
        own.c.message == message,
        own.c.position <= position,
        own.c.occurred_us <= cut,
    )
    return or_(not_(any_withdrawn), not_(withdrawing.correlate_except(own).exists()))
