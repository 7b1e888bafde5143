"""A pretend agent that knows OpenTelemetry and nothing of Mindscape. It calls no model."""

import time

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider(resource=Resource.create({"service.name": "forecaster"}))
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
tracer = provider.get_tracer("forecaster")

TOOL = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "weather"}
CHAT: dict[str, str | int] = {
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": "claude-sonnet-4-5",
    "gen_ai.usage.input_tokens": 1200,
    "gen_ai.usage.output_tokens": 80,
}

with tracer.start_as_current_span("answer a question"):
    with tracer.start_as_current_span("look up the weather", attributes=TOOL):
        time.sleep(0.3)
    with tracer.start_as_current_span("write the reply", attributes=CHAT):
        time.sleep(0.6)

provider.shutdown()
