"""What drafting any note reads through."""

from copy import copy
from datetime import datetime
from zoneinfo import ZoneInfo

from mindscape.domain.instants import from_micros
from mindscape.domain.memory.sensitivity import Clearance
from mindscape.domain.vault.drafts import Terms
from mindscape.projections.memory.graph.sight import Sight, sight_of
from mindscape.projections.snapshot import Snapshot

_NOBODY = ""
"""A token reads what it wrote itself before that is classified. A vault does not."""


class Lens:
    def __init__(self, snapshot: Snapshot, terms: Terms, zone: ZoneInfo) -> None:
        """It never shows more than the snapshot's own clearance does."""
        own = snapshot.clearance
        self.terms = terms if own.is_full else terms.within(Terms(own.ceiling or terms.ceiling, True))
        self.zone = zone
        self.memory = copy(snapshot)
        self.memory.clearance = Clearance(_NOBODY, self.terms.ceiling, own.scope)
        self.spans = self.memory if self.terms.classified_only else snapshot
        """What is read through this has still to be judged."""
        self._sights: dict[str, Sight] = {}

    async def sight(self, scope: str) -> Sight:
        if scope not in self._sights:
            self._sights[scope] = await sight_of(self.memory, scope)
        return self._sights[scope]

    def local(self, micros: int) -> datetime:
        return from_micros(micros).astimezone(self.zone)
