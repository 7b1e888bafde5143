"""A LangGraph agent, traced over OTLP, which adds its reasons to the same trace. Its model is a script.

pip install ./client langgraph openinference-instrumentation-langchain opentelemetry-exporter-otlp-proto-http
"""

from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from openinference.instrumentation.langchain import LangChainInstrumentor, get_current_span
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from mindscape_client import Organism

provider = TracerProvider(resource=Resource.create({"service.name": "librarian"}))
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
LangChainInstrumentor().instrument(tracer_provider=provider)  # type: ignore[no-untyped-call]

# With `adopt_spans`, the graph's spans go below the milestone in which they begin.
librarian = Organism("librarian", label="Librarian", adopt_spans=True)

script = [
    AIMessage("", tool_calls=[{"id": "call-1", "name": "search", "args": {"words": "roses"}}]),
    AIMessage("Prune them in March."),
]
model = GenericFakeChatModel(messages=iter(script))


@tool
def search(words: str) -> str:
    """Search the owner's notes."""
    # OpenInference does not make its spans current, so the parent is named.
    with librarian.step("Rank the notes", input=words, parent=get_current_span()):
        librarian.decision("How to search", chosen="keywords", rejected={"vectors": "It is a single word"})
        return "Roses are pruned in March."


def think(state: MessagesState) -> MessagesState:
    return {"messages": [model.invoke(state["messages"])]}


graph = StateGraph(MessagesState)
graph.add_node("think", think)
graph.add_node("tools", ToolNode([search]))
graph.add_edge(START, "think")
graph.add_conditional_edges("think", tools_condition)
graph.add_edge("tools", "think")

question = "When do I prune the roses?"
with librarian.milestone("Answer from the notes", input=question) as answer:
    answer.output = graph.compile().invoke({"messages": [HumanMessage(question)]})["messages"][-1].content

print(answer.output)
provider.shutdown()
