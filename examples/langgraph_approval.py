"""A LangGraph agent that is interrupted until the owner decides in Mindscape. Its model is a script.

pip install ./client langgraph
"""

from typing import TypedDict

from langchain_core.language_models import FakeListChatModel
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from mindscape_client import NotAllowed, Organism

mailer = Organism("mailer", label="Mailer", zone="acting")
model = FakeListChatModel(responses=["Your invoice is due on Friday."])


class Mail(TypedDict, total=False):
    to: str
    draft: dict[str, str]
    action: str
    result: str


def write(state: Mail) -> Mail:
    text = model.invoke(f"Remind {state['to']} of the invoice.").text
    return {"draft": {"to": state["to"], "text": text}}


def ask(state: Mail) -> Mail:
    """A node of its own, since the node that is interrupted starts over when the graph resumes."""
    return {"action": mailer.request_action("email.send", state["draft"], reason="The invoice is unpaid.").id}


def send(state: Mail) -> Mail:
    # Resuming approves nothing: only Mindscape's answer counts.
    while mailer.check_action(state["action"]).verdict == "pending":
        interrupt(state["action"])
    try:
        with mailer.use_action(state["action"], state["draft"], edits=True) as permit:
            return {"result": "Sent to {to}: {text}".format(**permit.arguments)}
    except NotAllowed as refusal:
        return {"result": f"Not sent. {refusal}"}


# With a checkpointer that lasts, another process can resume the graph days later.
builder = StateGraph(Mail).add_sequence([write, ask, send]).add_edge(START, "write")
graph = builder.compile(checkpointer=InMemorySaver())

for to in ("ana@example.com", "ben@example.com", "cy@example.com"):
    thread: RunnableConfig = {"configurable": {"thread_id": to}}
    with mailer.run(), mailer.milestone(f"Remind {to}") as reminder:
        result = graph.invoke({"to": to}, thread)
        while interrupts := result.get("__interrupt__"):
            action = interrupts[0].value
            print(f"Approve, edit or reject {action}", flush=True)
            with mailer.waiting("the owner's approval"):
                mailer.check_action(action, wait=3600)
            result = graph.invoke(Command(resume=True), thread)
        reminder.output = result["result"]
    print(reminder.output, flush=True)
