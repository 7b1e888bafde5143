"""A program that knows OpenTelemetry and nothing of Mindscape."""

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

if __name__ == "__main__":
    provider = TracerProvider(resource=Resource.create({"service.name": "forecaster"}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    tracer = provider.get_tracer("forecaster")
    with (
        tracer.start_as_current_span("answer a question"),
        tracer.start_as_current_span("look up the weather"),
    ):
        pass
    provider.shutdown()
