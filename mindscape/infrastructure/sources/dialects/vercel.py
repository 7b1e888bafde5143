"""The Vercel AI SDK's `ai.*` attributes. From version 7 it mostly speaks the GenAI conventions."""

from typing import Any

from mindscape.domain.spans import SpanKind
from mindscape.infrastructure.sources.dialects.messages import structured
from mindscape.infrastructure.sources.dialects.reading import Names, Reading, count
from mindscape.infrastructure.sources.otlp.wire import WireSpan

_METADATA = "ai.telemetry.metadata."

_NAMES = Names(
    provider=("ai.model.provider",),
    model=("ai.response.model", "ai.model.id"),
    response_id=("ai.response.id",),
    tool=("ai.toolCall.name",),
    tool_call_id=("ai.toolCall.id",),
    agent=("ai.telemetry.functionId",),
    run_id=tuple(
        _METADATA + key for key in ("sessionId", "session_id", "conversationId", "threadId", "chatId")
    ),
    user=(f"{_METADATA}userId", f"{_METADATA}user_id"),
    input_tokens=("ai.usage.inputTokens", "ai.usage.promptTokens", "ai.usage.tokens"),
    output_tokens=("ai.usage.outputTokens", "ai.usage.completionTokens"),
    cache_read=("ai.usage.inputTokenDetails.cacheReadTokens", "ai.usage.cachedInputTokens"),
    cache_write=("ai.usage.inputTokenDetails.cacheWriteTokens",),
    reasoning=("ai.usage.reasoningTokens",),
    input=("ai.prompt.messages", "ai.prompt", "ai.toolCall.args", "ai.value", "ai.values"),
    output=("ai.response.text", "ai.response.object", "ai.response.toolCalls", "ai.toolCall.result"),
)


def read(span: WireSpan, reading: Reading) -> None:
    attributes = span.attributes
    _NAMES.fill(reading, attributes)
    operation = attributes.get("ai.operationId") or (span.name if span.scope.get("name") == "ai" else None)
    if not isinstance(operation, str):
        return
    reading.kind = reading.kind or _kind(operation)
    metadata = structured(attributes.get("ai.response.providerMetadata"))
    if (uncached := count(attributes.get("ai.usage.inputTokenDetails.noCacheTokens"))) is not None:
        reading.input_tokens, reading.input_excludes_cache = uncached, True
    elif "anthropic" in (reading.provider or "") or _at(metadata, "anthropic"):
        # Version 5 passes on Anthropic's own input count, which leaves the cache out.
        # Where it gives that count beside a larger one of its own, the larger includes the cache.
        own = count(_at(metadata, "anthropic", "usage", "input_tokens"))
        reading.input_tokens = reading.input_tokens if own is None else own
        reading.input_excludes_cache = True
    for field, *path in (
        ("cache_read", "anthropic", "usage", "cache_read_input_tokens"),
        ("cache_read", "anthropic", "cacheReadInputTokens"),
        ("cache_read", "openai", "cachedPromptTokens"),
        ("cache_write", "anthropic", "usage", "cache_creation_input_tokens"),
        ("cache_write", "anthropic", "cacheCreationInputTokens"),
        ("cache_write_1h", "anthropic", "usage", "cache_creation", "ephemeral_1h_input_tokens"),
    ):
        if getattr(reading, field) is None:
            setattr(reading, field, count(_at(metadata, *path)))


def _kind(operation: str) -> SpanKind:
    if operation.endswith((".doGenerate", ".doStream")):
        return SpanKind.LLM
    if operation.endswith(".doEmbed"):
        return SpanKind.EMBEDDING
    return SpanKind.TOOL if operation == "ai.toolCall" else SpanKind.STEP


def _at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value
