"""Remembering messages, and correcting their sensitivity."""

from datetime import datetime
from typing import Annotated

import strawberry

from mindscape.application.memory.remembering import reclassify, remember
from mindscape.domain.access import Right
from mindscape.domain.memory.messages import MOST_LIVE, Message
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.memory.enums import Author, Sensitivity
from mindscape.graphql.receipts import Receipt, receipt_for


@input_type
class MessageInput:
    """One message."""

    text: str = described("It is kept whole, but for known shapes of secrets.")
    key: strawberry.ID | None = described(
        "Unique within the scope: the same key again changes nothing. Without one, a message is known by "
        "its conversation, speaker, text and time.",
        default=None,
    )
    speaker: str | None = described('Who said it. Their "I" is then this person.', default=None)
    at: datetime | None = described("When, with the speaker's offset. Default: now.", default=None)
    author: Author | None = described(
        "Default: `AGENT` for a speaker such as `assistant`, `SYSTEM` for `system` or `tool`, else `PERSON`.",
        default=None,
    )


@input_type
class RememberInput:
    """Messages of one conversation, in order."""

    scope: str | None = described("Whose memory. Default: the token's own, or else `default`.", default=None)
    conversation: str | None = described("Any name that is unique within the scope.", default=None)
    messages: list[MessageInput] = described("If one is refused, none is stored.")
    bulk: bool | None = described(
        f"Whether they are an import, which waits behind live messages. Default: if more than {MOST_LIVE}.",
        default=None,
    )


@input_type
class ReclassifyInput:
    """The owner's word on how guarded a message is."""

    scope: str | None = described("Default: `default`.", default=None)
    key: strawberry.ID = described("The message's key.")
    sensitivity: Sensitivity = described("It holds at once, at every instant.")


@object_type
class RememberMutations:
    @resolver
    async def remember(
        self, info: strawberry.Info, input: Annotated[RememberInput, argument("The messages.")]
    ) -> Receipt:
        """Store messages. They are found by keyword at once; `status { backlog }` counts the lane's work."""
        caller = caller_of(info)
        sender, services = await caller.identify(Right.REMEMBER), caller.services
        messages = [
            Message(text=each.text, key=each.key, speaker=each.speaker, at=each.at, author=each.author)
            for each in input.messages
        ]
        return await receipt_for(
            lambda: (
                remember(
                    services.workspaces.get(sender.workspace),
                    input.scope,
                    input.conversation,
                    messages,
                    sender,
                    cause_of(sender).at,
                    services.settings.max_message_bytes,
                    bulk=input.bulk,
                ).position
            )
        )

    @resolver
    async def reclassify(
        self, info: strawberry.Info, input: Annotated[ReclassifyInput, argument("The correction.")]
    ) -> Receipt:
        """Correct a message's sensitivity. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.CURATE)
        workspace = caller.services.workspaces.get(owner.workspace)
        return await receipt_for(
            lambda: reclassify(
                workspace, owner.scope_for(input.scope), input.key, input.sensitivity, cause_of(owner)
            )
        )
