"""Deciding what a survey or a note's text changes. A passage is never altered, but withdrawn and replaced."""

from collections.abc import Iterable, Sequence, Set
from datetime import datetime
from functools import cached_property
from posixpath import basename, dirname
from typing import Any

import msgspec
from msgspec.structs import replace

from mindscape.domain.events import Cause, Event, Payload
from mindscape.domain.masking import mask
from mindscape.domain.memory.graph.naming import shown
from mindscape.domain.memory.messages import Episode, within_scope
from mindscape.domain.text import storable
from mindscape.domain.vault.pages.frontmatter import is_exported, plain_lines
from mindscape.domain.vault.pages.lineage import Bars, Kin
from mindscape.domain.vault.pages.linking import Ids, Resolver, folders_above, within
from mindscape.domain.vault.pages.offers import Survey, Text
from mindscape.domain.vault.pages.passages import Passage, parse_note
from mindscape.domain.vault.pages.places import Link, Place, title_of, trail
from mindscape.domain.vault.pages.remembering import Fresh
from mindscape.domain.vault.pages.sentences import fingerprints
from mindscape.domain.vault.pages.shelf import Leaf, Page, PageFound, PageRead, PageRemoved, Shelf, shelf_id

_MOST_ALIASES = 50
_EARLIEST_YEAR = 1980
"""Archives and some file systems date a file so early when they know no time."""


