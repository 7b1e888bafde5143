"""The Outside Observer: reads a feed's pages, and hands the unseen items to the Tagger."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from mindscape.application.control.overrides import is_paused
from mindscape.application.memory.journal import Journal
from mindscape.application.senses.feeds.sifting import report_of, sift, siftings_of
from mindscape.application.senses.feeds.tagger import Tagger
from mindscape.application.senses.visit import Visit
from mindscape.domain.errors import MindscapeError
from mindscape.domain.organisms import OrganismState
from mindscape.domain.senses.cast import OBSERVER, TAGGER
from mindscape.domain.senses.channels import Cursor
from mindscape.domain.senses.feeds.items import Item, Page
from mindscape.domain.wording import counted
from mindscape.domain.workspaces import keyed_id

_MOST_PAGES = 10
_MOST_JUDGED = 300
"""In one look. The next goes on with the rest."""


class Stamp(NamedTuple):
    """By which a server tells whether a page has changed."""

    etag: str = ""
    modified: str = ""


PageReader = Callable[[str, str, Stamp], tuple[Page, Stamp] | None]
"""Given the feed's address and a page's. None if that is unchanged."""


@dataclass
class _Haul:
    unseen: dict[str, Item] = field(default_factory=dict)
    fetched: int = 0
    pages: int = 0
    stamp: Stamp = field(default_factory=Stamp)
    is_whole: bool = True
    failure: MindscapeError | None = None


class OutsideObserver:
    def __init__(self, read: PageReader, tagger: Tagger) -> None:
        self._read, self._tagger = read, tagger
        self._judging = threading.Lock()
        """Or two feeds that are looked at together would both keep one story."""

    def look(self, visit: Visit) -> None:
        if is_paused(visit.workspace, TAGGER.name):
            return
        # Under other topics, or for another memory, an item deserves another judgement.
        terms = f"{visit.secrets['address']}\0{visit.channel.setup.scope}\0{visit.options.get('topics', '')}"
        of = keyed_id(visit.workspace.store.key, "feed", terms)[:16]
        haul = self._gather(visit, of)
        if not haul.is_whole:
            visit.advance({})  # Before the first page is seen, since a look then stops at it.
        if haul.unseen:
            self._hand_on(visit, haul)
        if haul.failure:
            raise haul.failure
        if haul.is_whole:
            cursor: Cursor = {"of": of, **haul.stamp._asdict()}
            # Some servers stamp each answer anew, which is not worth an event at each look.
            if haul.unseen or visit.cursor.get("of") != of:
                visit.advance(cursor)

    def _gather(self, visit: Visit, of: str) -> _Haul:
        cursor, address = visit.cursor, visit.secrets["address"]
        seen = siftings_of(visit.workspace, visit.channel).seen
        is_caught_up = cursor.get("of") == of
        haul = _Haul(stamp=Stamp(*(str(cursor[name]) for name in Stamp._fields)) if is_caught_up else Stamp())
        pages = [address]
        while haul.pages < min(len(pages), _MOST_PAGES):
            try:
                found = self._read(address, pages[-1], Stamp() if haul.pages else haul.stamp)
            except MindscapeError as error:
                if not haul.pages:
                    raise
                haul.is_whole, haul.failure = False, type(error)(f"Page {haul.pages + 1} failed. {error}")
                break
            if found is None:
                break
            page, stamp = found
            haul.stamp = haul.stamp if haul.pages else stamp
            haul.pages, haul.fetched = haul.pages + 1, haul.fetched + len(page.items)
            digests = (keyed_id(visit.workspace.store.key, of, it.identity)[:16] for it in page.items)
            unseen = {
                digest: it for digest, it in zip(digests, page.items, strict=True) if digest not in seen
            }
            haul.unseen |= unseen
            if len(haul.unseen) > _MOST_JUDGED or visit.stop.is_set():
                haul.is_whole, haul.unseen = False, dict(list(haul.unseen.items())[:_MOST_JUDGED])
            elif page.next and page.next not in pages and (unseen or not is_caught_up):
                pages.append(page.next)
        return haul

    def _hand_on(self, visit: Visit, haul: _Haul) -> None:
        journal, funnel = Journal(visit.workspace, bulk=False, now=visit.now), None
        words = {"sub_label": visit.channel.name, "trace_id": journal.trace}
        journal.state(OBSERVER.name, OrganismState.ACTIVE, metric="Read a feed", **words)
        try:
            with journal.milestone(OBSERVER.name, "Read a feed", candid=True) as milestone:
                milestone.summary = (
                    f"{counted(haul.fetched, 'item')} on "
                    f"{counted(haul.pages, 'page')}, {len(haul.unseen):,} unseen."
                )
                with self._judging:
                    funnel = sift(visit, self._tagger, journal, haul.unseen, haul.fetched)
        finally:
            journal.state(OBSERVER.name, OrganismState.IDLE, **words, **report_of(funnel))
            journal.close()
