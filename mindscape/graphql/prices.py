from datetime import datetime
from decimal import Decimal
from typing import Annotated

import strawberry

from mindscape.application.prices import set_price
from mindscape.domain import prices as domain
from mindscape.domain.access import Right
from mindscape.domain.instants import from_micros
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.receipts import Receipt, receipt_for
from mindscape.graphql.scalars import BigInt


@object_type
class Price:
    """One rate of a model, in US dollars per million tokens. The owner's rates come before the list's."""

    model: str = described("As spans name it.")
    provider: str | None = described("As spans name it. An owner's rate without one covers every provider.")
    source: str = described("`owner`, or the edition of the price list.")
    position: BigInt = described("Of the event that recorded it.")
    effective_from: datetime | None = described("Null for the beginning of time.")
    from_minute: int = described("The minute of the UTC day from which it applies, until the next rate's.")
    above_tokens: int = described("It applies to calls whose whole input exceeds this.")
    input: Decimal = described("Uncached input.")
    output: Decimal = described("Output.")
    cache_read: Decimal | None = described("Null means the input's price.")
    cache_write: Decimal | None = described("Null means the input's price.")
    cache_write_one_hour: Decimal | None = described("Null means the price of other cache writes.")
    thousand_calls: Decimal | None = described("A fee for each thousand calls, beside the tokens.")


def price_types(book: domain.PriceBook) -> list[Price]:
    ordered = sorted(book.prices, key=lambda price: (price.model, price.effective_us, price.position))
    return [
        Price(
            model=price.model,
            provider=price.provider,
            source=price.edition or "owner",
            position=BigInt(price.position),
            effective_from=from_micros(price.effective_us) if price.effective_us else None,
            from_minute=tariff.from_minute,
            above_tokens=rate.above,
            input=rate.input,
            output=rate.output,
            cache_read=rate.cache_read,
            cache_write=rate.cache_write,
            cache_write_one_hour=rate.cache_write_1h,
            thousand_calls=rate.thousand_calls,
        )
        for price in ordered
        for tariff in price.tariffs
        for rate in tariff.rates
    ]


@input_type
class SetPriceInput:
    """A rate in US dollars per million tokens."""

    model: str = described("As spans name it, in any case.")
    input: Decimal = described("Uncached input.")
    output: Decimal = described("Output.")
    cache_read: Decimal | None = described("The input's price, if left out.", default=None)
    cache_write: Decimal | None = described("The input's price, if left out.", default=None)
    cache_write_one_hour: Decimal | None = described("That of other cache writes, if left out.", default=None)
    provider: str | None = described("Every provider, if left out.", default=None)
    effective_from: datetime | None = described(
        "A whole quarter-hour; all history, if left out.", default=None
    )


@object_type
class PriceMutations:
    @resolver
    async def set_price(
        self, info: strawberry.Info, input: Annotated[SetPriceInput, argument("The rate.")]
    ) -> Receipt:
        """Price a model's calls from a date on, past calls included. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.ADMINISTER)
        workspace = caller.services.workspaces.get(owner.workspace)
        rate = domain.Rate(
            input.input, input.output, input.cache_read, input.cache_write, input.cache_write_one_hour
        )
        return await receipt_for(
            lambda: set_price(
                workspace, input.model, input.provider, rate, input.effective_from, cause_of(owner)
            )
        )
