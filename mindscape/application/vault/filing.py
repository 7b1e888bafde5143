"""Giving each note its file, and keeping off what the user wrote."""

from dataclasses import dataclass, field
from posixpath import basename, dirname

from mindscape.application.vault.ports import Folder
from mindscape.domain.errors import Unavailable
from mindscape.domain.vault.drafts import Changes, Draft, Kind, is_of
from mindscape.domain.vault.filenames import folded, is_linkable, is_named, paths_for, wikilink
from mindscape.domain.vault.indexes import LEFT_OVER, left_over
from mindscape.domain.vault.ledger import Filed, Ledger
from mindscape.domain.vault.markup import LINK
from mindscape.domain.vault.sealing import BLANK, key_in, marked, opened, seal_of, sealed
from mindscape.domain.wording import counted


@dataclass
class Outcome:
    ceiling: str
    notes: int = 0
    written: int = 0
    removed: int = 0
    edited: list[str] = field(default_factory=list)
    """The paths of notes that were left alone, and are out of date."""
    suspect: list[str] = field(default_factory=list)
    """Of edited notes, and copies, that may hold text that was erased or put above the ceiling."""

    @property
    def summary(self) -> str:
        said = f"{counted(self.notes, 'note')}: {self.written:,} written, {self.removed:,} removed"
        return f"{said}, {len(self.edited):,} edited by you and left alone." if self.edited else f"{said}."


def _stem(path: str) -> str:
    return basename(path).removesuffix(".md")


def _may_stay(filed: Filed, draft: Draft) -> bool:
    lasts = draft.lasting and dirname(filed.path) != LEFT_OVER
    return is_linkable(filed.path) and (lasts or is_named(filed.name, draft.names))


class Filing:
    def __init__(self, folder: Folder, ledger: Ledger, changes: Changes) -> None:
        self.outcome = Outcome(changes.cursor.terms.ceiling)
        self.relinked: set[str] = set()
        """The notes to which a link now reads otherwise."""
        self._folder, self._ledger, self._notes = folder, ledger, ledger.notes
        self._withdrawn = changes.withdrawn
        self._copies: list[tuple[str, str]] = []
        self._promised: set[str] = set()

    def survey(self, thorough: bool) -> set[str]:
        """Finds the notes that the user moved, copied or deleted. Returns the keys to write again."""
        lost = {key for key, filed in self._notes.items() if not self._folder.has(filed.path)}
        if not (lost or thorough or self._ledger.has_copies):
            return set()
        found, known = set(lost), {filed.path: key for key, filed in self._notes.items() if key not in lost}
        for path, start in self._folder.starts():
            if path in known or (key := key_in(start, self._ledger.origin)) is None:
                continue
            if key in lost or key not in self._notes:
                lost.discard(key)
                self._notes.setdefault(key, Filed(path, _stem(path))).path = path
                self.relinked.add(key)
                found.add(key)
            else:
                self._copies.append((key, path))
        for key in lost:
            # It is written anew, in its usual place.
            del self._notes[key]
        self.relinked |= lost
        return found

    def place(self, draft: Draft) -> Draft | None:
        """Returns what is to be written, if anything."""
        key, filed = draft.key, self._notes.get(draft.key)
        if draft.forwards and not (filed and is_named(filed.name, draft.names)):
            return self.retire(key)
        if filed and not self._is_ours(key, filed):
            filed = None
        before = filed and (filed.path, filed.title)
        if not (filed and _may_stay(filed, draft)):
            path = next(filter(self._is_free, paths_for(draft.folder, draft.names[0], key)))
            if filed and self._folder.has(filed.path):
                self._folder.move(filed.path, path)
            filed = self._notes[key] = filed or Filed(path, "")
            filed.path, filed.name = path, _stem(path)
        self._promised.add(folded(filed.path))
        filed.title, filed.listing, filed.provisional = draft.title, draft.listing, draft.provisional
        if before != (filed.path, filed.title):
            self.relinked.add(key)
        return draft

    def _is_free(self, path: str) -> bool:
        return folded(path) not in self._promised and self._folder.is_free(path)

    def _is_ours(self, key: str, filed: Filed) -> bool:
        """A file of the user's may have taken the place of a note that was deleted."""
        if (text := self._folder.read(filed.path)) is None:
            return True
        return key_in(text, self._ledger.origin) == key or opened(text).seal is not None

    def retire(self, key: str) -> Draft | None:
        """For a note that should be no more. If the user wrote in it, returns what takes its place."""
        if (filed := self._notes.get(key)) is None:
            return None
        if (text := self._folder.read(filed.path)) is not None and self._is_ours(key, filed):
            if not opened(text).is_all_ours:
                return self.place(left_over(key))
            self._folder.remove(filed.path)
            self.outcome.removed += 1
        del self._notes[key]
        self.relinked.add(key)
        return None

    def _ours(self, draft: Draft) -> str:
        def linked(key: str) -> str:
            target = self._notes.get(key)
            return wikilink(target.path, target.title) if target else "(no note)"

        return marked(self._ledger.origin, draft.key, LINK.sub(lambda found: linked(found[1]), draft.text))

    def write(self, draft: Draft) -> None:
        filed, ours = self._notes[draft.key], self._ours(draft)
        # Indexes are made anew each time, so nothing need be known of their links.
        filed.links = [] if is_of(draft.key, Kind.INDEX) else sorted(set(LINK.findall(draft.text)))
        before = self._folder.read(filed.path)
        file = None if before is None else opened(before)
        filed.edited = file is not None and file.edited
        outdated = file is not None and file.seal != seal_of(ours)
        filed.suspect = filed.edited and outdated and (filed.suspect or self._withdrawn)
        if filed.edited or (text := sealed(ours, file.theirs if file else BLANK)) == before:
            return
        if not self._folder.write(filed.path, text, before):
            raise Unavailable(
                "A note was saved while it was being exported, and was left alone. Export again."
            )
        self.outcome.written += 1

    def close(self) -> Outcome:
        warns = self._withdrawn or self._ledger.has_copies
        left = [(key, path) for key, path in self._copies if warns and self._folder.has(path)]
        copies = [path for key, path in left if not self._is_like_its_note(key, path)]
        self._ledger.has_copies, self.outcome.notes = bool(copies), len(self._notes)
        self.outcome.edited = sorted(filed.path for filed in self._notes.values() if filed.edited)
        self.outcome.suspect = sorted([*copies, *(f.path for f in self._notes.values() if f.suspect)])
        return self.outcome

    def _is_like_its_note(self, key: str, copy: str) -> bool:
        if (filed := self._notes.get(key)) is None or filed.suspect:
            return False
        return len({opened(self._folder.read(path) or "").seal for path in (filed.path, copy)}) == 1
