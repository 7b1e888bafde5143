"""Rates copied into events must price every listed model as the library itself would."""

from datetime import UTC, datetime

from genai_prices import Usage
from genai_prices.data import providers
from genai_prices.types import TieredPrices

from mindscape.domain.instants import to_micros
from mindscape.domain.prices import CONTEXT_STEPS, SLOT, Price, PriceBook, price_tier
from mindscape.domain.spans import Tokens
from mindscape.infrastructure.price_list import GenaiPrices

INSTANTS = [datetime(2025, 5, 1, 2, 7, tzinfo=UTC), datetime(2026, 12, 1, 16, 30, tzinfo=UTC)]
CALLS = [Tokens(10, 8000, 990, 50), Tokens(200_000, 0, 0, 7), Tokens(200_000, 90_000, 1, 7)]


def book(provider, model):
    history = GenaiPrices().history(provider, model)
    return PriceBook(Price(1, to_micros(day), model, provider, "x", tariffs) for day, tariffs in history)


def test_every_listed_model_costs_what_the_library_says():
    compared, wrong = 0, []
    for provider in providers:
        for model in provider.models:
            if provider.find_model(model.id) is not model:
                continue
            prices = book(provider.id, model.id)
            for at in INSTANTS:
                for tokens in CALLS:
                    if (
                        rate := prices.rate(provider.id, model.id, price_tier(tokens), to_micros(at))
                    ) is None:
                        continue
                    usage = Usage(
                        input_tokens=tokens.context,
                        cache_read_tokens=tokens.cache_read,
                        cache_write_tokens=tokens.cache_write,
                        output_tokens=tokens.output,
                    )
                    compared += 1
                    theirs = model.calc_price(usage, provider, genai_request_timestamp=at).total_price
                    if round(rate.cost(tokens, 1) - theirs, 18):
                        wrong.append((provider.id, model.id))
    assert wrong == []
    assert compared > 10_000


def test_rollups_are_fine_enough_for_every_tier_and_time_of_day_in_the_list():
    steps, minutes = set(), set()
    for model in (model for provider in providers for model in provider.models):
        conditions = model.prices if isinstance(model.prices, list) else []
        for price in [each.prices for each in conditions] or [model.prices]:
            tiered = (value for value in vars(price).values() if isinstance(value, TieredPrices))
            steps |= {tier.start for value in tiered for tier in value.tiers}
        for constraint in (each.constraint for each in conditions if hasattr(each.constraint, "start_time")):
            minutes |= {constraint.start_time.minute, constraint.end_time.minute}
    assert steps <= set(CONTEXT_STEPS), "Add the new steps, and raise the traces projection's version."
    assert {minute * 60_000_000 % SLOT for minute in minutes} == {0}


def test_a_model_is_found_behind_a_prefix_or_a_wrong_provider():
    assert book(None, "mistral/mistral-small-latest").prices
    assert book("langchain", "claude-sonnet-4-5").prices
    assert book("groq.chat", "llama-3.3-70b-versatile").prices
    assert book("Google", "models/gemini-2.5-flash").prices
    assert book(None, "text-embedding-3-small").prices
    assert not book("test", "no-such-model").prices


def test_a_model_on_the_users_own_machine_has_no_list_price():
    for provider, model in (
        ("ollama", "mistral-nemo"),
        ("openai", "deepseek-r1:8b"),
        (None, "ollama/mistral-nemo"),
    ):
        assert not book(provider, model).prices
