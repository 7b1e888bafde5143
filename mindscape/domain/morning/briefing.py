"""What a briefing is made of. Its words are worked out for each reader, and never stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from urllib.parse import urlencode

from mindscape.domain.control.own_organisms import OWN_OVERRIDES
from mindscape.domain.organisms import Zone
from mindscape.domain.reports import Registration

MOST_LINES = 5
"""Of one section."""

BRIEFING = Registration(
    name="mindscape.briefing",
    label="Morning Briefing",
    description="Assembles what is due, what waits, and what the night did.",
    zone=Zone.ACTING,
    creature="phoenix",
    overrides=OWN_OVERRIDES["mindscape.briefing"],
    key="1",
)


@dataclass(frozen=True)
class Line:
    text: str
    link: str
    note: str | None = None
    may_leave: bool = True
    """False keeps it out of notifications, whatever its sensitivity."""


@dataclass(frozen=True)
class Findings:
    lines: Sequence[Line] = ()
    total: int | None = None
    """If there are more than were fetched."""


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    link: str
    lines: Sequence[Line]
    more: int

    @property
    def total(self) -> int:
        return len(self.lines) + self.more


def page_link(view: str, filters: Mapping[str, object] | None = None) -> str:
    """The query of an address of the page. Whoever shows it adds the server and the workspace."""
    own = {f"{view}.{name}": value for name, value in (filters or {}).items()}
    return f"?{urlencode({'view': view} | own)}"


def spoken_day(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"
