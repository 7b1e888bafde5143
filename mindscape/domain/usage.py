"""Totals of spans, calls, tokens and cost."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from decimal import Decimal
from operator import add

from mindscape.domain.prices import CostParts, Rate
from mindscape.domain.spans import Tokens

_FREE = CostParts()


@dataclass(slots=True)
class Usage:
    spans: int = 0
    prompts: int = 0
    llm_calls: int = 0
    tool_calls: int = 0
    errors: int = 0
    input_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cache_write_one_hour_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0
    unpriced_calls: int = 0
    unbilled_calls: int = 0
    parts: CostParts = _FREE

    def add_calls(self, calls: int, tokens: Tokens, rate: Rate | None) -> None:
        self.llm_calls += calls
        self.input_tokens += tokens.input
        self.cache_read_tokens += tokens.cache_read
        self.cache_write_tokens += tokens.cache_write
        self.cache_write_one_hour_tokens += tokens.cache_write_1h
        self.output_tokens += tokens.output
        self.reasoning_tokens += tokens.reasoning
        if rate is None:
            self.unpriced_calls += calls
        else:
            self.parts = CostParts(*map(add, self.parts, rate.parts(tokens, calls)))

    def add_unbilled(self, calls: int) -> None:
        self.llm_calls += calls
        self.unbilled_calls += calls

    @property
    def priced(self) -> Decimal:
        return sum(self.parts, Decimal(0))

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens + self.output_tokens

    @property
    def cost_usd(self) -> Decimal | None:
        """None when nothing could be priced: an unknown cost must never read as zero."""
        if 0 < self.unpriced_calls == self.llm_calls - self.unbilled_calls and not self.priced:
            return None
        return self.priced


_AMOUNTS = [field.name for field in fields(Usage) if field.name != "parts"]


def summed(usages: Iterable[Usage]) -> Usage:
    total = Usage()
    for usage in usages:
        for name in _AMOUNTS:
            setattr(total, name, getattr(total, name) + getattr(usage, name))
        total.parts = CostParts(*map(add, total.parts, usage.parts))
    return total
