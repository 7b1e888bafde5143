"""Track 3: how the speaker seems to feel."""

from mindscape.domain.talk.tracks.results import Result


class Feeling(Result, frozen=True):
    emotion: str
    certainty: float

    @property
    def confidence(self) -> float:
        return self.certainty

    def lines(self) -> list[str]:
        return [f"Seems to feel {self.emotion}"]
