"""Reading much content in little memory, for searches that the database cannot make in packed bodies."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import BigInteger, func, select, true

from mindscape.projections.log import content, each
from mindscape.projections.packing import as_stored, unpack
from mindscape.projections.prebuilt import Prebuilt, Statement, given
from mindscape.projections.snapshot import Snapshot

_MOST, _MOST_BYTES = 1000, 4 * 1024 * 1024

stored_size = func.coalesce(func.octet_length(content.c.body), 0)


class Kept(NamedTuple):
    position: int
    name: str | None
    stored: bytes | None

    def opened(self) -> tuple[str | None, str | None]:
        """Its label and its body."""
        return unpack(self.name, self.stored)


def handfuls(sized: Iterable[tuple[int, int]]) -> Iterator[list[int]]:
    """Positions, each given with its `stored_size`, in groups that are small enough to read at once."""
    held: list[int] = []
    total = 0
    for position, size in sized:
        held.append(position)
        total += size
        if len(held) == _MOST or total >= _MOST_BYTES:
            yield held
            held, total = [], 0
    if held:
        yield held


@Prebuilt
def _select_kept(snapshot: Snapshot) -> Statement:
    wanted, c = each(given("positions"), BigInteger), content.c
    own = select(c.position, c.label, as_stored(c.body).label("stored"))
    found = own.where(c.workspace == snapshot.workspace, c.position == wanted.c.key).limit(1).lateral()
    return select(found).select_from(wanted.join(found, true()))


async def kept_at(snapshot: Snapshot, positions: Sequence[int]) -> list[Kept]:
    """Whatever the token: the caller has chosen the positions by what it may read."""
    return list(map(Kept._make, await _select_kept.rows(snapshot, positions=positions)))
