"""A turn that the assistant itself answers."""

import asyncio
from dataclasses import dataclass, field

from mindscape.application.talk.occasion import Occasion
from mindscape.application.talk.ports import Queries
from mindscape.domain.meditation.guidance import Guidance
from mindscape.domain.talk.bundle import Bundle
from mindscape.domain.talk.persona import Persona
from mindscape.domain.talk.selection import Selected


@dataclass
class Question:
    occasion: Occasion
    selection: tuple[Selected, ...]
    at: int | None
    """The instant that the asker is viewing; None for the present."""
    bundle: Bundle
    persona: Persona
    queries: Queries
    """Within the rights of the occasion's reader."""
    guidance: Guidance = field(default_factory=Guidance)
    speaking: asyncio.Event = field(default_factory=asyncio.Event)
    """Set with the reply's first word."""
    storing: asyncio.Task[None] = field(init=False)
    """It waits for that word, since the worker's reading of a new message would delay it."""

    async def stored(self) -> None:
        self.speaking.set()
        await asyncio.shield(self.storing)
