"""Track 2: the patterns that a turn fits."""

from msgspec import Struct

from mindscape.domain.talk.patterns.pattern import ASPECTS, Risk, Rule, is_flagged
from mindscape.domain.talk.tracks.results import Advice, Result


class Factors(Struct, frozen=True):
    strength: float
    reliability: float
    fit: float
    history: float


class Match(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """It copies what the pattern said then, so that the record of a use outlasts an edit."""

    id: str
    name: str
    confidence: float
    key: str
    description: str
    factors: Factors
    temperature: float = 0
    do: tuple[Rule, ...] = ()
    dont: tuple[Rule, ...] = ()
    sequence: tuple[str, ...] = ()
    variation: str | None = None
    vulnerabilities: tuple[str, ...] = ()
    risk: Risk = Risk.LOW
    safeguards: tuple[str, ...] = ()

    @property
    def is_flagged(self) -> bool:
        return is_flagged(self.vulnerabilities, self.risk)

    @property
    def line(self) -> str:
        parts = [f"{self.name} ({self.confidence:.2f}): {self.description}"]
        if self.sequence:
            parts.append(f"What may follow: {'; '.join(self.sequence)}.")
        if self.vulnerabilities:
            parts.append(f"Take care: {', '.join(self.vulnerabilities)}.")
        return " ".join(parts)

    def advice(self, *rules: Rule) -> list[Advice]:
        return [
            Advice(it.text, self.confidence, self.name, ASPECTS[it.stance] if it.stance else None, it.stance)
            for it in rules
        ]


class Patterns(Result, frozen=True):
    matches: tuple[Match, ...]
    """The best first."""
    person: str
    """An id of the speaker within the scope."""

    @property
    def confidence(self) -> float:
        return max(match.confidence for match in self.matches)

    def lines(self) -> list[str]:
        return [match.line for match in self.matches]

    def advice(self) -> list[Advice]:
        """Only the best match gives its variation, which takes no stance and so could not be overruled."""
        best = self.matches[0]
        rules = [
            each for it in self.matches for each in it.advice(*map(Rule, it.safeguards), *it.do, *it.dont)
        ]
        return [*rules, *(best.advice(Rule(best.variation)) if best.variation else ())]
