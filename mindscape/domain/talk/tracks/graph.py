"""Track 6: what the graph holds around the entities of a turn."""

from msgspec import Struct

from mindscape.domain.memory.messages import OUTSIDE_TEXT
from mindscape.domain.talk.tracks.results import Result

DEEPEST = 3


class Link(Struct, frozen=True):
    subject: str
    relation: str
    object: str
    depth: int
    """1 for a fact about an entity that the turn names."""
    relevance: float
    outside: bool = False

    @property
    def line(self) -> str:
        return (
            f"{OUTSIDE_TEXT}: " * self.outside
            + f"{self.subject} {self.relation.replace('_', ' ')} {self.object}"
        )


class Knowledge(Result, frozen=True):
    starts: tuple[str, ...]
    links: tuple[Link, ...]

    @property
    def confidence(self) -> float:
        return max(link.relevance for link in self.links)

    def lines(self) -> list[str]:
        return [it.line for it in self.links]
