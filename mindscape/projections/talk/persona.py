"""The assistant as it was."""

import asyncio

from mindscape.domain.talk.persona import USUAL_NAME, USUAL_SOUL, Persona, PersonaSet
from mindscape.projections.events import bodies_at, labels_at, last_of
from mindscape.projections.snapshot import Snapshot


async def persona_at(snapshot: Snapshot) -> Persona:
    if (last := await last_of(snapshot, PersonaSet)) is None:
        return Persona()
    at = [last.position]
    [name], [soul] = await asyncio.gather(labels_at(snapshot, at), bodies_at(snapshot, at))
    return Persona(name or USUAL_NAME, soul or USUAL_SOUL, last.payload.manner)
