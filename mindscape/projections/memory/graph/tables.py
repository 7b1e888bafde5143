"""`position` is that of the event that understood a message, and `slot` a finding's place in it."""

from enum import IntEnum

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Index,
    Integer,
    MetaData,
    SmallInteger,
    Table,
    literal_column,
)
from sqlalchemy.sql.schema import SchemaItem

from mindscape.domain.memory.graph.confidence import FOREIGN_SOURCES
from mindscape.projections.folding import Name, fact_table

metadata = MetaData()


class Standing(IntEnum):
    SKIPPED = 0
    """Kept only so that erasing or reprocessing an entity finds the message."""
    KEPT = 1
    PROMOTING = 2


def is_own(factors: ColumnElement[int]) -> ColumnElement[bool]:
    """Whether a finding is not foreign, by the source among its packed factors."""
    source = factors.op(">>")(literal_column("8")).self_group().op("&")(literal_column("255"))
    return source.self_group().not_in([literal_column(str(it)) for it in FOREIGN_SOURCES])


def _found(name: str, *columns: SchemaItem) -> Table:
    return fact_table(
        name,
        metadata,
        Column("message", BigInteger, nullable=False),
        Column("occurred_us", BigInteger, nullable=False),
        *columns,
        Index(f"{name}_by_message", "workspace", "message"),
    )


mentions = _found(
    "mentions",
    Column("factors", BigInteger, nullable=False),
    Column("day", Integer),
    Column("slot", SmallInteger, nullable=False),
    Column("standing", SmallInteger, nullable=False),
    Column("length", SmallInteger, nullable=False),
    Column("aliased", Boolean, nullable=False),
    Column("scope", Name, nullable=False),
    Column("entity", Name, nullable=False),
    Column("named", Name, nullable=False),
    Column("kind", Name, nullable=False),
    Index("mentions_by_entity", "workspace", "entity", "standing"),
    Index("mentions_by_scope", "workspace", "scope", "occurred_us"),
)

names = _found(
    "names",
    Column("key", Name, nullable=False),
    Column("role", Name, nullable=False),
    Column("entity", Name, nullable=False),
    Column("named", Name, nullable=False),
    Index("names_by_key", "workspace", "key", "role", "entity", "named"),
)

statements = _found(
    "statements",
    Column("claim", BigInteger, nullable=False),
    Column("since_us", BigInteger, nullable=False),
    Column("latest_us", BigInteger, nullable=False),
    Column("factors", BigInteger, nullable=False),
    Column("slot", SmallInteger, nullable=False),
    Column("denied", Boolean, nullable=False),
    Column("subject", Name, nullable=False),
    Column("subject_named", Name, nullable=False),
    Column("relation", Name, nullable=False),
    Column("object", Name, nullable=False),
    Column("object_named", Name, nullable=False),
    Index("statements_by_claim", "workspace", "claim"),
    Index("statements_by_subject", "workspace", "subject", "relation"),
    Index("statements_by_object", "workspace", "object"),
)

sentences = _found(
    "sentences",
    Column("digest", BigInteger, nullable=False),
    Index("sentences_by_digest", "workspace", "digest"),
)

rereadings = _found("rereadings")

corrections = fact_table(
    "corrections",
    metadata,
    Column("occurred_us", BigInteger, nullable=False),
    Column("scope", Name, nullable=False),
    Column("nightly", Boolean, nullable=False),
    Index("corrections_by_scope", "workspace", "scope", "position"),
)

promotions = fact_table(
    "promotions",
    metadata,
    Column("occurred_us", BigInteger, nullable=False),
    Column("scope", Name, nullable=False),
    Column("entity", Name, nullable=False),
    Index("promotions_by_entity", "workspace", "scope", "entity"),
)

# A seat is taken by a row with the sign 1, and left by one with -1. Both are seen through its message.
seats = _found(
    "seats",
    Column("sign", SmallInteger, nullable=False),
    Column("scope", Name, nullable=False),
    Column("entity", Name, nullable=False),
    Column("community", Name, nullable=False),
    Index("seats_by_entity", "workspace", "scope", "entity"),
)

FINDINGS = (mentions, names, statements, sentences, rereadings)
