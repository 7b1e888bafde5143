"""Rates from genai-prices' bundled data. Nothing is fetched."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING

from mindscape.domain.instants import EPOCH, MINUTE
from mindscape.domain.prices import SLOT, Rate, Tariff

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, ModelPrice

_FIELDS = {
    "input": "input_mtok",
    "output": "output_mtok",
    "cache_read": "cache_read_mtok",
    "cache_write": "cache_write_mtok",
    "cache_write_1h": "cache_write_1h_mtok",
    "thousand_calls": "requests_kcount",
}

# A model on the user's own machine does not cost what its maker's service charges.
_SELF_HOSTED = {
    "ollama",
    "ollama_chat",
    "lmstudio",
    "lm_studio",
    "llama",
    "llamacpp",
    "vllm",
    "hosted_vllm",
    "localai",
}
_OLLAMA_TAG = re.compile(r":(latest|[\d.]+b\b)")


class GenaiPrices:
    """The library is imported when first needed, since that takes a third of a second."""

    @cached_property
    def edition(self) -> str:
        return f"genai-prices {version('genai-prices')}"

    def history(self, provider: str | None, model: str) -> Sequence[tuple[datetime, tuple[Tariff, ...]]]:
        found = _find(provider, model)
        if found is None:
            return []
        conditions = found.prices if isinstance(found.prices, list) else []
        dates = (getattr(each.constraint, "start_date", None) for each in conditions)
        changes = sorted({EPOCH, *(datetime.combine(date, time(), UTC) for date in dates if date)})
        periods = [(day, tuple(_tariffs(found, day))) for day in changes]
        return periods if any(tariff.rates for _, tariffs in periods for tariff in tariffs) else []


def _find(provider: str | None, model: str) -> "ModelInfo | None":
    from genai_prices.data_snapshot import get_snapshot

    # The Vercel SDK names a provider's API too: `groq.chat`.
    vendor = provider and provider.lower().partition(".")[0]
    prefix, _, rest = model.partition("/")
    if vendor in _SELF_HOSTED or prefix.lower() in _SELF_HOSTED or _OLLAMA_TAG.search(model):
        return None
    attempts = [(provider, model), (vendor, model)]
    if rest:
        attempts += [(prefix, rest), (vendor, rest)]
    # Senders name the SDK as often as the vendor, so the model's own name has the last word.
    attempts += [(None, model), ("openai", model)]
    if "anthropic.claude" in model:
        attempts.append(("aws", model))
    for provider_id, name in attempts:
        try:
            return get_snapshot().find_provider_model(name, None, provider_id, None)[1]
        except LookupError:
            continue
    return None


def _tariffs(model: "ModelInfo", day: datetime) -> Iterator[Tariff]:
    previous = None
    for minute in range(0, 24 * 60, SLOT // MINUTE):
        price = model.get_prices(day + timedelta(minutes=minute))
        if price is not previous:
            yield Tariff(_rates(price), minute)
        previous = price


def _rates(price: "ModelPrice") -> tuple[Rate, ...]:
    listed = {name: getattr(price, key) for name, key in _FIELDS.items() if getattr(price, key) is not None}
    if not listed.keys() & {"input", "output"} and any(value is not None for value in vars(price).values()):
        return ()  # Billed by the second or the page, which tokens say nothing about.
    steps = {
        tier.start for value in listed.values() if not isinstance(value, Decimal) for tier in value.tiers
    }
    rates = []
    for step in sorted({0} | steps):
        amounts = {"input": Decimal(0), "output": Decimal(0)}
        for name, value in listed.items():
            if isinstance(value, Decimal):
                amounts[name] = value
            else:
                amounts[name] = next((t.price for t in reversed(value.tiers) if t.start <= step), value.base)
        rates.append(Rate(**amounts, above=step))
    return tuple(rates)
