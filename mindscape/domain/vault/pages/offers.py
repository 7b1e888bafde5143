"""What whoever reads a vault's files tells the server, and what it answers."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

Whole = Annotated[str, Meta(pattern="^/", max_length=4096)]
"""A path from the top of the reader's file system."""


class Survey(Struct, kw_only=True):
    """All the notes in a folder, or one note. Any other that was imported from there has been deleted."""

    scope: str | None = None
    target: Whole
    root: Whole | None = None
    """The folder at or above the target that has `.obsidian`."""
    notes: dict[Whole, str] = {}
    """The digest of each one's text."""
    untouched: list[Whole] = []
    """Files and folders that could not be read, and other vaults. What is known of them stays."""


class Surveyed(Struct):
    position: int
    root: str
    wanted: list[str]
    removed: int


class Text(Struct):
    path: Whole
    digest: str
    text: str
    changed_at: Annotated[datetime, Meta(tz=True)]


class Delivery(Struct, kw_only=True):
    scope: str | None = None
    root: Whole
    notes: list[Text]


class Delivered(Struct):
    position: int = 0
    read: int = 0
    passages: int = 0
    remarks: list[tuple[str, str]] = []
    """Each with the path of its note."""
