"""Reading a vault's notes, and handing over those that have changed. The command and the server share it."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Protocol

from mindscape.domain.text import storable
from mindscape.domain.vault.pages.frontmatter import is_exported, plain_lines
from mindscape.domain.vault.pages.offers import Delivered, Delivery, Survey, Surveyed, Text
from mindscape.infrastructure.sources.vaults.finding import Listing, list_notes

_NOTES = 200
_CHARACTERS = 500_000
_PACE = 1.0
_SHARE = 0.02
"""Of the time, at most so much goes into looking for changes."""

_LONGEST_WAIT = 10.0


class Shelves(Protocol):
    def survey(self, survey: Survey) -> Surveyed: ...

    def deliver(self, delivery: Delivery) -> Delivered: ...


@dataclass
class Outcome:
    position: int | None = None
    notes: int = 0
    read: int = 0
    removed: int = 0
    passages: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    remarks: list[tuple[Path, str]] = field(default_factory=list)
    problems: list[tuple[Path, str]] = field(default_factory=list)


class _Unfit(Exception):
    pass


class Follower:
    """Follows one folder or file, with any vaults within it."""

    def __init__(self, path: Path, scope: str | None, most_bytes: int) -> None:
        self.path, self._scope, self._most_bytes = path, scope, most_bytes
        self.listings = self._list()
        self._digests: dict[Path, tuple[tuple[int, int], str]] = {}
        self._taken: object = None
        self._look_at = self._changed_at = 0.0

    @property
    def vaults(self) -> list[Listing]:
        return [listing for listing in self.listings if listing.is_vault]

    def rest(self) -> list[Path]:
        """What is left for the readers of other formats."""
        return (
            [log for each in self.listings for log in each.logs] if self.listings[0].is_vault else [self.path]
        )

    def covers(self, path: Path) -> bool:
        """Whether a file lies in one of its vaults, and is none for another reader."""
        if not (vaults := self.vaults):
            return False
        file = Path(os.path.realpath(path.parent), path.name)
        return any(file.is_relative_to(vault.target) and file not in vault.logs for vault in vaults)

    def is_due(self) -> bool:
        """Looks again now and then. A change is due once it has settled, so a save is no deletion."""
        began = time.monotonic()
        if began < self._look_at or (self.listings[0].has_transcripts and not self.vaults):
            return False
        before, self.listings = self._state(), self._list()
        self._look_at = began + max(_PACE, (time.monotonic() - began) / _SHARE)
        if (state := self._state()) == self._taken:
            self._changed_at = began
            return False
        return state == before or began - self._changed_at > _LONGEST_WAIT

    def take(self, shelves: Shelves, report: Callable[[int, int], None] = lambda *_: None) -> Outcome:
        outcome = Outcome()
        for listing in self.vaults:
            self._take(listing, shelves, outcome, report)
        self._taken, self._changed_at = self._state(), time.monotonic()
        return outcome

    def _list(self) -> list[Listing]:
        listings = [list_notes(self.path)]
        for listing in listings:
            listings.extend(map(list_notes, listing.vaults))
        return listings

    def _state(self) -> object:
        return [({p: _mark(s) for p, s in each.notes.items()}, each.unreadable) for each in self.vaults]

    def _take(
        self, listing: Listing, shelves: Shelves, outcome: Outcome, report: Callable[[int, int], None]
    ) -> None:
        outcome.skipped += listing.skipped
        outcome.problems += [
            (path, f"{why}. What is known of it stays.") for path, why in listing.unreadable.items()
        ]
        outcome.remarks += [(path, "Passed over: it links to outside the vault.") for path in listing.outside]
        digests, untouched = {}, [*listing.unreadable, *listing.vaults]
        for path, stat in listing.notes.items():
            try:
                if digest := self._digest(path, stat, outcome):
                    digests[path] = digest
            except _Unfit as why:
                outcome.problems.append((path, str(why)))
                untouched.append(path)
        paths = {_named(path): path for path in digests}
        survey = Survey(
            scope=self._scope,
            target=_named(listing.target),
            root=_named(listing.root) if listing.root else None,
            notes={name: digests[path] for name, path in paths.items()},
            untouched=list(map(_named, untouched)),
        )
        surveyed, done = shelves.survey(survey), 0
        outcome.position = surveyed.position
        outcome.notes += len(paths)
        outcome.removed += surveyed.removed
        for batch in self._batches([paths[name] for name in surveyed.wanted], listing, outcome):
            delivered = shelves.deliver(Delivery(scope=self._scope, root=surveyed.root, notes=batch))
            outcome.position = delivered.position
            outcome.read += delivered.read
            outcome.passages += delivered.passages
            outcome.remarks += [(paths[name], remark) for name, remark in delivered.remarks]
            report(done := done + len(batch), len(surveyed.wanted))

    def _digest(self, path: Path, stat: os.stat_result, outcome: Outcome) -> str | None:
        """None for a note that is not to be in memory."""
        mark, digest = self._digests.get(path, (None, ""))
        if mark == _mark(stat):
            return digest
        text = self._text(path)
        if not text.strip() or is_exported(text):
            outcome.skipped["notes that Mindscape exported" if text.strip() else "empty notes"] += 1
            return None
        self._digests[path] = _mark(stat), _digest_of(text)
        return self._digests[path][1]

    def _batches(self, paths: list[Path], listing: Listing, outcome: Outcome) -> Iterator[list[Text]]:
        batch: list[Text] = []
        size = 0
        for path in paths:
            try:
                text = self._text(path)
            except _Unfit as why:
                outcome.problems.append((path, str(why)))
                continue
            changed_at = datetime.fromtimestamp(min(max(listing.notes[path].st_mtime, 0), time.time()), UTC)
            batch.append(Text(_named(path), _digest_of(text), text, changed_at.astimezone()))
            if (size := size + len(text)) > _CHARACTERS or len(batch) >= _NOTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _text(self, path: Path) -> str:
        try:
            with path.open("rb") as file:
                data = file.read(self._most_bytes + 1)
        except OSError as error:
            raise _Unfit(f"{error.strerror}.") from None
        if len(data) > self._most_bytes:
            raise _Unfit(f"A note holds at most {self._most_bytes:,} bytes (MINDSCAPE_MAX_MESSAGE_BYTES).")
        try:
            text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8")
        except UnicodeError:
            text = "\0"
        if "\0" in text:
            raise _Unfit("This is binary, or text in another encoding. Save it as UTF-8.")
        return plain_lines(text)


def _mark(stat: os.stat_result) -> tuple[int, int]:
    """The inode's time of change also tells of new permissions, and of an edit that kept its date."""
    return stat.st_size, stat.st_ctime_ns


def _digest_of(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:32]


def _named(path: Path) -> str:
    return storable(str(path))
