"""What a vault's writer needs: someone to draft the notes, and a folder."""

from collections.abc import Iterator
from typing import Protocol

from mindscape.domain.vault.drafts import Changes, ChangesWanted, Draft, DraftsWanted
from mindscape.domain.vault.ledger import Ledger


class Press(Protocol):
    def changes(self, wanted: ChangesWanted) -> Changes: ...

    def drafts(self, wanted: DraftsWanted) -> list[Draft]: ...


class Folder(Protocol):
    """It is held for one export. Paths are relative, with `/`, and never lead through a symbolic link."""

    @property
    def was_interrupted(self) -> bool:
        """An export changed files, and did not get as far as its ledger."""

    def ledger(self) -> Ledger | None: ...

    def keep(self, ledger: Ledger) -> None: ...

    def starts(self) -> Iterator[tuple[str, str]]:
        """The path and the first lines of every note, whoever wrote it."""

    def has(self, path: str) -> bool:
        """Whether a plain file is there."""

    def is_free(self, path: str) -> bool:
        """Of anything that some file system would take for the same."""

    def read(self, path: str) -> str | None: ...

    def write(self, path: str, text: str, before: str | None) -> bool:
        """Whole or not at all, and only if it still holds `before`."""

    def move(self, path: str, to: str) -> None: ...

    def remove(self, path: str) -> None: ...
