"""Lists narrowed by text or attribute. Bodies are packed, so these are looked for outside the database."""

import asyncio
import math
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from sqlalchemy import Interval, any_, cast, func, select, true

from mindscape.domain.errors import LimitExceeded
from mindscape.domain.span_search import Test, tests_of
from mindscape.domain.traces import Criteria
from mindscape.projections.clearance import readable
from mindscape.projections.log import content, each
from mindscape.projections.paging import Key, Page, Window
from mindscape.projections.prebuilt import Prebuilt, Statement, given
from mindscape.projections.scanning import Kept, handfuls, kept_at, stored_size
from mindscape.projections.snapshot import TOO_LONG, AnyRow, Snapshot
from mindscape.projections.traces.membership import parts_of, within
from mindscape.projections.traces.tables import NAME, spans

_FIRST_STRETCH, _STRETCH = 60, 400


def _select_parts(snapshot: Snapshot) -> Statement:
    wanted, s, c = each(given("ids")), spans.c, content.c
    own = select(s.service, (s.end_ns <= snapshot.cut_ns).label("ended"), parts_of(spans).label("parts"))
    span = own.where(within(snapshot, spans, wanted.c.key)).offset(0).lateral()
    beside = c.workspace == snapshot.workspace, c.position == any_(span.c.parts)
    sized = select(c.position, stored_size.label("size")).where(*beside, readable(snapshot, c.position))
    kept = sized.offset(0).lateral()
    found = select(wanted.c.key, span.c.service, span.c.ended, kept)
    return found.select_from(wanted.join(span, true()).outerjoin(kept, true()))


_PARTS = Prebuilt(_select_parts, NAME)


@dataclass(frozen=True)
class Sieve:
    snapshot: Snapshot
    criteria: Criteria
    page_of: Callable[[Window], Awaitable[Page[AnyRow]]]
    """The list by all other criteria. Its rows have an `id`."""
    owners_of: Callable[[Sequence[str]], Awaitable[Mapping[str, str]]] | None = None
    """The ids of the entries' traces, each with its entry's. None if the entries are traces."""

    async def page(self, window: Window) -> Page[AnyRow]:
        found = []
        async with aclosing(self._walk(window)) as entries:
            async for entry in entries:
                found.append(entry)
                if len(found) > window.size:
                    break
        page = window.page(found, lambda entry: entry[0])
        return Page([entry for _, entry in page.entries], page.has_previous, page.has_next)

    async def count(self) -> int:
        return len([None async for _ in self._walk(Window(0))])

    async def _walk(self, window: Window) -> AsyncGenerator[tuple[Key, AnyRow]]:
        """It may take as long as one statement may."""
        [(allowed,)] = await self.snapshot.rows(
            select(cast(func.current_setting("statement_timeout"), Interval))
        )
        deadline = time.monotonic() + (allowed.total_seconds() or math.inf)
        stretch = replace(window, size=_FIRST_STRETCH)
        while True:
            page = await self.page_of(stretch)
            entries = page.entries[::-1] if window.from_end else page.entries
            passed = await self._passing([row.id for _, row in entries])
            for entry in entries:
                if entry[1].id in passed:
                    yield entry
            if not (page.has_previous if window.from_end else page.has_next):
                return
            if time.monotonic() > deadline:
                raise LimitExceeded(TOO_LONG)
            stretch = replace(stretch, size=_STRETCH).past(entries[-1][0])

    async def _passing(self, ids: Sequence[str]) -> set[str]:
        owners = await self.owners_of(ids) if self.owners_of else dict(zip(ids, ids, strict=True))
        tests, text = tests_of(self.criteria), (self.criteria.text or "").lower()
        unmet = {id: list(tests) for id in ids}
        parts: dict[int, tuple[list[Test], bool]] = {}
        sizes = {}
        for trace_id, service, ended, position, size in await _PARTS.rows(self.snapshot, ids=owners):
            left = unmet[owners[trace_id]]
            if text and tests[0] in left and text in service.lower():
                left.remove(tests[0])
            if position is not None:
                parts[position], sizes[position] = (left, ended), size
        for some in handfuls(sized for sized in sizes.items() if parts[sized[0]][0]):
            await asyncio.to_thread(_strike, await kept_at(self.snapshot, some), parts)
        return {id for id, left in unmet.items() if not left}


def _strike(read: Sequence[Kept], parts: Mapping[int, tuple[list[Test], bool]]) -> None:
    """Take off each entry's list the tests that one of these passes."""
    for kept in read:
        left, ended = parts[kept.position]
        if left:
            label, body = kept.opened()
            left[:] = [test for test in left if not test(label, body if ended else None)]
