"""How a new glimpse revises the spans that earlier ones made, and their share of the totals.

The past may be viewed at any instant, and then only the glimpses that had occurred by it count. So a
glimpse revises its spans at its own time, and again at that of each later one that is already known.
"""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import astuple

from mindscape.domain.counting import UNBILLED, UNMETERED, Share
from mindscape.domain.glimpses import Part, gather, merge
from mindscape.domain.prices import price_tier
from mindscape.domain.spans import MODEL_CALLS, Outcome, SpanKind, SpanObserved


class Owner(NamedTuple):
    """The span that a share belongs to."""

    trace_id: str
    span_id: str
    start: int
    service: str
    project_key: str | None
    branch_key: str | None


Entry = tuple[Owner, Share]


class Merged(NamedTuple):
    span: SpanObserved
    parts: tuple[int, ...]
    """The positions of its glimpses, the most believed first."""
    shares: list[Entry]


class Revision(NamedTuple):
    """From `since` on, this is the call's span; if `withdrawn`, it has become part of another."""

    call: str
    since: int
    merged: Merged
    withdrawn: bool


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

    def add(self, part: Part) -> tuple[list[Revision], list[Entry]]:
        begun = part.glimpse.start_ns // 1000
        later = {time for each in self.parts if (time := each.glimpse.start_ns // 1000) > begun}
        before = [(time, self._state(time)) for time in (begun, *sorted(later))]
        self.tie([part])
        revisions: list[Revision] = []
        shares: list[Entry] = []
        revised: dict[str, Merged] = {}
        given: list[Entry] = []
        taken: list[Entry] = []
        for time, old in before:
            new = self._state(time)
            # What this glimpse adds and withdraws from this instant on, in place of what it did before it.
            plus, minus, given, taken = taken, given, [], []
            for call in sorted({*old, *new, *revised}):
                was, now = old.get(call), new.get(call)
                changed = was is None or now is None or was.parts != now.parts
                if changed or call in revised:
                    revised[call] = now or was or revised[call]
                    revisions.append(Revision(call, time, revised[call], now is None))
                if changed:
                    given += now.shares if now else ()
                    taken += was.shares if was else ()
            shares += _difference(plus + given, minus + taken, time)
        return revisions, shares

    def _state(self, time: int) -> dict[str, Merged]:
        if not self.parts:
            return {}
        if time not in self._states:
            calls = gather([part for part in self.parts if part.glimpse.start_ns // 1000 <= time])
            self._states[time] = {call: _merged(parts) for call, parts in calls.items()}
        return self._states[time]


def _difference(plus: list[Entry], minus: list[Entry], time: int) -> Iterator[Entry]:
    for entry in minus:
        if entry in plus:
            plus.remove(entry)
        else:
            yield entry[0], _from(entry[1], time).negated()
    for owner, share in plus:
        yield owner, _from(share, time)


def _from(share: Share, time: int) -> Share:
    return share if share.begun == time else share._replace(begun=time, ended=max(time, share.ended))


def _merged(parts: list[Part]) -> Merged:
    positions, glimpses = zip(*parts, strict=True)
    span = merge(glimpses)
    return Merged(span, positions, _shares(span))


def _shares(span: SpanObserved) -> list[Entry]:
    """A prompt counts from its start, since its span lasts the whole turn. So does a call without an end."""
    kind, tokens, failed = span.kind, span.tokens, span.outcome is Outcome.ERROR
    tier = price_tier(tokens) if tokens is not None else UNBILLED if failed else UNMETERED
    place = (span.agent, span.provider, span.model, span.tool, tier)
    is_call = tokens is not None or (kind in MODEL_CALLS and span.outcome is not Outcome.RUNNING)
    results = (int(is_call), int(kind is SpanKind.TOOL), int(failed), *(astuple(tokens) if tokens else ()))
    owner, is_prompt = owner_of(span), kind is SpanKind.PROMPT
    shares = []
    if is_prompt or not any(results):
        shares.append((owner, Share(owner.start, owner.start, *place, 1, int(is_prompt))))
    if any(results):
        shares.append(
            (owner, Share(owner.start, span.end_ns // 1000, *place, int(not is_prompt), 0, *results))
        )
    return shares
