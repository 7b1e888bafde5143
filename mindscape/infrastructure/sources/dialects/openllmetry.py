"""What OpenLLMetry adds to the GenAI conventions."""

from mindscape.domain.spans import SpanKind
from mindscape.infrastructure.sources.dialects.reading import Names, Reading
from mindscape.infrastructure.sources.otlp.wire import WireSpan

_KINDS = {
    "agent": SpanKind.AGENT,
    "tool": SpanKind.TOOL,
    "workflow": SpanKind.STEP,
    "task": SpanKind.STEP,
    "chat": SpanKind.LLM,
    "completion": SpanKind.LLM,
    "embedding": SpanKind.EMBEDDING,
    "rerank": SpanKind.RETRIEVAL,
}

_PROPERTY = "traceloop.association.properties."

_NAMES = Names(
    run_id=tuple(_PROPERTY + key for key in ("session_id", "conversation_id", "thread_id", "chat_id")),
    user=(f"{_PROPERTY}user_id",),
    input=("traceloop.entity.input",),
    output=("traceloop.entity.output",),
)
_ENTITY = {
    SpanKind.AGENT: Names(agent=("traceloop.entity.name",)),
    SpanKind.TOOL: Names(tool=("traceloop.entity.name",)),
}


def read(span: WireSpan, reading: Reading) -> None:
    attributes = span.attributes
    if named := attributes.get("llm.request.type") or attributes.get("traceloop.span.kind"):
        reading.kind = reading.kind or _KINDS.get(str(named))
        if reading.kind in _ENTITY:
            _ENTITY[reading.kind].fill(reading, attributes)
    _NAMES.fill(reading, attributes)
