"""A step: a piece of work that an organism reports itself. It is recorded as a glimpse."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from mindscape.domain.errors import Refused
from mindscape.domain.events import SYSTEM
from mindscape.domain.glimpses import SpanGlimpsed, Witness, long_id, short_id
from mindscape.domain.instants import to_micros
from mindscape.domain.spans import Outcome, SpanKind, Tokens
from mindscape.domain.testimony import Glimpse

REASON, DETAIL = "mindscape.reason", "mindscape.detail"
CONSIDERED, CHOSEN, REJECTED = "mindscape.considered", "mindscape.chosen", "mindscape.rejected"
BEFORE, AFTER = "mindscape.before", "mindscape.after"
"""The attributes that explain a span, whether it is a step or came over OTLP."""

_HEX = re.compile(r"[0-9a-fA-F]*")


class StepKind(StrEnum):
    MILESTONE = "milestone"
    MICRO_STEP = "micro_step"
    THOUGHT = "thought"
    DECISION = "decision"
    WITHHELD = "withheld"
    CHANGE = "change"
    TOOL = "tool"
    LLM = "llm"


class StepOutcome(StrEnum):
    OK = "ok"
    ERROR = "error"
    WAITING = "waiting"


_LASTING = frozenset({StepKind.MILESTONE, StepKind.MICRO_STEP, StepKind.TOOL, StepKind.LLM})


@dataclass(frozen=True)
class Rejected:
    option: str
    why: str | None = None


@dataclass(frozen=True)
class StepRef:
    trace_id: str
    id: str


@dataclass(frozen=True, kw_only=True)
class Step:
    kind: StepKind
    name: str
    id: str | None = None
    trace_id: str | None = None
    parent_id: str | None = None
    run_id: str | None = None
    started_at: datetime | None = None
    ended_at: datetime | None = None
    outcome: StepOutcome | None = None
    message: str | None = None
    reason: str | None = None
    input: str | None = None
    output: str | None = None
    detail: Any = None
    considered: Sequence[str] | None = None
    chosen: str | None = None
    rejected: Sequence[Rejected] | None = None
    before: str | None = None
    after: str | None = None
    caused_by: StepRef | None = None
    provider: str | None = None
    model: str | None = None
    tokens: Tokens | None = None


def checked_id(id: str | None, digits: int, field: str) -> str | None:
    if id is not None and (len(id) != digits or not _HEX.fullmatch(id) or not id.strip("0")):
        raise Refused(f"Give {digits} hex digits, not all zero.", field=field)
    return id and id.lower()


def glimpse_of(step: Step, organism: str, now: datetime, spare_id: str, *, own: bool = False) -> Glimpse:
    """`spare_id` serves a step that has none. Mindscape's own organisms are agents of its service."""
    _check(step)
    id = checked_id(step.id, 16, "id") or spare_id
    trace_id = checked_id(step.trace_id, 32, "trace_id") or long_id("step", organism, id)
    started = step.started_at or step.ended_at or now
    outcome = Outcome(step.outcome or StepOutcome.OK)
    if step.ended_at is None and step.kind in _LASTING and outcome is Outcome.OK:
        outcome = Outcome.RUNNING
    span = SpanGlimpsed(
        trace_id,
        id,
        to_micros(started) * 1000,
        to_micros(step.ended_at or started) * 1000,
        SYSTEM if own else organism,
        parent_id=checked_id(step.parent_id, 16, "parent_id"),
        kind=SpanKind(step.kind),
        outcome=outcome,
        agent=organism if own else None,
        run_id=step.run_id or None,
        provider=step.provider or None,
        model=step.model or None,
        tool=step.name if step.kind is StepKind.TOOL else None,
        tokens=step.tokens,
        call=short_id("step", organism, trace_id, id),
        witness=Witness.SELF,
        # Its end repeats its start and knows more, so the start is believed less.
        copy=step.ended_at is None,
    )
    return Glimpse(
        origin=("step", trace_id, f"{span.call} {outcome} {step.ended_at is not None}"),
        span=span,
        name=step.name,
        input=step.input,
        output=step.output,
        attributes=_attributes(step),
        utc_offset=(started.utcoffset() or timedelta()) // timedelta(seconds=1),
        summary=step.chosen or step.after or step.reason,
        message=step.message,
        links=[] if step.caused_by is None else [_link(step.caused_by)],
    )


def _check(step: Step) -> None:
    if not step.name.strip():
        raise Refused("A step needs a name.", field="name")
    if step.parent_id is not None and step.trace_id is None:
        raise Refused("A step with a parent needs its parent's trace id.", field="trace_id")
    if step.started_at and step.ended_at and step.ended_at < step.started_at:
        raise Refused("A step cannot end before it starts.", field="ended_at")
    if step.detail is not None and not isinstance(step.detail, dict):
        raise Refused("The detail must be a JSON object.", field="detail")
    if step.tokens is not None and step.kind is not StepKind.LLM:
        raise Refused("Only a step of the kind LLM has tokens.", field="tokens")


def _attributes(step: Step) -> dict[str, Any]:
    said = {
        REASON: step.reason,
        DETAIL: step.detail,
        CONSIDERED: list(step.considered) if step.considered else None,
        CHOSEN: step.chosen,
        REJECTED: [{"option": each.option, "why": each.why} for each in step.rejected or ()] or None,
        BEFORE: step.before,
        AFTER: step.after,
    }
    return {key: value for key, value in said.items() if value is not None}


def _link(cause: StepRef) -> dict[str, Any]:
    return {
        "traceId": checked_id(cause.trace_id, 32, "caused_by.trace_id"),
        "spanId": checked_id(cause.id, 16, "caused_by.id"),
        "attributes": {},
    }
