"""What is happening, in plain words."""

import strawberry

from mindscape.application.talk.narrating import narration_of
from mindscape.graphql.describing import described, object_type, resolver
from mindscape.graphql.organisms import OrganismReads
from mindscape.graphql.talk.replies import ReplyPart


@object_type
class Narration:
    """One to three sentences: who is at work, who waits or is blocked, and who has stopped."""

    text: str = described("Plain text.")
    parts: list[ReplyPart] = described("The same, with a link for each organism.")


@object_type
class NarrationReads(OrganismReads):
    @resolver
    async def narration(self, info: strawberry.Info) -> Narration:
        """What is happening at the instant viewed. No model writes it, and nothing is stored."""
        parts = narration_of(self.view.snapshot, await self._census(info))
        return Narration(
            text="".join(it.text for it in parts),
            parts=[ReplyPart(text=it.text, about=it.about, invented=False) for it in parts],
        )
