"""OpenTelemetry's GenAI conventions, old and new, with the variants that frameworks send."""

from mindscape.domain.spans import SpanKind
from mindscape.infrastructure.sources.dialects.reading import Names, Reading, flattened
from mindscape.infrastructure.sources.otlp.wire import WireSpan

_KINDS = {
    **dict.fromkeys(("chat", "text_completion", "generate_content", "call_llm"), SpanKind.LLM),
    **dict.fromkeys(("invoke_agent", "create_agent"), SpanKind.AGENT),
    **dict.fromkeys(("invoke_workflow", "plan", "agent_step"), SpanKind.STEP),
    **{f"{verb}_memory": SpanKind.MEMORY for verb in ("search", "create", "update", "upsert", "delete")},
    **dict.fromkeys(("create_memory_store", "delete_memory_store"), SpanKind.MEMORY),
    "embeddings": SpanKind.EMBEDDING,
    "retrieval": SpanKind.RETRIEVAL,
    "execute_tool": SpanKind.TOOL,
}

_NAMES = Names(
    provider=("gen_ai.provider.name", "gen_ai.system"),
    model=("gen_ai.response.model", "gen_ai.request.model"),
    response_id=("gen_ai.response.id",),
    tool=("gen_ai.tool.name",),
    tool_call_id=("gen_ai.tool.call.id",),
    agent=("gen_ai.agent.name",),
    run_id=("gen_ai.conversation.id", "session.id"),
    user=("user.id", "enduser.id"),
    input_tokens=("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"),
    output_tokens=("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
    cache_read=(
        "gen_ai.usage.cache_read.input_tokens",
        "gen_ai.usage.cache_read_input_tokens",
        "gen_ai.usage.details.cache_read_tokens",
    ),
    cache_write=(
        "gen_ai.usage.cache_creation.input_tokens",
        "gen_ai.usage.cache_write.input_tokens",
        "gen_ai.usage.cache_creation_input_tokens",
        "gen_ai.usage.details.cache_write_tokens",
    ),
    reasoning=("gen_ai.usage.reasoning.output_tokens", "gen_ai.usage.reasoning_tokens"),
    input=("gen_ai.input.messages", "gen_ai.tool.call.arguments", "gen_ai.tool.args", "gen_ai.prompt"),
    output=(
        "gen_ai.output.messages",
        "gen_ai.tool.call.result",
        "gen_ai.output",
        "gen_ai.completion",
        "final_result",
    ),
)

# Older conventions put messages in span events: for each event, the key that finds its content.
_INPUT_EVENTS = {"gen_ai.content.prompt": "gen_ai.prompt", "gen_ai.user.message": "gen_ai.user.message"}
_OUTPUT_EVENTS = {"gen_ai.content.completion": "gen_ai.completion", "gen_ai.choice": "gen_ai.choice"}


def read(span: WireSpan, reading: Reading) -> None:
    attributes = span.attributes
    reading.kind = reading.kind or _KINDS.get(str(attributes.get("gen_ai.operation.name")))
    _NAMES.fill(reading, attributes)
    reading.input = reading.input or flattened(attributes, "gen_ai.prompt", "role", "content")
    reading.output = reading.output or flattened(attributes, "gen_ai.completion", "role", "content")
    for event in span.events:
        reading.input = reading.input or _INPUT_EVENTS.get(event["name"])
        reading.output = reading.output or _OUTPUT_EVENTS.get(event["name"])
