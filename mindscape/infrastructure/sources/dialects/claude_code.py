"""Claude Code's own spans. Their attribute names are too plain to trust on any other span."""

from mindscape.domain.spans import SpanKind
from mindscape.infrastructure.sources.dialects.reading import Names, Reading
from mindscape.infrastructure.sources.otlp.wire import WireSpan

_KINDS = {
    "claude_code.interaction": SpanKind.PROMPT,
    "claude_code.llm_request": SpanKind.LLM,
    "claude_code.tool": SpanKind.TOOL,
}

_NAMES = Names(
    model=("model",),
    tool=("tool_name",),
    tool_call_id=("tool_use_id",),
    input_tokens=("input_tokens",),
    output_tokens=("output_tokens",),
    cache_read=("cache_read_tokens",),
    cache_write=("cache_creation_tokens",),
    input=("user_prompt", "tool_input"),
)


def read(span: WireSpan, reading: Reading) -> None:
    if span.name.startswith("claude_code."):
        reading.kind = _KINDS.get(span.name, SpanKind.STEP)
        reading.input_excludes_cache = True
        _NAMES.fill(reading, span.attributes)
