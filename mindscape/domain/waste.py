"""Money that a conversation spent twice: on caches written again, and on large results read again.

A thread is the calls that build on one context: a run's own, or one subagent's. Times are microseconds.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from itertools import accumulate
from typing import NamedTuple

from mindscape.domain.instants import FOREVER, MINUTE, SECOND
from mindscape.domain.prices import Rate
from mindscape.domain.spans import Tokens
from mindscape.domain.wording import lapse

BYTES_PER_TOKEN = 4
LEAST_REWRITE = 1024
"""Tokens. Providers cache nothing shorter."""

SHORT_LIFE, LONG_LIFE = 5 * MINUTE, 60 * MINUTE


class Call(NamedTuple):
    trace_id: str
    span_id: str
    start: int
    model: str | None
    tokens: Tokens
    rate: Rate | None
    chosen: bool
    """Whether the filter asks for it. The others are here because they came before or after."""


class Result(NamedTuple):
    trace_id: str
    parts: tuple[int, ...]
    end: int
    size: int


@dataclass
class Thread:
    """Its calls and compactions are in the order of time."""

    subagent: bool
    calls: list[Call] = field(default_factory=list)
    compactions: list[int] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)

    def compacted_after(self, instant: int) -> int:
        index = bisect_right(self.compactions, instant)
        return self.compactions[index] if index < len(self.compactions) else FOREVER


class RewriteCause(StrEnum):
    COMPACTION = "compaction"
    MODEL_CHANGE = "model_change"
    PAUSE = "pause"
    CONTEXT_CHANGE = "context_change"


class Rewrite(NamedTuple):
    call: Call
    previous: Call
    tokens: int
    one_hour_tokens: int
    extra: Decimal | None
    cause: RewriteCause
    life: int

    @property
    def pause(self) -> float:
        return (self.call.start - self.previous.start) / SECOND

    @property
    def explanation(self) -> str:
        match self.cause:
            case RewriteCause.COMPACTION:
                return "A compaction replaced the conversation."
            case RewriteCause.MODEL_CHANGE:
                return f"The model changed from {self.previous.model} to {self.call.model}."
            case RewriteCause.PAUSE:
                life = "one-hour" if self.life == LONG_LIFE else "five-minute"
                return f"A pause of {lapse(self.pause)} outlasted the {life} cache."
        return "Something earlier in the context changed, or the provider dropped its cache."


def rewrites(thread: Thread) -> Iterator[Rewrite]:
    """Calls that paid again for what the call before them had had in the cache."""
    previous, life = None, SHORT_LIFE
    for call in thread.calls:
        own = call.tokens
        # OpenAI charges for no write: what its cache has lost is paid for as plain input.
        unwritten = previous is not None and not previous.tokens.cache_write and previous.model == call.model
        if not (own.cache_read or own.cache_write or unwritten):
            continue
        if previous is not None and call.chosen:
            lost = previous.tokens.cache_read + previous.tokens.cache_write - own.cache_read
            if own.cache_write:
                again = min(lost, own.cache_write)
                paid = Tokens(cache_write=again, cache_write_1h=again * own.cache_write_1h // own.cache_write)
            else:
                again = min(lost, own.input) if unwritten else 0
                paid = Tokens(input=again)
            if again >= LEAST_REWRITE:
                rate, read = call.rate, Tokens(cache_read=again)
                extra = None if rate is None else rate.cost(paid, 0) - rate.cost(read, 0)
                cause = _cause(thread, previous, call, life)
                yield Rewrite(call, previous, again, paid.cache_write_1h, extra, cause, life)
        if own.cache_write:
            life = LONG_LIFE if 2 * own.cache_write_1h > own.cache_write else SHORT_LIFE
        previous = call


def _cause(thread: Thread, previous: Call, call: Call, life: int) -> RewriteCause:
    if thread.compacted_after(previous.start) <= call.start:
        return RewriteCause.COMPACTION
    if previous.model != call.model:
        return RewriteCause.MODEL_CHANGE
    return RewriteCause.PAUSE if call.start - previous.start > life else RewriteCause.CONTEXT_CHANGE


class Burden(NamedTuple):
    result: Result
    tokens: int
    readers: int
    cost: Decimal | None


def burdens(thread: Thread) -> Iterator[Burden]:
    """Estimates: each later call is taken to read a result whole, until a compaction drops it."""
    if not thread.results:
        return
    starts = [call.start for call in thread.calls]
    prices = [_reading_price(call) for call in thread.calls]
    paid = list(accumulate((price or Decimal(0) for price in prices), initial=Decimal(0)))
    priced = list(accumulate((price is not None for price in prices), initial=0))
    for result in thread.results:
        first = bisect_left(starts, result.end)
        stop = bisect_left(starts, thread.compacted_after(result.end))
        # An agent may cut a result short before the model sees it.
        tokens = result.size // BYTES_PER_TOKEN
        if first < stop:
            tokens = min(tokens, thread.calls[first].tokens.context)
        unknown = first < stop and priced[first] == priced[stop]
        yield Burden(result, tokens, stop - first, None if unknown else tokens * (paid[stop] - paid[first]))


def _reading_price(call: Call) -> Decimal | None:
    """Of one token of a call's history."""
    if call.rate is None:
        return None
    cached = call.tokens.cache_read or call.tokens.cache_write
    return call.rate.cost(Tokens(cache_read=1) if cached else Tokens(input=1), 0)
