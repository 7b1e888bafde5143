"""Boards' names and cards' texts, as the log keeps them."""

import re
from dataclasses import dataclass

from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.masking import mask
from mindscape.domain.text import MAX_NAME, storable
from mindscape.domain.workspaces import keyed_id

DEFAULT_BOARD = "default"
ERASED = "(erased)"
LONGEST_TITLE = 200
LONGEST_TEXT = 20_000

_ROOT = re.compile(r"(?:[A-Za-z]:)?[/\\]")
_STAND_IN = re.compile(r"erased-([0-9a-f]{16})")


@dataclass(frozen=True)
class BoardName:
    id: str
    name: str

    @property
    def is_erased(self) -> bool:
        return self.name == stand_in(self.id)


def stand_in(board: str) -> str:
    """What a board goes by once its name is erased, so that its cards can still be reached."""
    return f"erased-{board}"


def board_name(given: str | None, workspace_key: bytes) -> BoardName:
    """A project's path stands for its folder's name, so that all checkouts of it share a board."""
    name = DEFAULT_BOARD if given is None else given.strip()
    if root := _ROOT.match(name):
        name = name[root.end() :].replace("\\", "/").rstrip("/").rpartition("/")[2].strip() or DEFAULT_BOARD
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise Refused(f"A board's name has 1 to {MAX_NAME} printable characters.", field="board")
    if erased := _STAND_IN.fullmatch(name):
        return BoardName(erased[1], name)
    name = mask(name)
    return BoardName(keyed_id(workspace_key, "board", name.casefold())[:16], name)


def checked_title(title: str) -> str:
    title = " ".join(title.split())
    if not title:
        raise Refused("A card needs a title.", field="title")
    if len(title) > LONGEST_TITLE:
        raise LimitExceeded(
            f"A title has at most {LONGEST_TITLE} characters. Put the rest in the description.", field="title"
        )
    return checked_text(title, "title")


def checked_text(text: str, field: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise LimitExceeded(f"A {field} has at most {LONGEST_TEXT:,} characters.", field=field)
    masked: str = mask(storable(text.strip("\r\n").rstrip()))
    return masked
