"""What a bundle is gathered for, and what its parts share."""

from dataclasses import dataclass, replace
from zoneinfo import ZoneInfo

from mindscape.application.morning.zones import zone_at
from mindscape.application.once import Once
from mindscape.application.services import Services
from mindscape.application.talk.ports import Queries
from mindscape.domain.prices import PriceBook
from mindscape.domain.talk.bounds import items_for
from mindscape.domain.talk.intents import Focus, foci_of
from mindscape.domain.talk.selection import Selected
from mindscape.projections.consulted import unconsulted
from mindscape.projections.organisms.queries import Organism
from mindscape.projections.prices import price_book
from mindscape.projections.snapshot import Snapshot


@dataclass(frozen=True)
class Look:
    services: Services
    snapshot: Snapshot
    """The reader's present. Its position is reached, so a query that names it waits for nothing."""
    queries: Queries
    selection: tuple[Selected, ...]
    at: int | None
    screen: str | None
    question: str = ""


class Gathering:
    def __init__(self, look: Look) -> None:
        self.look = look
        self.snapshot = look.snapshot if look.at is None else replace(look.snapshot, at=look.at, now=look.at)
        self.items = items_for(len(look.selection))
        self.foci = foci_of(look.question) if look.selection else frozenset()
        self.compares = Focus.COMPARISON in self.foci
        self._once = Once()

    async def prices(self) -> PriceBook:
        return await self._once("prices", lambda: price_book(self.snapshot))

    async def zone(self) -> ZoneInfo:
        return await self._once("zone", lambda: zone_at(self.look.snapshot))

    async def census(self) -> list[Organism]:
        """Whoever shows an organism's words consults its `sources`."""
        with unconsulted():
            return await self._once("census", lambda: self.look.services.follower.organisms(self.snapshot))
