"""Glimpses, kept with the others that they are tied to."""

from collections.abc import Iterator, Sequence

from sqlalchemy import BigInteger, select

from mindscape.domain.counting import Share
from mindscape.domain.glimpses import Part, SpanGlimpsed
from mindscape.domain.revisions import Knot, Owner, Revision
from mindscape.projections.folding import Batch, Logged
from mindscape.projections.log import each, read_again
from mindscape.projections.traces.tables import as_number, knots

CACHED_GLIMPSES = 10_000


class Knots:
    def __init__(self) -> None:
        self._knots: dict[str, Knot] = {}
        self._size = 0

    def add(
        self, batch: Batch, events: Sequence[Logged]
    ) -> Iterator[tuple[Logged, list[Revision], list[tuple[Owner, Share]]]]:
        if self._size > CACHED_GLIMPSES:
            self._knots, self._size = {}, 0
        self._recall(batch, {key for event in events for key in _keys(event.payload)})
        rows = []
        for event in events:
            glimpse: SpanGlimpsed = event.payload
            knot = self._tied(glimpse)
            rows.append((event.position, as_number(glimpse.call)))
            if glimpse.aliases:
                same = [part.glimpse for part in knot.parts if part.glimpse.call == glimpse.call]
                new = set(glimpse.aliases).difference(*(each.aliases for each in same))
                rows += [(event.position, as_number(alias)) for alias in sorted(new)]
            yield event, *knot.add(Part(event.position, glimpse))
        batch.append(knots, rows)

    def _tied(self, glimpse: SpanGlimpsed) -> Knot:
        """The knot that a glimpse belongs in, which may be several tied together."""
        keys = _keys(glimpse)
        found = [knot for key in keys if (knot := self._knots.get(key)) is not None]
        knot = found[0] if found else Knot()
        for other in dict.fromkeys(found):
            if other is not knot:
                knot.tie(other.parts)
                self._knots.update(dict.fromkeys(other.keys, knot))
        self._knots.update(dict.fromkeys(keys, knot))
        self._size += 1
        return knot

    def _recall(self, batch: Batch, keys: set[str]) -> None:
        asked: set[str] = set()
        found: dict[int, SpanGlimpsed] = {}
        while keys := keys - asked - self._knots.keys():
            asked |= keys
            wanted = each([as_number(key) for key in keys], BigInteger)
            folded = select(knots.c.position).where(
                knots.c.workspace == batch.workspace, knots.c.key == wanted.c.key
            )
            read = dict(read_again(batch, wanted, folded))
            found |= read
            keys = {key for glimpse in read.values() for key in _keys(glimpse)}
        for position, glimpse in found.items():
            self._tied(glimpse).tie([Part(position, glimpse)])


def _keys(glimpse: SpanGlimpsed) -> tuple[str, ...]:
    return glimpse.call, *glimpse.aliases
