"""Rates, which are events, and the cost of tokens, which is computed on read."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from msgspec import Struct

from mindscape.domain.errors import Refused
from mindscape.domain.events import OBSERVED, SYSTEM, Cause, Event, Payload, stream_id
from mindscape.domain.instants import DAY, EPOCH, MINUTE, to_micros
from mindscape.domain.spans import Tokens
from mindscape.domain.text import checked_name

SLOT = 15 * MINUTE
"""Usage is rolled up by quarter-hour: every time zone's midnight and every change of rate falls on one."""

CONTEXT_STEPS = (32_000, 100_000, 128_000, 199_999, 200_000, 256_000, 272_000, 512_000, 524_288)
"""Every context size above which some model costs more. A test holds this against the price list."""

_MILLION = Decimal(1_000_000)


def price_tier(tokens: Tokens) -> int:
    """The highest step that a call's context exceeds. It is the same whichever rate comes to apply."""
    passed = bisect_left(CONTEXT_STEPS, tokens.context)
    return CONTEXT_STEPS[passed - 1] if passed else 0


class CostParts(NamedTuple):
    """A cost by what it paid for. The parts do not overlap."""

    input: Decimal = Decimal(0)
    cache_read: Decimal = Decimal(0)
    cache_write: Decimal = Decimal(0)
    cache_write_1h: Decimal = Decimal(0)
    output: Decimal = Decimal(0)
    fees: Decimal = Decimal(0)


class Rate(Struct, frozen=True, omit_defaults=True):
    """US dollars per million tokens, for calls whose context exceeds `above`."""

    input: Decimal
    output: Decimal
    cache_read: Decimal | None = None
    cache_write: Decimal | None = None
    cache_write_1h: Decimal | None = None
    thousand_calls: Decimal | None = None
    above: int = 0

    def cost(self, tokens: Tokens, calls: int) -> Decimal:
        return sum(self.parts(tokens, calls), Decimal(0))

    def parts(self, tokens: Tokens, calls: int) -> CostParts:
        read = self.input if self.cache_read is None else self.cache_read
        write = self.input if self.cache_write is None else self.cache_write
        long_write = write if self.cache_write_1h is None else self.cache_write_1h
        return CostParts(
            tokens.input * self.input / _MILLION,
            tokens.cache_read * read / _MILLION,
            (tokens.cache_write - tokens.cache_write_1h) * write / _MILLION,
            tokens.cache_write_1h * long_write / _MILLION,
            tokens.output * self.output / _MILLION,
            calls * 1000 * (self.thousand_calls or 0) / _MILLION,
        )


class Tariff(Struct, frozen=True, omit_defaults=True):
    """The rates from a minute of the UTC day until the next tariff's, by rising context size."""

    rates: tuple[Rate, ...]
    from_minute: int = 0


class RateListed(Payload, frozen=True):
    """A copy from one edition of the public price list. The event occurs when the rate takes effect."""

    topic = "rate.listed"

    model: str
    edition: str
    tariffs: tuple[Tariff, ...]
    provider: str | None = None


class RateSet(Payload, frozen=True):
    """The owner's rate. The event occurs when the rate takes effect."""

    topic = "rate.set"

    model: str
    rate: Rate
    provider: str | None = None


def list_rate(listed: RateListed, effective: datetime) -> Event[RateListed]:
    group = f"{listed.provider or ''}\0{listed.model}"
    id = stream_id("genai-prices", group, f"{listed.edition}\0{to_micros(effective)}")
    return Event(id, OBSERVED, listed, effective, SYSTEM)


def set_rate(
    id: UUID, model: str, provider: str | None, rate: Rate, effective: datetime | None, cause: Cause
) -> Event[RateSet]:
    for name in ("input", "output", "cache_read", "cache_write", "cache_write_1h"):
        amount = getattr(rate, name)
        if amount is not None and not (amount.is_finite() and 0 <= amount <= _MILLION):
            label = name.replace("_", " ")
            raise Refused(
                f"The {label} price must be from 0 to 1000000 dollars a million tokens.", field=name
            )
    effective = effective or EPOCH
    if effective < EPOCH or effective.year > 9000 or to_micros(effective) % SLOT:
        raise Refused(
            "A price takes effect on a whole quarter-hour, in 1970 or later.", field="effective_from"
        )
    provider = None if provider is None else checked_name(provider, "provider")
    return Event(id, 1, RateSet(checked_name(model, "model"), rate, provider), effective, cause.actor)


@dataclass(frozen=True)
class Price:
    """A rate in force from an instant. `edition` is that of the price list, or None for the owner's."""

    position: int
    effective_us: int
    model: str
    provider: str | None
    edition: str | None
    tariffs: tuple[Tariff, ...]


def price_of(position: int, effective_us: int, rate: RateListed | RateSet) -> Price:
    if isinstance(rate, RateListed):
        return Price(position, effective_us, rate.model, rate.provider, rate.edition, rate.tariffs)
    return Price(position, effective_us, rate.model, rate.provider, None, (Tariff((rate.rate,)),))


class PriceBook:
    """The owner's rates from their dates on; otherwise those of the edition copied last."""

    def __init__(self, prices: Iterable[Price]) -> None:
        ordered = sorted(prices, key=lambda price: price.position)
        editions = {(p.provider, p.model): p.edition for p in ordered if p.edition is not None}
        self.prices = [p for p in ordered if p.edition in (None, editions.get((p.provider, p.model)))]
        self._by_model: dict[str, list[Price]] = defaultdict(list)
        for price in self.prices:
            self._by_model[price.model.lower()].append(price)

    @property
    def changes(self) -> list[int]:
        """The instants at which any rate changes."""
        return sorted({price.effective_us for price in self.prices})

    @property
    def hourly_models(self) -> list[str]:
        """The models whose rate depends on the time of day."""
        return sorted({price.model.lower() for price in self.prices if len(price.tariffs) > 1})

    def rate(self, provider: str | None, model: str | None, tier: int, at_us: int) -> Rate | None:
        candidates = [
            price
            for price in self._by_model.get((model or "").lower(), ())
            if price.effective_us <= at_us and _covers(price, provider)
        ]
        if not candidates:
            return None
        price = max(candidates, key=lambda p: (p.edition is None, p.effective_us, p.position))
        minute = at_us % DAY // MINUTE
        tariff = next(tariff for tariff in reversed(price.tariffs) if tariff.from_minute <= minute)
        return next((rate for rate in reversed(tariff.rates) if rate.above <= tier), None)


def _covers(price: Price, provider: str | None) -> bool:
    if price.edition is not None:
        return price.provider == provider
    return price.provider is None or price.provider.lower() == (provider or "").lower()
