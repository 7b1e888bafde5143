"""The order and depth of a trace's spans."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar


class Linked(Protocol):
    @property
    def span_id(self) -> str: ...
    @property
    def parent_id(self) -> str | None: ...
    @property
    def start_ns(self) -> int: ...
    @property
    def service(self) -> str: ...
    @property
    def agent(self) -> str | None: ...


S = TypeVar("S", bound=Linked)


@dataclass(slots=True)
class Row(Generic[S]):
    span: S
    depth: int
    agent: str | None
    """The span's own, or that of the nearest span above it in the same service."""

    @property
    def detached(self) -> bool:
        return self.depth == 0 and self.span.parent_id is not None


def waterfall(spans: Iterable[S]) -> list[Row[S]]:
    """Depth first; siblings by start, then by id. Orphans, and the latest span of a loop, are roots."""
    ordered = sorted(spans, key=_order)
    by_id = {span.span_id: span for span in ordered}
    cut = _loop_cuts(by_id)
    children: dict[str | None, list[S]] = defaultdict(list)
    for span in ordered:
        attached = span.parent_id in by_id and span.span_id not in cut
        children[span.parent_id if attached else None].append(span)
    rows = []
    pending = [Row(span, 0, span.agent) for span in reversed(children[None])]
    while pending:
        row = pending.pop()
        rows.append(row)
        # Taken out, since two spans may share an id, and one of them may stand below the other.
        for child in reversed(children.pop(row.span.span_id, ())):
            inherited = row.agent if child.service == row.span.service else None
            pending.append(Row(child, row.depth + 1, child.agent or inherited))
    return rows


def _order(span: Linked) -> tuple[int, str]:
    return span.start_ns, span.span_id


def _loop_cuts(by_id: dict[str, S]) -> set[str]:
    cuts = set()
    seen: set[str] = set()
    for first in by_id:
        path: list[str] = []
        id: str | None = first
        while id is not None and id in by_id and id not in seen:
            seen.add(id)
            path.append(id)
            id = by_id[id].parent_id
        if id in path:
            cuts.add(max((by_id[member] for member in path[path.index(id) :]), key=_order).span_id)
    return cuts
