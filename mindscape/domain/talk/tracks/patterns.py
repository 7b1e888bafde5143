"""Track 2: the patterns that a turn fits."""

from msgspec import Struct

from mindscape.domain.talk.tracks.results import Result


class Match(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    confidence: float


class Patterns(Result, frozen=True):
    matches: tuple[Match, ...]

    @property
    def confidence(self) -> float:
        return max(match.confidence for match in self.matches)

    def lines(self) -> list[str]:
        return [f"{match.name} ({match.confidence:.2f})" for match in self.matches]
