"""A pydantic-ai agent, traced over OTLP, which adds its reasons to the same trace. Its model is a script.

pip install ./client pydantic-ai-slim opentelemetry-sdk opentelemetry-exporter-otlp-proto-http
"""

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from pydantic_ai import Agent
from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

from mindscape_client import Organism

provider = TracerProvider(resource=Resource.create({"service.name": "concierge"}))
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)
Agent.instrument_all()

# With `adopt_spans`, the spans of pydantic-ai go below the milestone in which they begin.
concierge = Organism("concierge", label="Concierge", adopt_spans=True)


def scripted(messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
    last = messages[-1].parts[-1]
    if isinstance(last, ToolReturnPart):
        return ModelResponse([TextPart(f"There is a table at {last.content}.")])
    return ModelResponse([ToolCallPart("find_table", {"guests": 2})])


agent = Agent(FunctionModel(scripted), name="concierge")


@agent.tool_plain
def find_table(guests: int) -> str:
    """Find a restaurant with a free table."""
    # The tool's span is the current one here, so these go below it.
    concierge.decision("Where to eat", chosen="Luna", rejected={"Sol": f"It has no table for {guests}"})
    concierge.withheld("Book the table", reason="The guest asked only to look")
    return "Luna"


question = "Is there a table for two tonight?"
with concierge.milestone("Answer the guest", input=question) as answer:
    answer.output = agent.run_sync(question).output

print(answer.output)
provider.shutdown()