class Revision:
    """One command's changes to a shelf. `erased` has the keys of the leaves that lost their content."""

    def __init__(self, shelf: Shelf, ids: Ids, erased: Set[str], cause: Cause) -> None:
        self._shelf, self._ids, self._erased, self._cause = shelf, ids, erased, cause
        self._pages = dict(shelf.pages)
        self.events: list[Event[Any]] = []
        self.fresh: list[Fresh] = []
        self.withdrawn: list[str] = []
        self._names: set[str] = set()

    def root_of(self, survey: Survey) -> tuple[str, bool]:
        """The vault that the target belongs to, and whether it is a single file that belongs to none."""
        target = survey.target
        if survey.root is not None:
            return survey.root, False
        vaults = {page.found.vault for page in self._pages.values() if not page.found.alone}
        if known := [folder for folder in folders_above(target) if self._ids.file(folder) in vaults]:
            return known[-1], False
        return (dirname(target), True) if survey.target in survey.notes else (target, False)

    def survey(self, survey: Survey) -> list[str]:
        """Returns the notes whose text is needed."""
        ids, (root, alone), wanted = self._ids, self.root_of(survey), []
        spared = {ids.file(path) for path in (*survey.untouched, *survey.notes)}
        target = ids.file(survey.target)
        for id, page in self._shelf.pages.items():
            places = {id, *page.found.folders}
            if target in places and spared.isdisjoint(places):
                self._note(PageRemoved(id))
                self._names.add(self._pages.pop(id).found.endings[0])
                self.withdrawn += page.leaves
        vault = ids.file(root)
        for path, digest in survey.notes.items():
            known = self._pages.get(ids.file(path))
            if known is None or (known.found.vault, known.found.alone) != (vault, alone):
                found = ids.found(root, path, alone=alone)
                self._note(found)
                self._names.update(each.endings[0] for each in (found, *([known.found] if known else ())))
                known = self._pages[found.page] = Page(found)
            if known.digest != ids.of("digest", digest):
                wanted.append(path)
        return wanted

    def unsettled(self) -> list[str]:
        """After a survey: the leaves with a link that may now lead elsewhere."""
        standing = (key for page in self._pages.values() if page.digest for key in page.leaves)
        return [key for key in standing if not self._names.isdisjoint(self._shelf.leaves[key][1].names)]

    def relink(self, episodes: Iterable[Episode]) -> None:
        changed: dict[str, dict[str, Leaf]] = {}
        for episode in episodes:
            (id, old), place = self._shelf.leaves[episode.ids.key], episode.names.note
            assert place is not None
            found = self._pages[id].found
            links = self._links(found, place.path, [link.target for link in place.links])
            if links != place.links:
                place = replace(place, links=links)
                leaf = self._add(found, episode.text, place, old.sentences, [old.key], self._cause.at)
                changed.setdefault(id, {})[old.key] = leaf
        for id, leaves in changed.items():
            page = self._pages[id]
            kept = tuple(key for key in page.leaves if key not in leaves)
            self._note(PageRead(id, page.digest or "", kept, tuple(leaves.values())))
            self.withdrawn += leaves

    def read(self, root: str, note: Text) -> list[str] | None:
        """Returns remarks on it. None if it is known just so, or no survey has it in this vault."""
        ids, file = self._ids, note.path
        page, digest = self._pages.get(ids.file(file)), ids.of("digest", note.digest)
        if page is None or page.found.vault != ids.file(root) or page.digest == digest:
            return None
        self._pages[page.found.page] = Page(page.found, digest)
        found, whole = page.found, mask(storable(plain_lines(note.text)))
        text = self._bars.admitted(found.page, whole)
        parsed = parse_note("" if is_exported(whole) else text)
        path, aliases = mask(storable(within(root, file))), parsed.aliases[:_MOST_ALIASES]
        home = Place(
            mask(storable(basename(root))), path, found.endings[-1], aliases=tuple(map(shown, aliases))
        )

        standing = {self._shelf.leaves[key][1].digest: key for key in page.leaves}
        kept, new = [], {}
        for passage in parsed.passages:
            if sentences := fingerprints(passage.source, ids.key):
                words, place = self._told(found, home, passage)
                if (own := self._digest(words, place)) in standing:
                    kept.append(standing[own])
                else:
                    new[own] = words, place, sentences
                home = replace(home, aliases=())
        gone = sorted(set(page.leaves) - set(kept))
        earlier, added = Kin(self._shelf, gone), []
        for words, place, sentences in new.values():
            replaced = [*earlier.of(found.page, sentences), *self._fallen.of(found.page, sentences)]
            # What replaces another begins when that ends, so that no instant shows both.
            is_dated = not replaced and not page.leaves and note.changed_at.year > _EARLIEST_YEAR
            at = min(note.changed_at, self._cause.at) if is_dated else self._cause.at
            added.append(self._add(found, words, place, sentences, replaced, at))
        self._note(PageRead(found.page, digest, tuple(dict.fromkeys(kept)), tuple(added)))
        self.withdrawn += gone
        remarks = [f"Its frontmatter {parsed.fault}, and was read as plain text."] if parsed.fault else []
        return remarks + ["What was erased from it stays out."] * (text != whole)

    def _told(self, found: PageFound, home: Place, passage: Passage) -> tuple[str, Place]:
        """Its text begins with its note and headings, by which it is found as well."""
        title, headings = title_of(home.path), [shown(each.text) for each in passage.headings]
        steps = headings[1:] if headings and headings[0].casefold() == title.casefold() else headings
        tags = {mark.text.casefold(): shown(mark.text) for mark in reversed(passage.marks) if mark.is_tag}
        links = self._links(found, home.path, [mark.text for mark in passage.marks if not mark.is_tag])
        place = replace(home, heading=trail(*steps) or None, links=links, tags=tuple(sorted(tags.values())))
        return f"{trail(title, *steps)}\n\n{passage.body}".strip(), place

    def _links(self, found: PageFound, path: str, targets: Sequence[str]) -> tuple[Link, ...]:
        links = (self._resolver.link(found, path, storable(target)) for target in targets)
        return tuple(dict.fromkeys(filter(None, links)))

    def _add(
        self,
        found: PageFound,
        text: str,
        place: Place,
        sentences: tuple[int, ...],
        replaced: Sequence[str],
        at: datetime,
    ) -> Leaf:
        ids, replaces = self._ids, tuple(key for key in replaced if key not in self._erased)
        name = f"note-{ids.of('passage', f'{self._shelf.version} {len(self.fresh)}')}"
        names = tuple(sorted({ids.name(found.vault, link.target) for link in place.links}))
        key = within_scope(ids.key, "message", ids.scope, name)
        self.fresh.append(Fresh(name, key, text, place, at, replaces))
        return Leaf(key, self._digest(text, place), sentences, names, replaces)

    def _digest(self, text: str, place: Place) -> str:
        return self._ids.of("leaf", text + msgspec.json.encode(place).decode())

    def _note(self, what: Payload) -> None:
        version, cause = self._shelf.version + len(self.events) + 1, self._cause
        self.events.append(Event(shelf_id(self._ids.scope), version, what, cause.at, cause.actor))

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self._ids, (page.found for page in self._pages.values()))

    @cached_property
    def _bars(self) -> Bars:
        return Bars(self._shelf, self._erased, self._ids.key)

    @cached_property
    def _fallen(self) -> Kin:
        return Kin(self._shelf, self._shelf.fallen)
