"""The owner's choices as they stood at a snapshot. They are few, so they are read from the log itself."""

from mindscape.domain.morning.manners import Manners
from mindscape.projections.events import last_of
from mindscape.projections.snapshot import Snapshot


async def manners_at(snapshot: Snapshot) -> Manners:
    found = await last_of(snapshot, Manners)
    return found.payload if found else Manners()
