"""Rates, from the price list and from the owner."""

import msgspec
from sqlalchemy import BigInteger, Column, Connection, Index, MetaData, Text, select

from mindscape.domain.prices import Price, PriceBook, RateListed, RateSet, Tariff, price_of
from mindscape.projections.folding import Batch, Name, Projection, fact_table
from mindscape.projections.prebuilt import Prebuilt
from mindscape.projections.snapshot import Snapshot

metadata = MetaData()

rates = fact_table(
    "rates",
    metadata,
    Column("effective_us", BigInteger, nullable=False),
    Column("model", Name, nullable=False),
    Column("provider", Name),
    Column("edition", Text),
    Column("tariffs", Text, nullable=False),
    Index("rates_by_position", "workspace", "position"),
)

_TARIFFS = msgspec.json.Decoder(tuple[Tariff, ...])


class PriceFold:
    def apply(self, batch: Batch) -> None:
        rows = []
        for event in batch.events:
            it = price_of(event.position, event.occurred_us, event.payload)
            tariffs = msgspec.json.encode(it.tariffs).decode()
            rows.append((it.position, it.effective_us, it.model, it.provider, it.edition, tariffs))
        batch.append(rates, rows)


PRICES = Projection("prices", 1, frozenset({RateListed.topic, RateSet.topic}), metadata, PriceFold)


_KNOWN = Prebuilt(
    lambda it: select(rates).where(it.known(rates), rates.c.effective_us <= it.cut), PRICES.name
)


async def price_book(snapshot: Snapshot) -> PriceBook:
    return PriceBook(
        Price(
            row.position, row.effective_us, row.model, row.provider, row.edition, _TARIFFS.decode(row.tariffs)
        )
        for row in await _KNOWN.rows(snapshot)
    )


def listed_models(connection: Connection, workspace: str, edition: str) -> set[tuple[str | None, str]]:
    """The providers and models whose rates were copied from an edition of the price list."""
    statement = select(rates.c.provider, rates.c.model).where(
        rates.c.workspace == workspace, rates.c.edition == edition
    )
    return {(row.provider, row.model) for row in connection.execute(statement)}
