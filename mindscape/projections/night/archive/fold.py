"""A row for each use and each archiving. They are reached only through messages that are seen."""

from sqlalchemy import BigInteger, Column, Index, MetaData, Table

from mindscape.domain.night.salience import EntitiesArchived, MessagesArchived, MessagesRenewed
from mindscape.projections.folding import Batch, Name, Projection, fact_table

metadata = MetaData()


def _table(name: str, subject: Column[int] | Column[str], *more: Column[int]) -> Table:
    return fact_table(
        name,
        metadata,
        Column("occurred_us", BigInteger, nullable=False),
        Column("scope", Name, nullable=False),
        subject,
        *more,
        Index(f"{name}_by_{subject.name}", "workspace", "scope", subject.name),
    )


def _line() -> Column[int]:
    return Column("unused_since_us", BigInteger, nullable=False)


renewals = _table("renewals", Column("message", BigInteger, nullable=False))
archived_messages = _table("archived_messages", Column("message", BigInteger, nullable=False), _line())
archived_entities = _table("archived_entities", Column("entity", Name, nullable=False), _line())


class ArchiveFold:
    def apply(self, batch: Batch) -> None:
        for event in batch.events:
            what = event.payload
            head = (event.position, event.occurred_us, what.scope)
            match what:
                case MessagesRenewed(messages=messages):
                    batch.append(renewals, [(*head, each) for each in messages])
                case MessagesArchived(messages=messages, unused_since_us=line):
                    batch.append(archived_messages, [(*head, each, line) for each in messages])
                case EntitiesArchived(entities=entities, unused_since_us=line):
                    batch.append(archived_entities, [(*head, each, line) for each in entities])


ARCHIVE = Projection(
    "archive",
    1,
    frozenset({MessagesRenewed.topic, MessagesArchived.topic, EntitiesArchived.topic}),
    metadata,
    ArchiveFold,
)
