"""What a span means, in whichever dialects it speaks."""

from typing import Any

from mindscape.domain.spans import Outcome, SpanKind, SpanLabel, SpanObserved, Tokens, ToolResult
from mindscape.domain.text import MAX_NAME, preview, storable
from mindscape.infrastructure.sources.dialects import genai, observable, openinference, openllmetry, vercel
from mindscape.infrastructure.sources.dialects.messages import fresh_tool_results, gist, value_at
from mindscape.infrastructure.sources.dialects.reading import Reading
from mindscape.infrastructure.sources.otlp.wire import WireSpan

DIALECTS = (observable.read, genai.read, openinference.read, openllmetry.read, vercel.read)

_ERROR = 2
_INBOUND = (2, 5)  # SERVER and CONSUMER
# Frameworks pause for a person by raising.
_PAUSES = ("GraphInterrupt", "NodeInterrupt", "ApprovalRequired", "CallDeferred")


def interpret(span: WireSpan) -> tuple[SpanObserved, SpanLabel, Reading]:
    reading = Reading()
    for read in DIALECTS:
        read(span, reading)
    attributes, resource = span.attributes, span.resource
    tokens = _tokens(reading)
    kind = reading.kind or _implied_kind(reading, tokens)
    given = None if reading.input is None else value_at(span, reading.input, "user")
    returned = None if reading.output is None else value_at(span, reading.output, "assistant")
    results = fresh_tool_results(given) if kind is SpanKind.LLM else {}
    outcome, message = _outcome(span)
    start = span.start_ns or span.end_ns
    payload = SpanObserved(
        trace_id=span.trace_id.hex(),
        span_id=span.span_id.hex(),
        start_ns=start,
        end_ns=max(start, span.end_ns),
        service=_name(resource.get("service.name")) or "unknown_service",
        parent_id=span.parent_id.hex() if any(span.parent_id) else None,
        kind=kind,
        outcome=Outcome.WAITING if reading.waits else outcome,
        inbound=span.kind in _INBOUND,
        agent=_name(reading.agent),
        run_id=_name(reading.run_id or resource.get("session.id")),
        environment=_name(_environment(attributes) or _environment(resource)),
        provider=_name(reading.provider),
        model=_name(reading.model),
        response_id=_name(reading.response_id),
        tool=_name(reading.tool or span.name) if kind is SpanKind.TOOL else None,
        tool_call_id=_name(reading.tool_call_id),
        tokens=tokens,
        tool_results=_tool_results(results) if results else (),
        result_bytes=_size(span.attributes.get(reading.output or "")) if kind is SpanKind.TOOL else None,
    )
    label = SpanLabel(
        span.name[:MAX_NAME] or "(unnamed)",
        None if given is None else preview(gist(given, "user")),
        None if returned is None else preview(gist(returned, "assistant")),
        preview(message),
        _name(reading.user or resource.get("user.id")),
    )
    return payload, label, reading


def _size(result: Any) -> int | None:
    return len(result.encode(errors="replace")) if isinstance(result, str) else None


def _tokens(reading: Reading) -> Tokens | None:
    given, output = reading.input_tokens or 0, reading.output_tokens or 0
    read, write = reading.cache_read or 0, reading.cache_write or 0
    if not (given or output or read or write):
        return None
    # An input smaller than its cache cannot include it, whatever the convention says.
    if not reading.input_excludes_cache and given >= read + write:
        given -= read + write
    return Tokens(
        given,
        read,
        write,
        output,
        min(write, reading.cache_write_1h or 0),
        min(output, reading.reasoning or 0),
    )


def _implied_kind(reading: Reading, tokens: Tokens | None) -> SpanKind:
    """Older conventions name no operation."""
    if reading.model is not None or tokens is not None:
        return SpanKind.LLM
    return SpanKind.OTHER if reading.tool is None else SpanKind.TOOL


def _outcome(span: WireSpan) -> tuple[Outcome, str]:
    message = span.message
    for event in span.events:
        if event["name"] == "exception":
            attributes = event["attributes"]
            said = str(attributes.get("exception.message") or attributes.get("exception.type") or "")
            if str(attributes.get("exception.type")).endswith(_PAUSES):
                return Outcome.WAITING, said
            message = message or said
    if span.status != _ERROR:
        return Outcome.OK, span.message
    return Outcome.WAITING if message.startswith(_PAUSES) else Outcome.ERROR, message


def _tool_results(results: dict[str, str | None]) -> tuple[ToolResult, ...]:
    unique = {storable(id[:MAX_NAME]): tool for id, tool in results.items()}
    return tuple(ToolResult(id, _name(tool and storable(tool))) for id, tool in unique.items())


def _environment(attributes: dict[str, Any]) -> Any:
    return attributes.get("deployment.environment.name") or attributes.get("deployment.environment")


def _name(value: Any) -> str | None:
    """Names are indexed, so they are kept short. The attribute stays whole."""
    if value is None or not isinstance(value, (str, int)):
        return None
    return str(value)[:MAX_NAME] or None
