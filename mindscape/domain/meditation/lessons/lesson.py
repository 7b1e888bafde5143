"""A lesson, as the log keeps it. Its words are in the findings that tell of it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from mindscape.domain.events import Payload
from mindscape.domain.meditation.gauges import Reading


class Origin(StrEnum):
    FAILURE = "failure"
    CORRECTION = "correction"


class Occurrence(NamedTuple):
    position: int
    at_us: int
    run: str
    trace: str | None = None
    span: str | None = None


class LessonNoted(Payload, frozen=True):
    """Each says how the lesson stands, and adds the occurrences that are new."""

    topic = "lesson.noted"

    number: int
    meditation: str
    finding: int
    origin: Origin
    agent: str
    occurrences: tuple[Occurrence, ...]
    baseline: Reading
    """The share of runs with the mistake."""
    signature: str | None = None
    """The id of a failure's kind."""
    projects: tuple[str, ...] = ()
    gateable: bool = False


@dataclass(frozen=True, eq=False)
class Lesson:
    noted: LessonNoted
    """The last time."""
    findings: tuple[int, ...]
    occurrences: tuple[Occurrence, ...]

    @property
    def number(self) -> int:
        return self.noted.number

    def since(self, instant: int) -> list[Occurrence]:
        return [it for it in self.occurrences if it.at_us >= instant]
