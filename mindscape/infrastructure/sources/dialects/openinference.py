"""OpenInference, from Arize's instrumentors."""

from mindscape.domain.spans import SpanKind
from mindscape.infrastructure.sources.dialects.reading import Names, Reading, flattened
from mindscape.infrastructure.sources.otlp.wire import WireSpan

_KINDS = {
    "LLM": SpanKind.LLM,
    "DECISION": SpanKind.LLM,
    "EMBEDDING": SpanKind.EMBEDDING,
    "TOOL": SpanKind.TOOL,
    "AGENT": SpanKind.AGENT,
    "RETRIEVER": SpanKind.RETRIEVAL,
    "RERANKER": SpanKind.RETRIEVAL,
    **dict.fromkeys(("CHAIN", "GUARDRAIL", "EVALUATOR", "PROMPT"), SpanKind.STEP),
}

_NAMES = Names(
    provider=("llm.provider", "llm.system"),
    model=(
        "llm.response.model_name",
        "llm.model_name",
        "llm.request.model_name",
        "embedding.model_name",
        "decision.model_name",
    ),
    tool=("tool.name",),
    tool_call_id=("tool.id", "tool_call.id"),
    agent=("agent.name",),
    input_tokens=("llm.token_count.prompt", "decision.token_count.prompt"),
    output_tokens=("llm.token_count.completion", "decision.token_count.completion"),
    cache_read=("llm.token_count.prompt_details.cache_read",),
    cache_write=("llm.token_count.prompt_details.cache_write",),
    reasoning=("llm.token_count.completion_details.reasoning",),
    input=("input.value",),
    output=("output.value",),
)


def read(span: WireSpan, reading: Reading) -> None:
    attributes = span.attributes
    if kind := attributes.get("openinference.span.kind"):
        reading.kind = reading.kind or _KINDS.get(str(kind).upper())
    keys = ("message.role", "message.content")
    reading.input = reading.input or flattened(attributes, "llm.input_messages", *keys)
    reading.output = reading.output or flattened(attributes, "llm.output_messages", *keys)
    _NAMES.fill(reading, attributes)
