"""Tracks 5 and 7: earlier messages on the same matter, and archived ones that were brought back."""

import re
from datetime import datetime, timedelta

from msgspec import Struct

from mindscape.domain.talk.selection import Kind, key_of
from mindscape.domain.talk.tracks.results import Result

LONG_GAP = timedelta(days=7)

_LOOKS_BACK = re.compile(
    r"\b(remember|recall|again|last (time|week|month|year)|earlier|before|back (then|when)|ago|we (talked"
    r"|discussed|spoke)|i (told|said|mentioned)|you (told|said)|as usual|still)\b",
    re.IGNORECASE,
)


class Remembrance(Struct, frozen=True, omit_defaults=True):
    position: int
    key: str
    text: str
    at: datetime
    relevance: float
    why: str
    speaker: str | None = None

    @property
    def line(self) -> str:
        said = f"{self.speaker or 'A note'} on {self.at:%Y-%m-%d}"
        return f"{said} [[{key_of(Kind.EVENT, self.position)}]]: {self.text}"


class Episodes(Result, frozen=True):
    episodes: tuple[Remembrance, ...]
    archived: tuple[Remembrance, ...] = ()
    """They count only once track 7 has checked them."""

    @property
    def confidence(self) -> float:
        return max(each.relevance for each in (*self.episodes, *self.archived))

    def lines(self) -> list[str]:
        return [each.line for each in self.episodes]


class Reactivated(Result, frozen=True):
    episodes: tuple[Remembrance, ...]
    damaged: tuple[int, ...] = ()
    """The positions of those that no longer match the chain."""

    @property
    def confidence(self) -> float:
        return max((each.relevance for each in self.episodes), default=0.0)

    def lines(self) -> list[str]:
        failed = [f"The message at event {position} failed its integrity check." for position in self.damaged]
        return [*(each.line for each in self.episodes), *failed]


def looks_back(text: str) -> bool:
    return bool(_LOOKS_BACK.search(text))
