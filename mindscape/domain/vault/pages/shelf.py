"""The pages of one scope, of all its vaults. The stream holds keyed ids, and never a path or a word."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import UUID

from msgspec import Struct

from mindscape.domain.events import Event, Payload, stream_id


class PageFound(Payload, frozen=True):
    """From here on, links lead to it. Its text may follow later."""

    topic = "page.found"

    page: str
    vault: str
    folders: tuple[str, ...]
    """All that it lies in, its own first."""
    endings: tuple[str, ...]
    """Its name, then ever more of its path within the vault. The last is its entity's id."""
    alone: bool = False
    """It was imported as a single file, which does not make its folder a vault."""


class Leaf(Struct, frozen=True, omit_defaults=True):
    """One passage, as one message."""

    key: str
    digest: str
    """Of its text and its label."""
    sentences: tuple[int, ...] = ()
    names: tuple[str, ...] = ()
    """Of the notes that it links to. When such a note comes or goes, the link may lead elsewhere."""
    replaces: tuple[str, ...] = ()


class PageRead(Payload, frozen=True):
    topic = "page.read"

    page: str
    digest: str
    kept: tuple[str, ...] = ()
    added: tuple[Leaf, ...] = ()


class PageRemoved(Payload, frozen=True):
    topic = "page.removed"

    page: str


class PassageBarred(Payload, frozen=True):
    """It was read and erased after the backup that this log was restored from. Its sentences stay out."""

    topic = "page.barred"

    page: str
    key: str
    sentences: tuple[int, ...]


@dataclass(frozen=True)
class Page:
    found: PageFound
    digest: str | None = None
    leaves: tuple[str, ...] = ()


def shelf_id(scope: str) -> UUID:
    return stream_id("pages", scope)


@dataclass(frozen=True)
class Shelf:
    id: UUID = UUID(int=0)  # noqa: RUF009
    version: int = 0
    pages: Mapping[str, Page] = field(default_factory=dict)
    leaves: Mapping[str, tuple[str, Leaf]] = field(default_factory=dict)
    """All that there ever were, each with its page."""
    fallen: frozenset[str] = frozenset()
    """Those that were withdrawn, and that no later one has replaced."""
    barred: frozenset[str] = frozenset()
    """Those that count as erased, though they never were messages of this log."""


def evolve_shelf(shelf: Shelf | None, events: Iterable[Event[Any]]) -> Shelf:
    shelf = shelf or Shelf()
    if not (events := list(events)):
        return shelf
    pages, leaves, fallen = dict(shelf.pages), dict(shelf.leaves), set(shelf.fallen)
    barred = shelf.barred
    for event in events:
        what = event.payload
        if isinstance(what, PageFound):
            pages[what.page] = Page(what, None, pages[what.page].leaves if what.page in pages else ())
        elif isinstance(what, PageRemoved):
            fallen.update(pages.pop(what.page).leaves)
        elif isinstance(what, PassageBarred):
            leaves[what.key], barred = (what.page, Leaf(what.key, "", what.sentences)), barred | {what.key}
        else:
            page = pages[what.page]
            fallen.update(set(page.leaves) - set(what.kept))
            fallen.difference_update(*(leaf.replaces for leaf in what.added))
            leaves.update((leaf.key, (what.page, leaf)) for leaf in what.added)
            standing = (*what.kept, *(leaf.key for leaf in what.added))
            pages[what.page] = replace(page, digest=what.digest, leaves=standing)
    last = events[-1]
    return Shelf(last.originator_id, last.originator_version, pages, leaves, frozenset(fallen), barred)
