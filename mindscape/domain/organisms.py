"""An organism is an agent or a service. Its state follows from its spans and the instant viewed."""

from dataclasses import dataclass
from enum import StrEnum

from mindscape.domain.instants import MINUTE, SECOND
from mindscape.domain.spans import MODEL_CALLS, Outcome, SpanKind, SpanObserved

GLOW = 3 * SECOND
"""OTLP sends only finished spans, so a span lights its organism for this long afterwards."""

ALARM = MINUTE
"""How long a failure shows, if nothing follows it."""

SILENT_AFTER = 90
"""Seconds without a word until a reported state is no longer believed, unless a registration says."""


class Zone(StrEnum):
    """In order of precedence: an organism lives in the first zone that any of its spans suggests."""

    THINKING = "thinking"
    LISTENING = "listening"
    ACTING = "acting"


class OrganismState(StrEnum):
    IDLE = "idle"
    ACTIVE = "active"
    PROCESSING = "processing"
    WAITING = "waiting"
    BLOCKED = "blocked"


def zone_of(span: SpanObserved) -> Zone:
    if span.kind in MODEL_CALLS or span.kind is SpanKind.AGENT or span.agent is not None:
        return Zone.THINKING
    return Zone.LISTENING if span.inbound else Zone.ACTING


@dataclass(frozen=True)
class Work:
    """One span, as far as its organism's state needs it. Times are microseconds."""

    trace_id: str
    name: str
    kind: SpanKind
    outcome: Outcome
    start: int
    end: int


@dataclass(frozen=True)
class Signs:
    running: Work | None = None
    finished: Work | None = None
    paused: Work | None = None
    """A pause after which nothing has begun."""
    arrived: int | None = None
    """When the latest span was recorded; known only when the present is viewed."""


@dataclass(frozen=True)
class Condition:
    state: OrganismState
    work: Work | None = None
    metric: str | None = None
    reasoning: str | None = None
    until: int | None = None
    """When the passing of time alone changes it."""


def condition_of(signs: Signs, now: int) -> Condition:
    if work := signs.running:
        metric = f"{work.name} · {_duration(now - work.start)} so far"
        return Condition(_busy(work), work, metric, f"{work.name} is running.")
    if work := signs.paused:
        return Condition(OrganismState.WAITING, work, work.name, f"{work.name} paused to wait for a person.")
    work = signs.finished
    if work is None:
        return Condition(OrganismState.IDLE)
    metric = f"{work.name} · {_duration(work.end - work.start)}"
    # The arrival is on the server's clock, so a sender whose clock runs ahead does not stay lit.
    seen = work.end if signs.arrived is None else signs.arrived
    if work.outcome is Outcome.ERROR:
        until = max(min(work.end, seen) + ALARM, seen + GLOW)
        if now < until:
            return Condition(OrganismState.BLOCKED, work, metric, f"{work.name} failed.", until)
    elif now < seen + GLOW:
        news = f"{work.name} has just finished." if now < work.end + MINUTE else "Earlier spans are arriving."
        return Condition(_busy(work), work, metric, news, seen + GLOW)
    verb = "failed" if work.outcome is Outcome.ERROR else "finished"
    return Condition(OrganismState.IDLE, work, metric, f"Nothing has happened since {work.name} {verb}.")


def _busy(work: Work) -> OrganismState:
    return OrganismState.PROCESSING if work.kind in MODEL_CALLS else OrganismState.ACTIVE


def _duration(micros: int) -> str:
    if micros < SECOND:
        return f"{micros / 1000:.0f} ms" if micros >= 1000 else "<1 ms"
    return f"{micros / SECOND:.1f} s" if micros < MINUTE else f"{micros / MINUTE:.1f} min"
