"""What mail needs from the outside."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import date
from typing import Protocol

from mindscape.domain.errors import MindscapeError
from mindscape.domain.senses.mail.letters import Letter
from mindscape.domain.senses.mail.outgoing import Outgoing


class Folder(Protocol):
    @property
    def validity(self) -> int:
        """When it changes, the UIDs mean other mails."""

    def uids(self, after: int, since: date) -> list[int]:
        """In order."""

    def letters(self, uids: Sequence[int]) -> list[Letter]:
        """One that cannot be parsed comes with its flaw."""


class Mailbox(Protocol):
    def __call__(
        self, options: Mapping[str, str], secrets: Mapping[str, str]
    ) -> AbstractContextManager[Folder]: ...


class OutcomeUnknown(MindscapeError):
    """The server may have taken the message."""


class Post(Protocol):
    def __call__(
        self,
        options: Mapping[str, str],
        secrets: Mapping[str, str],
        outgoing: Outgoing,
        id: str,
        thread: Sequence[str],
    ) -> None:
        """`thread` ends with the id of the mail that is answered.

        Any `MindscapeError` but `OutcomeUnknown` means that nothing went. None quotes the mail or the server.
        """
