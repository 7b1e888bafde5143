"""Gathering the context bundle."""

from dataclasses import dataclass

from mindscape.application.services import Services
from mindscape.application.talk.ports import Queries
from mindscape.domain.instants import from_micros
from mindscape.domain.talk.bundle import Bundle
from mindscape.domain.talk.cuts import cut
from mindscape.domain.talk.selection import Selected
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


async def bundle_for(look: Look) -> Bundle:
    at = from_micros(look.snapshot.now if look.at is None else look.at)
    return Bundle(at, tuple(each.key for each in look.selection), look.screen and cut(look.screen, 4000))
