"""A span: one piece of an agent's work, as an observation."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import msgspec
from msgspec import Struct

from mindscape.domain.events import OBSERVED, Event, Payload, stream_id
from mindscape.domain.instants import from_micros
from mindscape.domain.workspaces import keyed_id


class SpanKind(StrEnum):
    AGENT = "agent"
    LLM = "llm"
    EMBEDDING = "embedding"
    TOOL = "tool"
    RETRIEVAL = "retrieval"
    MEMORY = "memory"
    STEP = "step"
    PROMPT = "prompt"
    COMMAND = "command"
    COMPACTION = "compaction"
    MILESTONE = "milestone"
    MICRO_STEP = "micro_step"
    THOUGHT = "thought"
    DECISION = "decision"
    WITHHELD = "withheld"
    CHANGE = "change"
    OTHER = "other"


MODEL_CALLS = frozenset({SpanKind.LLM, SpanKind.EMBEDDING})


class Outcome(StrEnum):
    OK = "ok"
    ERROR = "error"
    WAITING = "waiting"
    RUNNING = "running"
    """No end has been seen. Only a glimpse can say this."""


class Tokens(Struct, frozen=True, omit_defaults=True, gc=False):
    """The first four do not overlap. `cache_write_1h` is part of `cache_write`, `reasoning` of `output`."""

    input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    cache_write_1h: int = 0
    reasoning: int = 0

    @property
    def context(self) -> int:
        return self.input + self.cache_read + self.cache_write


class ToolResult(Struct, frozen=True, omit_defaults=True, gc=False):
    """A tool's result that a model call was handed: evidence of a tool call that may have no span."""

    call_id: str
    tool: str | None = None


class SpanObserved(Payload, frozen=True, gc=False):
    topic = "span.observed"

    trace_id: str
    span_id: str
    start_ns: int
    end_ns: int
    service: str
    parent_id: str | None = None
    kind: SpanKind = SpanKind.OTHER
    outcome: Outcome = Outcome.OK
    inbound: bool = False
    agent: str | None = None
    run_id: str | None = None
    environment: str | None = None
    user_key: str | None = None
    provider: str | None = None
    model: str | None = None
    response_id: str | None = None
    tool: str | None = None
    tool_call_id: str | None = None
    tokens: Tokens | None = None
    tool_results: tuple[ToolResult, ...] = ()
    thread: str | None = None
    """The subagent whose work it is, by the source's own id."""
    cause_id: str | None = None
    """The span of this trace that asked for it, where that is not its parent."""
    project_key: str | None = None
    branch_key: str | None = None
    result_bytes: int | None = None
    changes: bool = False
    """Its label names files or commits that it made."""


class SpanLabel(Struct, frozen=True, omit_defaults=True, gc=False):
    """The short content that lists show."""

    name: str
    input: str | None = None
    output: str | None = None
    message: str | None = None
    user: str | None = None
    project: str | None = None
    branch: str | None = None
    files: tuple[str, ...] = ()
    commits: tuple[str, ...] = ()


class SpanBody(Struct, omit_defaults=True):
    """All that the sender said. `input` and `output` are keys for `find_value`."""

    name: str
    attributes: dict[str, Any] = {}
    resource: dict[str, Any] = {}
    scope: dict[str, Any] = {}
    events: list[dict[str, Any]] = []
    links: list[dict[str, Any]] = []
    otel: dict[str, Any] = {}
    input: str | None = None
    output: str | None = None

    def text_of(self, key: str | None) -> str | None:
        if key is None:
            return None
        value = find_value(self.attributes, self.events, key)
        return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def find_value(attributes: dict[str, Any], events: list[dict[str, Any]], key: str) -> Any:
    """An attribute of a span or its events; else the events so named; else a list flattened as `key.0.…`."""
    for source in (attributes, *(event["attributes"] for event in events)):
        if key in source:
            return source[key]
    if named := [event["attributes"] for event in events if event["name"] == key]:
        return named
    numbered: dict[int, dict[str, Any]] = {}
    prefix = f"{key}."
    for name, value in attributes.items():
        if name.startswith(prefix):
            number, _, field = name[len(prefix) :].partition(".")
            if number.isdecimal() and len(number) < 10:
                numbered.setdefault(int(number), {})[field.removeprefix("message.")] = value
    return [numbered[number] for number in sorted(numbered)]


@dataclass(frozen=True, slots=True)
class Span:
    """A span as a source hands it over: secrets masked, and its body already encoded."""

    payload: SpanObserved
    label: SpanLabel
    body: str


def user_key(workspace_key: bytes, user: str) -> str:
    return keyed_id(workspace_key, "user", user)


def observe_span(
    span: Span, actor: str, bound_agent: str | None, workspace_key: bytes
) -> Event[SpanObserved]:
    payload = span.payload
    if span.label.user is not None:
        payload = msgspec.structs.replace(payload, user_key=user_key(workspace_key, span.label.user))
    if bound_agent is not None:
        payload = msgspec.structs.replace(payload, agent=bound_agent)
    return Event(
        stream_id("otlp.span", payload.trace_id, payload.span_id),
        OBSERVED,
        payload,
        from_micros(payload.start_ns // 1000),
        actor,
        label=msgspec.json.encode(span.label).decode(),
        body=span.body,
    )
