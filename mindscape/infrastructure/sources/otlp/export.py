"""From an export's bytes to spans that are ready for the log."""

from collections import Counter
from dataclasses import dataclass, field, replace

import msgspec

from mindscape.domain.masking import mask, suspects
from mindscape.domain.spans import Span, SpanBody
from mindscape.domain.testimony import Glimpse, Note
from mindscape.infrastructure.sources.dialects import claude_code
from mindscape.infrastructure.sources.dialects.interpret import interpret
from mindscape.infrastructure.sources.otlp.json import decode_json
from mindscape.infrastructure.sources.otlp.protobuf import decode_protobuf
from mindscape.infrastructure.sources.otlp.wire import LAST_NANOSECOND, BadSpan, WireSpan

_ENCODER = msgspec.json.Encoder()
_AT_ONCE = 64


@dataclass
class Export:
    spans: list[Span] = field(default_factory=list)
    testimony: list[Glimpse | Note] = field(default_factory=list)
    problems: Counter[str] = field(default_factory=Counter)

    @property
    def rejected(self) -> int:
        return self.problems.total()

    def complaint(self, noun: str) -> str:
        causes = self.problems.most_common(10)
        return "; ".join(f"{count} {noun}(s) rejected: {problem}" for problem, count in causes)

    def add(self, *wires: WireSpan) -> None:
        spans = [_encoded(wire) for wire in wires]
        for place in suspects(span.body for span in spans):
            spans[place] = _masked(wires[place], spans[place])
        self.spans += spans


def read_export(body: bytes, *, is_json: bool, nesting: int) -> Export:
    export, of_claude_code = Export(), []
    others: list[WireSpan] = []
    for wire in (decode_json if is_json else decode_protobuf)(body, nesting):
        try:
            if isinstance(wire, BadSpan):
                raise wire
            _check(wire)
            if wire.name.startswith(claude_code.PREFIX):
                of_claude_code.append(wire)
            else:
                others.append(wire)
        except BadSpan as problem:
            export.problems[str(problem)] += 1
        if len(others) == _AT_ONCE:
            export.add(*others)
            others.clear()
    export.add(*others)
    export.testimony += claude_code.read_spans(of_claude_code)
    return export


def _check(wire: WireSpan) -> None:
    if len(wire.trace_id) != 16 or not any(wire.trace_id):
        raise BadSpan("the trace id must be 16 bytes, not all zero")
    if len(wire.span_id) != 8 or not any(wire.span_id):
        raise BadSpan("the span id must be 8 bytes, not all zero")
    if len(wire.parent_id) not in (0, 8):
        raise BadSpan("the parent span id must be 8 bytes, or empty")
    if not wire.start_ns and not wire.end_ns:
        raise BadSpan("it has neither a start time nor an end time")
    if not (0 <= wire.start_ns <= LAST_NANOSECOND and 0 <= wire.end_ns <= LAST_NANOSECOND):
        raise BadSpan("its times must be nanoseconds since 1970, before the year 2262")


def _masked(wire: WireSpan, span: Span) -> Span:
    parts = ("name", "message", "trace_state", "attributes", "events", "links", "resource", "scope")
    masked = replace(wire, **{part: mask(getattr(wire, part)) for part in parts})
    return span if masked == wire else _encoded(masked)


def _encoded(wire: WireSpan) -> Span:
    payload, label, reading = interpret(wire)
    otel = {"kind": wire.kind, "status": wire.status, "message": wire.message, "traceState": wire.trace_state}
    if wire.end_ns != payload.end_ns:
        otel["endTimeUnixNano"] = str(wire.end_ns)
    body = SpanBody(
        wire.name,
        wire.attributes,
        wire.resource,
        wire.scope,
        wire.events,
        wire.links,
        {key: value for key, value in otel.items() if value},
        reading.input,
        reading.output,
    )
    return Span(payload, label, _ENCODER.encode(body).decode())
