"""What the server tells a vault's writer: which notes may have changed, and what each should say."""

from enum import StrEnum
from typing import Annotated
from urllib.parse import quote, unquote

from msgspec import Meta, Struct

from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.text import storable

EDITION = 1
"""Raise it when notes are worded anew, so that every vault is written again."""

MOST_KEYS = 100
MOST_RUNS = 8
"""In one request. A run's note can be a hundred times as long as another."""


class Kind(StrEnum):
    RUN = "run"
    ENTITY = "entity"
    COMMUNITY = "community"
    DREAM = "dream"
    LESSON = "lesson"
    INDEX = "index"


def key_of(kind: Kind, *ids: str) -> str:
    """It holds only ids, which are never erased, and needs no quoting in YAML."""
    return "/".join([kind, *(quote(id, safe="", errors="replace") for id in ids)])


def is_of(key: str, kind: Kind) -> bool:
    return key.startswith(f"{kind}/")


def ids_in(keys: list[str], kind: Kind) -> list[list[str]]:
    return [[storable(unquote(id)) for id in key.split("/")[1:]] for key in keys if is_of(key, kind)]


class Terms(Struct, frozen=True):
    ceiling: Sensitivity = Sensitivity.PRIVATE
    classified_only: bool = False
    """Leave out what has no sensitivity, instead of judging it by the classifier's rules."""

    def within(self, other: "Terms") -> "Terms":
        ceiling = min(self.ceiling, other.ceiling, key=lambda level: level.rank)
        return Terms(ceiling, self.classified_only or other.classified_only)


Position = Annotated[int, Meta(ge=0, le=2**63 - 1)]


class Cursor(Struct, frozen=True):
    """How far a vault has come."""

    position: Position
    hash: str
    """Of that event. After a restore, another may be in its place."""
    terms: Terms
    zone: str
    edition: int


class Changes(Struct, frozen=True):
    origin: str
    """Tells this workspace from any other."""
    cursor: Cursor
    keys: list[str]
    whole: bool = False
    """Every note is to be looked at, also those that `keys` no longer has."""
    withdrawn: bool = False
    """Something may have been erased, or put above the ceiling."""


class ChangesWanted(Struct, frozen=True):
    terms: Terms
    since: Cursor | None = None


class DraftsWanted(Struct, frozen=True):
    cursor: Cursor
    keys: Annotated[list[str], Meta(max_length=MOST_KEYS)]


class Listing(Struct, frozen=True, array_like=True):
    """A note's line in an index."""

    group: str
    """The id of its month, year or scope."""
    group_title: str
    heading: str
    order: str
    detail: str


class Draft(Struct, frozen=True, omit_defaults=True):
    key: str
    title: str
    """The label of links to it, as `markup.plain` gives it."""
    folder: str
    names: list[str]
    """A new file gets the first. One that has any of them is not renamed."""
    text: str
    lasting: bool = False
    """Its name holds no one's words, so its file is never renamed."""
    listing: Listing | None = None
    provisional: bool = False
    """The passing of time can change it."""
    forwards: bool = False
    """It only keeps links to a merged entity's file working."""
