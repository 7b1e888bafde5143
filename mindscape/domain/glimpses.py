"""A glimpse: what one witness saw of a span, such as its start, its end or one streamed line of it.

Glimpses that name one call are merged into one span, whatever their order of arrival.
How calls, aliases and traces derive from a source's own ids is part of the stored format.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from hashlib import sha256
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import msgspec

from mindscape.domain.spans import Outcome, SpanBody, SpanLabel, SpanObserved, Tokens


class Witness(IntEnum):
    """Where two disagree, the higher is believed."""

    LOG = 1
    HOOK = 2
    OTLP = 3
    TRANSCRIPT = 4
    SELF = 5


class SpanGlimpsed(SpanObserved, frozen=True, gc=False):
    """It occurs at `start_ns`. One that saw no end has the outcome RUNNING, and ends at its start."""

    topic = "span.glimpsed"

    call: str = ""
    witness: Witness = Witness.LOG
    aliases: tuple[str, ...] = ()
    """Shared with the calls of other witnesses that may be this one under another name."""
    copy: bool = False
    """It stands in a transcript that repeats another's lines."""


def short_id(*parts: str) -> str:
    """A call, an alias or a span id, from what a source calls it."""
    return _digest(parts)[:16]


def long_id(*parts: str) -> str:
    """A trace id, likewise."""
    return _digest(parts)[:32]


def _digest(parts: Sequence[str]) -> str:
    return sha256("\0".join(parts).encode(errors="replace")).hexdigest()


class Part(NamedTuple):
    position: int
    glimpse: SpanGlimpsed


def _rank(part: Part) -> tuple[int, bool, int]:
    position, glimpse = part
    return -glimpse.witness, glimpse.copy, position


def gather(parts: Iterable[Part]) -> dict[str, list[Part]]:
    """The parts of each call, the most believed first, after joining calls that share an alias."""
    calls: dict[str, list[Part]] = defaultdict(list)
    for part in sorted(parts, key=_rank):
        calls[part.glimpse.call].append(part)
    if len(calls) > 1:
        joins = _joins(calls)
        for call in joins:
            into = call
            while into in joins:
                into = joins[into]
            calls[into] = sorted(calls[into] + calls.pop(call), key=_rank)
    return calls


def _joins(calls: dict[str, list[Part]]) -> dict[str, str]:
    """A call joins one of a higher witness: that with the most aliases in common, then the nearest in time.

    Each takes in one call of each witness, so the same words typed twice stay two prompts.
    """
    witness = {call: parts[0].glimpse.witness for call, parts in calls.items()}
    if len(set(witness.values())) == 1:
        return {}
    start = {call: min(part.glimpse.start_ns for part in parts) for call, parts in calls.items()}
    aliases = {call: {a for part in parts for a in part.glimpse.aliases} for call, parts in calls.items()}
    pairs = sorted(
        (-shared, -witness[high], abs(start[low] - start[high]), low, high)
        for low in calls
        for high in calls
        if witness[low] < witness[high] and (shared := len(aliases[low] & aliases[high]))
    )
    joins: dict[str, str] = {}
    taken: set[tuple[str, Witness]] = set()
    for *_, low, high in pairs:
        if low not in joins and (high, witness[low]) not in taken:
            joins[low] = high
            taken.add((high, witness[low]))
    return joins


_FILLED = (
    *("environment", "user_key", "provider", "model", "response_id", "tool", "tool_call_id"),
    *("project_key", "branch_key", "result_bytes"),
)
_filled = attrgetter(*_FILLED)
_end = attrgetter("end_ns")
_telling = attrgetter("witness", "run_id", "thread")
"""The same for the parts that one witness gave in one file."""


def merge(spans: Sequence[SpanObserved]) -> SpanObserved:
    """One span from its parts, the most believed first. Of tokens, the most that any part saw."""
    lead = spans[0]
    if len(spans) == 1:
        return lead
    start = min([span.start_ns for span in spans if _telling(span) == _telling(lead)])
    ends = [span for span in spans if span.outcome is not Outcome.RUNNING]
    last = max([span for span in ends if _telling(span) == _telling(ends[0])], key=_end, default=lead)
    filled: dict[str, Any] = {}
    own = _filled(lead)
    for span in spans[1:]:
        if (other := _filled(span)) != own:
            for name, value, known in zip(_FILLED, other, own, strict=True):
                if known is None and value is not None:
                    filled.setdefault(name, value)
    metered = [msgspec.structs.astuple(span.tokens) for span in spans if span.tokens is not None]
    return msgspec.structs.replace(
        lead,
        start_ns=start,
        end_ns=max(start, last.end_ns) if ends else start,
        outcome=last.outcome,
        cause_id=next((s.cause_id for s in spans if s.cause_id and s.trace_id == lead.trace_id), None),
        tokens=Tokens(*map(max, zip(*metered, strict=True))) if metered else None,
        changes=any(span.changes for span in spans),
        **filled,
    )


def merge_labels(labels: Sequence[SpanLabel]) -> SpanLabel:
    if len(labels) == 1:
        return labels[0]
    columns = zip(*map(msgspec.structs.astuple, labels), strict=True)
    values = [next(filter(None, column), column[0]) for column in columns]
    return SpanLabel(*values)


INPUT, OUTPUT, THINKING = "input.value", "output.value", "thinking"
"""The attributes under which a glimpse's body holds these."""


def merge_bodies(spans: Sequence[SpanObserved], bodies: Sequence[SpanBody]) -> SpanBody:
    """What was streamed is joined; of all else, the most believed stands."""
    if len(bodies) == 1:
        return bodies[0]
    attributes = {key: value for body in reversed(bodies) for key, value in body.attributes.items()}
    for key in (OUTPUT, THINKING):
        if key in attributes:
            pieces = [
                (s, b.attributes[key]) for s, b in zip(spans, bodies, strict=True) if key in b.attributes
            ]
            told = [
                (span.end_ns, str(text)) for span, text in pieces if _telling(span) == _telling(pieces[0][0])
            ]
            attributes[key] = "\n\n".join(dict.fromkeys(text for _, text in sorted(told, key=itemgetter(0))))
    return SpanBody(
        next((body.name for body in bodies if body.name), ""),
        attributes,
        next((body.resource for body in bodies if body.resource), {}),
        links=next((body.links for body in bodies if body.links), []),
        input=INPUT if INPUT in attributes else None,
        output=OUTPUT if OUTPUT in attributes else None,
    )
