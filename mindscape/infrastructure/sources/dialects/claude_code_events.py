"""Claude Code's log events, as glimpses. Each is sent when its work has ended."""

from collections.abc import Callable
from typing import Any

import msgspec

from mindscape.domain.glimpses import SpanGlimpsed, Witness, short_id
from mindscape.domain.notes import NoteKind, NoteObserved
from mindscape.domain.spans import Outcome, SpanKind
from mindscape.domain.testimony import Glimpse, Note
from mindscape.infrastructure.sources.dialects.claude_code import (
    PREFIX,
    disclosed,
    has_failed,
    likeness,
    opening,
    span_alias,
    title,
    tokens_in,
)
from mindscape.infrastructure.sources.dialects.messages import structured
from mindscape.infrastructure.sources.dialects.reading import count
from mindscape.infrastructure.sources.otlp.wire import WireRecord
from mindscape.infrastructure.sources.transcripts.claude_code import ids
from mindscape.infrastructure.sources.transcripts.claude_code.tools import files_written
from mindscape.infrastructure.sources.transcripts.reading import text_in

EVENTS = ("user_prompt", "api_request", "api_error", "tool_decision", "tool_result")


def event_of(record: WireRecord) -> str | None:
    """Its full name is in its body, and the short one in `event.name`."""
    names = [name for name in (record.name, record.body) if isinstance(name, str)]
    own = [name.removeprefix(PREFIX) for name in names if name.startswith(PREFIX)]
    if "claude_code" in record.scope.get("name", "") or record.resource.get("service.name") == ids.SERVICE:
        own.append(record.name)
    return next((name for name in own if name in EVENTS), None)


def read(
    event: str, record: WireRecord, id: str, is_hooked: Callable[[str | None], bool]
) -> list[Glimpse | Note]:
    reader = _Event(event, record, id)
    hooked = is_hooked(reader.run)
    if event == "user_prompt":
        return reader.prompt(hooked)
    is_request = event.startswith("api_")
    name = text_in(record.attributes, "request_id" if is_request else "tool_use_id")
    if name is None and event != "api_error" and (hooked or reader.accepts):
        # It could not be told from the call that the transcript or its own result will report.
        return [reader.note()]
    glimpse = reader.request(name) if is_request else reader.tool(name)
    return [glimpse] if hooked or reader.turn is None else [glimpse, reader.turn_so_far(reader.turn)]


class _Event:
    def __init__(self, event: str, record: WireRecord, id: str) -> None:
        self.event, self.record, self.id = event, record, id
        self.attributes = attributes = record.attributes
        self.run = text_in(attributes, "session.id") or text_in(record.resource, "session.id")
        self.turn = text_in(attributes, "prompt.id")
        self.accepts = event == "tool_decision" and not has_failed(attributes)

    def prompt(self, hooked: bool) -> list[Glimpse | Note]:
        record = self.record
        kind, words = opening(disclosed(self.attributes, "prompt") or "")
        if command := text_in(self.attributes, "command_name"):
            kind = SpanKind.COMMAND
        turn = self.turn = self.turn or self.id
        aliases = [ids.root_of(turn), *([ids.moment_alias(self.run, record.time_ns)] if self.run else ())]
        if any(record.span_id):
            aliases.append(span_alias(record.trace_id, record.span_id))
        span = self._span(ids.root_of(turn), kind, Outcome.RUNNING, aliases=tuple(aliases))
        prompt = self._glimpse(span, title(kind, f"/{command}" if command else words), input=words)
        # A command may be over without any call.
        is_over = kind is SpanKind.COMMAND and (
            not hooked or self.attributes.get("command_source") == "builtin"
        )
        return [prompt, self.turn_so_far(turn)] if is_over else [prompt]

    def turn_so_far(self, turn: str) -> Glimpse:
        """No event ends a turn. That it lasts until its latest is a guess, which any witness overrules."""
        root = ids.root_of(turn)
        span = self._span(root, SpanKind.STEP, Outcome.OK, witness=Witness.LOG, aliases=(root,), lasted=False)
        return Glimpse(
            origin=("claude-code.log", root, f"until {self.id}"), span=span, name=title(SpanKind.STEP, "")
        )

    def request(self, name: str | None) -> Glimpse:
        call = ids.request_alias(name) if name else short_id(ids.SERVICE, "event", self.id)
        model, outcome = text_in(self.attributes, "model"), Outcome.OK
        if self.event == "api_error":
            outcome = Outcome.ERROR
        own: dict[str, Any] = {"provider": ids.PROVIDER, "model": model, "tokens": tokens_in(self.attributes)}
        span = self._span(
            call, SpanKind.LLM, outcome, aliases=(call,) if name else (), response_id=name, **own
        )
        return self._glimpse(span, model or "Model call", message=disclosed(self.attributes, "error"))

    def tool(self, name: str | None) -> Glimpse:
        attributes = self.attributes
        call = ids.tool_call(name) if name else short_id(ids.SERVICE, "event", self.id)
        tool, failed = text_in(attributes, "tool_name") or "tool", has_failed(attributes)
        outcome = Outcome.ERROR if failed else Outcome.RUNNING if self.accepts else Outcome.OK
        size = count(attributes.get("tool_result_size_bytes"))
        span = self._span(call, SpanKind.TOOL, outcome, tool=tool, tool_call_id=name, result_bytes=size)
        given, cause = disclosed(attributes, "tool_input", "tool_parameters"), None
        if failed and self.event == "tool_decision":
            cause = f"It was denied ({text_in(attributes, 'source') or 'no source given'})."
        return self._glimpse(
            span,
            tool,
            input=given,
            message=cause or disclosed(attributes, "error", "error_type"),
            files=files_written(tool, structured(given)) if outcome is Outcome.OK else (),
        )

    def note(self) -> Note:
        trace_id = self.turn and ids.trace_of(self.turn)
        note = NoteObserved(NoteKind.RECORD, self.record.time_ns, ids.SERVICE, self.run, trace_id)
        origin = ("claude-code.log", short_id(ids.SERVICE, "event", self.id), self.event)
        return Note(origin=origin, note=note, name=self.event, attributes=self.attributes)

    def _span(
        self, call: str, kind: SpanKind, outcome: Outcome, *, lasted: bool = True, **own: Any
    ) -> SpanGlimpsed:
        end, resource = self.record.time_ns, self.record.resource
        duration = count(self.attributes.get("duration_ms")) if lasted else None
        root = self.turn and ids.root_of(self.turn)
        environment = text_in(resource, "deployment.environment.name") or text_in(
            resource, "deployment.environment"
        )
        own.setdefault("witness", Witness.OTLP)
        return SpanGlimpsed(
            ids.trace_of(self.turn or call),
            call,
            max(0, end - (duration or 0) * 10**6),
            end,
            ids.SERVICE,
            parent_id=None if call == root else root,
            kind=kind,
            outcome=outcome,
            run_id=self.run,
            environment=environment,
            call=call,
            **own,
        )

    def _glimpse(self, span: SpanGlimpsed, name: str, **said: Any) -> Glimpse:
        origin, user = ("claude-code.log", span.call, self.event), text_in(self.attributes, "user.id")
        span = msgspec.structs.replace(span, aliases=(*span.aliases, *likeness(span)))
        return Glimpse(origin=origin, span=span, name=name, attributes=self.attributes, user=user, **said)
