"""An organism is an agent, a service or a process that reports. Here, what its spans say of its state."""

from dataclasses import dataclass
from enum import StrEnum

from mindscape.domain.events import SYSTEM
from mindscape.domain.glimpses import Witness
from mindscape.domain.instants import MINUTE, SECOND
from mindscape.domain.spans import MODEL_CALLS, Outcome, SpanKind, SpanObserved
from mindscape.domain.traces import PATIENCE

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


BUSY = frozenset({OrganismState.ACTIVE, OrganismState.PROCESSING})

_THOUGHTFUL = MODEL_CALLS | {
    *(SpanKind.AGENT, SpanKind.PROMPT, SpanKind.MILESTONE, SpanKind.MICRO_STEP),
    *(SpanKind.THOUGHT, SpanKind.DECISION, SpanKind.WITHHELD, SpanKind.CHANGE),
}


def zone_of(span: SpanObserved) -> Zone:
    if span.kind in _THOUGHTFUL or span.agent is not None:
        return Zone.THINKING
    return Zone.LISTENING if span.inbound else Zone.ACTING


def roles_of(service: str, agent: str | None) -> dict[str, bool]:
    """A span's organisms, each with whether it is named as an agent. One name is one organism."""
    if agent is None:
        return {service: False}
    return {agent: False} if service == SYSTEM else {service: False, agent: True}


@dataclass(frozen=True)
class Work:
    """One span, as far as its organism's state needs it. Times are microseconds."""

    trace_id: str
    name: str
    kind: SpanKind
    outcome: Outcome
    start: int
    end: int
    witness: Witness | None = None
    """None for a span that arrived whole."""


@dataclass(frozen=True)
class Unended:
    """The innermost span of which no end has been seen."""

    work: Work
    since: int
    """The start of the outermost."""
    heard: int
    """When its trace was last heard from."""

    def runs_at(self, now: int) -> bool:
        return now < self.heard + PATIENCE


@dataclass(frozen=True)
class Signs:
    running: Work | None = None
    """A span whose end is known, and lies after the instant viewed."""
    unended: Unended | None = None
    finished: Work | None = None
    """The span last heard of."""
    paused: Work | None = None
    """A pause that nothing has followed."""
    arrived: int | None = None
    """When the latest span was recorded; known only when the present is viewed."""


@dataclass(frozen=True)
class Condition:
    state: OrganismState
    since: int | None = None
    work: Work | None = None
    metric: str | None = None
    reasoning: str | None = None
    until: int | None = None
    """When the passing of time alone changes it."""
    trace_id: str | None = None
    sub_label: str | None = None
    progress: float | None = None
    waiting_for: str | None = None
    silent: bool = False


def condition_of(signs: Signs, now: int) -> Condition:
    running, paused, unended = signs.running, signs.paused, signs.unended
    if unended and not unended.runs_at(now):
        unended = None
    # A permission prompt stands within a turn that goes on running.
    if paused and (paused.witness or not (running or unended)):
        reasoning = f"{paused.name} paused to wait for a person."
        return Condition(
            OrganismState.WAITING, paused.end, paused, paused.name, reasoning, waiting_for="a person"
        )
    if unended and (running is None or running.start <= unended.work.start):
        work, until = unended.work, unended.heard + PATIENCE
        return Condition(_busy(work), unended.since, work, work.name, f"{work.name} is running.", until)
    if running:
        metric = f"{running.name} · {_duration(now - running.start)} so far"
        since = unended.since if unended else running.start
        return Condition(_busy(running), since, running, metric, f"{running.name} is running.")
    if signs.finished is None:
        return Condition(OrganismState.IDLE)
    return _afterwards(signs.finished, signs.arrived, now)


def _afterwards(work: Work, arrived: int | None, now: int) -> Condition:
    ended = work.outcome is not Outcome.RUNNING
    metric = f"{work.name} · {_duration(work.end - work.start)}" if ended else work.name
    # The arrival is on the server's clock, so a sender whose clock runs ahead does not stay lit.
    seen = work.end if arrived is None else arrived
    end = min(work.end, seen)
    if work.outcome is Outcome.ERROR and now < end + ALARM:
        return Condition(OrganismState.BLOCKED, end, work, metric, f"{work.name} failed.", end + ALARM)
    if now < seen + GLOW:
        if now < end + MINUTE:
            news, since = f"{work.name} has just finished.", min(work.start, end)
        else:
            news, since = "Earlier spans are arriving.", seen
        return Condition(_busy(work), since, work, metric, news, seen + GLOW)
    verb = "failed" if work.outcome is Outcome.ERROR else "finished" if ended else "began"
    return Condition(OrganismState.IDLE, end, work, metric, f"Nothing has happened since {work.name} {verb}.")


def _busy(work: Work) -> OrganismState:
    return OrganismState.PROCESSING if work.kind in MODEL_CALLS else OrganismState.ACTIVE


def _duration(micros: int) -> str:
    if micros < SECOND:
        return f"{micros / 1000:.0f} ms" if micros >= 1000 else "<1 ms"
    return f"{micros / SECOND:.1f} s" if micros < MINUTE else f"{micros / MINUTE:.1f} min"
