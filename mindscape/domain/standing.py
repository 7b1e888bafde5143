"""How an organism stands: what it last said of itself, weighed against its spans and its silence."""

from dataclasses import dataclass, replace

from mindscape.domain.glimpses import Witness
from mindscape.domain.instants import FOREVER, SECOND
from mindscape.domain.organisms import (
    BUSY,
    SILENT_AFTER,
    Condition,
    OrganismState,
    Signs,
    Unended,
    condition_of,
)
from mindscape.domain.reports import OrganismRegistered, StateReported, Words
from mindscape.domain.spans import Outcome
from mindscape.domain.traces import PATIENCE

NEVER = -FOREVER

_IDLE = OrganismState.IDLE


@dataclass(frozen=True)
class Statement:
    report: StateReported
    words: Words
    at: int
    since: int
    """The first of an unbroken row of reports of this state."""


@dataclass(frozen=True)
class Said:
    """The latest of each kind of report."""

    registration: OrganismRegistered | None = None
    registered_at: int = NEVER
    statement: Statement | None = None
    heartbeat_at: int = NEVER


@dataclass(frozen=True)
class Asking:
    """The oldest of an agent's pending actions."""

    action: str
    since: int
    trace_id: str | None
    count: int
    """Of all that are pending."""
    until: int
    """When the first of them expires."""


def awaiting(asking: Asking) -> Condition:
    """It outweighs all other signs: whatever else the agent does, somebody has to answer."""
    what = asking.action if asking.count == 1 else f"{asking.action} and {asking.count - 1:,} more"
    return Condition(
        OrganismState.WAITING,
        asking.since,
        reasoning="It has asked to act, and nobody has decided yet.",
        until=asking.until,
        trace_id=asking.trace_id,
        waiting_for=f"{what} to be approved",
    )


def standing(signs: Signs, said: Said, now: int) -> Condition:
    step = _own_step(signs.unended, said)
    beats = step is not None and said.heartbeat_at >= step.since
    if step and beats:
        signs = replace(signs, unended=replace(step, heard=max(step.heard, said.heartbeat_at)))
    shown = condition_of(signs, now)
    shown = replace(shown, trace_id=shown.work.trace_id if shown.work else None)
    limit = (said.registration.silent_after_s if said.registration else SILENT_AFTER) * SECOND
    stated = said.statement
    if stated and said.registered_at > stated.at + limit:
        # That was an earlier life of the process.
        stated = None
    spoke = max(stated.at if stated else NEVER, said.heartbeat_at)
    worked = last_work(signs, now)
    engaged = stated is not None and stated.report.state is not _IDLE
    heard = max(spoke, said.registered_at, worked)
    always_on = said.registration is not None and said.registration.always_on
    silent_from = FOREVER
    if always_on or ((engaged or beats) and worked <= spoke + limit):
        silent_from = heard + limit
    elif step and heard <= step.heard:
        silent_from = step.heard + PATIENCE
    if now >= silent_from:
        last = f" It was {stated.report.state}." if stated and engaged else ""
        return Condition(_IDLE, silent_from, reasoning=f"It has stopped reporting.{last}", silent=True)
    until = min(shown.until or FOREVER, silent_from)
    if stated and engaged and now < spoke + limit:
        return _as_stated(stated, shown, min(until, spoke + limit))
    if stated and not engaged and not _worked_after(signs, shown, stated.at):
        return _as_stated(stated, shown, until)
    return replace(shown, until=until)


def _own_step(unended: Unended | None, said: Said) -> Unended | None:
    """A step that it reported itself, and has not left behind by starting anew or by saying it is idle."""
    if unended is None or unended.work.witness is not Witness.SELF:
        return None
    stated = said.statement
    rested = stated.at if stated and stated.report.state is _IDLE else NEVER
    return None if max(rested, said.registered_at) > unended.work.start else unended


def last_work(signs: Signs, now: int) -> int:
    """When a span last showed it at work."""
    if signs.running:
        return now
    return NEVER if signs.finished is None else min(signs.finished.end, signs.arrived or now)


def _worked_after(signs: Signs, shown: Condition, instant: int) -> bool:
    work = shown.work
    if work is None:
        return False
    return (work.start if work.outcome is Outcome.RUNNING or work is signs.running else work.end) > instant


def _as_stated(stated: Statement, shown: Condition, until: int) -> Condition:
    """Where its spans agree, they supply what it left unsaid."""
    report, words = stated.report, stated.words
    agrees = shown.state is report.state or {shown.state, report.state} <= BUSY
    spans = shown if agrees else Condition(report.state)
    return Condition(
        report.state,
        stated.since,
        metric=words.metric or spans.metric,
        reasoning=words.reasoning or spans.reasoning,
        until=until,
        trace_id=report.trace_id or spans.trace_id,
        sub_label=words.sub_label,
        progress=report.progress,
        waiting_for=words.waiting_for,
    )
