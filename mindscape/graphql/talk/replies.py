"""A reply, and the tool calls behind it."""

from collections.abc import Sequence

import strawberry

from mindscape.domain.talk import replies as domain
from mindscape.domain.talk.turns import TurnAnswered
from mindscape.graphql.describing import described, object_type
from mindscape.graphql.talk.enums import Ending, ToolStatus


@object_type
class ReplyPart:
    """A stretch of a reply's words."""

    text: str = described("Plain text.")
    about: str | None = described("The key of what it cites, as in `SayInput.about`. The log holds that.")
    invented: bool = described("Whether it cites something that the log does not hold.")


@object_type
class ToolUse:
    """One call to a tool of the assistant."""

    name: str = described("The tool's.")
    status: ToolStatus = described("As it stood when the reply ended.")
    summary: str = described("What came of it, or why it did not run.")
    action_id: strawberry.ID | None = described("Its request at the trust gate, if it writes.")


@object_type
class Reply:
    """What the assistant answered."""

    text: str = described("Its words, and then its notices.")
    parts: list[ReplyPart] = described("Its words, with their links.")
    notices: list[str] = described("Mindscape's own words about it, such as that no model wrote it.")
    tools: list[ToolUse] = described("In the order of their calls.")
    ending: Ending = described("Whether it is whole.")
    model: str | None = described("Null if no model wrote it.")


def tool_types(uses: Sequence[domain.ToolUse]) -> list[ToolUse]:
    return [
        ToolUse(
            name=it.name,
            status=it.status,
            summary=it.summary,
            action_id=strawberry.ID(it.action) if it.action else None,
        )
        for it in uses
    ]


def reply_type(answered: TurnAnswered, reply: domain.Reply) -> Reply:
    return Reply(
        text=reply.text,
        parts=[ReplyPart(text=it.text, about=it.about, invented=it.invented) for it in reply.parts],
        notices=list(reply.notices),
        tools=tool_types(reply.tools),
        ending=answered.ending,
        model=answered.model,
    )
