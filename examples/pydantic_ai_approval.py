"""A pydantic-ai agent whose tool is deferred until the owner decides in Mindscape. Its model is a script.

pip install ./client pydantic-ai-slim
"""

from pydantic_ai import Agent, ApprovalRequired, DeferredToolRequests, DeferredToolResults, RunContext
from pydantic_ai.messages import (
    ModelMessage,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models.function import AgentInfo, FunctionModel

from mindscape_client import NotAllowed, Organism, Pending

clerk = Organism("clerk", label="Clerk", zone="acting")


def scripted(messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
    last = messages[-1].parts[-1]
    if isinstance(last, ToolReturnPart):
        return ModelResponse([TextPart(str(last.content))])
    assert isinstance(last, UserPromptPart)
    return ModelResponse([ToolCallPart("refund", {"order": str(last.content).split()[-1], "dollars": 40})])


agent = Agent(FunctionModel(scripted), name="clerk", output_type=[str, DeferredToolRequests])


@agent.tool
def refund(ctx: RunContext, order: str, dollars: int) -> str:
    """Pay an order back."""
    arguments = {"order": order, "dollars": dollars}
    try:
        if ctx.tool_call_approved:
            action = ctx.tool_call_metadata["action"]
        else:
            action = clerk.request_action("payment.refund", arguments, reason="It arrived broken.").id
        with clerk.use_action(action, arguments, edits=True) as permit:
            return "Refunded ${dollars} for {order}.".format(**permit.arguments)
    except Pending:
        raise ApprovalRequired(metadata={"action": action}) from None
    except NotAllowed as refusal:
        return f"Not refunded. {refusal}"


for order in ("A-17", "B-52", "C-90"):
    with clerk.run(), clerk.milestone(f"Settle {order}") as case:
        result = agent.run_sync(f"Refund the order {order}")
        # The messages and the requests can be stored, and another process can go on from them.
        while isinstance(requests := result.output, DeferredToolRequests):
            for deferred in requests.metadata.values():
                print(f"Approve, edit or reject {deferred['action']}", flush=True)
                with clerk.waiting("the owner's approval"):
                    clerk.check_action(deferred["action"], wait=3600)
            # This only runs the tool again. Whether it acts is for Mindscape to say.
            again = DeferredToolResults(
                approvals=dict.fromkeys(requests.metadata, True), metadata=requests.metadata
            )
            result = agent.run_sync(message_history=result.all_messages(), deferred_tool_results=again)
        case.output = result.output
    print(case.output, flush=True)
