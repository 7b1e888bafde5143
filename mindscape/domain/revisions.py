"""How a new glimpse revises the spans that earlier ones made, and their share of the totals.

The past may be viewed at any instant, and then only the glimpses that had occurred by it count. So a
glimpse revises its spans at its own time, and again at that of each later one that is already known.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mindscape.domain.counting import UNBILLED, UNMETERED, Share
from mindscape.domain.glimpses import Part, gather, merge
from mindscape.domain.prices import price_tier
from mindscape.domain.spans import MODEL_CALLS, Outcome, SpanKind, SpanObserved, Tokens

_NO_TOKENS = Tokens()


class Merged(NamedTuple):
    span: SpanObserved
    parts: tuple[int, ...]
    """The positions of its glimpses, the most believed first."""


class Revision(NamedTuple):
    """From `since` on, this is the call's span; if `withdrawn`, it has become part of another."""

    call: str
    since: int
    merged: Merged
    withdrawn: bool


class Owner(NamedTuple):
    """The span that a share belongs to."""

    trace_id: str
    span_id: str
    start: int
    service: str
    project_key: str | None
    branch_key: str | None


def owner_of(span: SpanObserved) -> Owner:
    return Owner(
        span.trace_id, span.span_id, span.start_ns // 1000, span.service, span.project_key, span.branch_key
    )


class Knot:
    """Glimpses that are tied together by their calls and aliases."""

    __slots__ = ("_states", "keys", "parts")

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.keys: set[str] = set()
        self._states: dict[int, dict[str, Merged]] = {}

    def tie(self, parts: list[Part]) -> None:
        """Take in glimpses that have been folded before."""
        self.parts += parts
        self.keys.update(key for _, glimpse in parts for key in (glimpse.call, *glimpse.aliases))
        self._states.clear()

    def add(self, part: Part) -> tuple[list[Revision], list[tuple[Owner, Share]]]:
        begun = part.glimpse.start_ns // 1000
        later = {time for each in self.parts if (time := each.glimpse.start_ns // 1000) > begun}
        before = [(time, self._state(time)) for time in (begun, *sorted(later))]
        self.tie([part])
        revisions: list[Revision] = []
        shares: list[tuple[Owner, Share]] = []
        revised: dict[str, Merged] = {}
        owed: Counter[tuple[Owner, Share]] = Counter()
        for time, old in before:
            new = self._state(time)
            change: Counter[tuple[Owner, Share]] = Counter()
            for call in sorted(old.keys() | new.keys() | revised.keys()):
                was, now = old.get(call), new.get(call)
                if was != now or call in revised:
                    revised[call] = now or was or revised[call]
                    revisions.append(Revision(call, time, revised[call], now is None))
                if was != now:
                    change.update(_shares(now))
                    change.subtract(_shares(was))
            for key in dict.fromkeys([*owed, *change]):
                if difference := change[key] - owed[key]:
                    share = key[1]._replace(begun=time, ended=max(time, key[1].ended))
                    shares += [(key[0], share if difference > 0 else share.negated())] * abs(difference)
            owed = change
        return revisions, shares

    def _state(self, time: int) -> dict[str, Merged]:
        if not self.parts:
            return {}
        if time not in self._states:
            calls = gather(part for part in self.parts if part.glimpse.start_ns // 1000 <= time)
            self._states[time] = {
                call: Merged(merge([part.glimpse for part in parts]), tuple(part.position for part in parts))
                for call, parts in calls.items()
            }
        return self._states[time]


def _shares(merged: Merged | None) -> Iterator[tuple[Owner, Share]]:
    """A prompt counts from its start, since its span lasts the whole turn. So does a call without an end."""
    if merged is None:
        return
    span = merged.span
    owner, failed, own = owner_of(span), span.outcome is Outcome.ERROR, span.tokens or _NO_TOKENS
    tier = price_tier(own) if span.tokens is not None else UNBILLED if failed else UNMETERED
    place = (span.agent, span.provider, span.model, span.tool, tier)
    is_call = span.tokens is not None or (span.kind in MODEL_CALLS and span.outcome is not Outcome.RUNNING)
    results = (
        *(int(is_call), int(span.kind is SpanKind.TOOL), int(failed)),
        *(own.input, own.cache_read, own.cache_write, own.output, own.cache_write_1h, own.reasoning),
    )
    start, end, is_prompt = owner.start, span.end_ns // 1000, span.kind is SpanKind.PROMPT
    if is_prompt or not any(results):
        yield owner, Share(start, start, *place, 1, int(is_prompt))
    if any(results):
        yield owner, Share(start, end, *place, int(not is_prompt), 0, *results)
