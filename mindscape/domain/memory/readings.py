"""What an extractor finds in one message. It knows nothing of other messages, or of the graph."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from mindscape.domain.language import ModelCall

USER = "User"
"""The person who says "I" in a message that names no speaker."""


class EntityKind(StrEnum):
    PERSON = "person"
    PLACE = "place"
    TOPIC = "topic"
    PROMISE = "promise"
    EVENT = "event"
    EMOTION = "emotion"
    DECISION = "decision"
    HABIT = "habit"
    NOTE = "note"
    TAG = "tag"


SINGLE_VALUED = frozenset({"lives_in", "works_at", "married_to", "born_in", "reports_to"})
"""A subject has one object at a time for these, so a new fact ends the old. All other relations add up."""


@dataclass(frozen=True, kw_only=True)
class Mention:
    kind: EntityKind
    name: str
    """As it should be shown: "Ghent", "sold the bike", "joy"."""
    start: int
    end: int
    """The characters of the text that it rests on. For "I", the name is the speaker's."""
    certainty: float
    """The extractor's own, from 0 to 1."""
    method: str
    """The rule or the model that found it. Never words of the message."""
    on: date | None = None
    """When it happened or is due, resolved against the message's own time and offset."""
    aliases: tuple[str, ...] = ()
    """Other names that this same message gives it, as in "Continuous Integration (CI)"."""


@dataclass(frozen=True, kw_only=True)
class Claim:
    subject: int
    relation: str
    """Lower-case words joined by underscores: `lives_in`, `promised`, `uses`."""
    object: int
    """Subject and object are places in the reading's mentions."""
    start: int
    end: int
    """The characters of the text that back it: its quotation."""
    certainty: float
    method: str
    since: date | None = None
    denied: bool = False
    """The message says that it holds no more: "I left Orla"."""


@dataclass(frozen=True)
class Doing:
    """Something that the speaker tells as done, or as given up."""

    speaker: str
    phrase: str
    days_ago: int = 0
    ceased: bool = False


@dataclass(frozen=True)
class Reading:
    mentions: tuple[Mention, ...] = ()
    claims: tuple[Claim, ...] = ()
    remarks: tuple[str, ...] = ()
    """What the extractor dropped or could not do, and why. Each shows as a micro-step."""
    calls: tuple[ModelCall, ...] = ()
    """Each shows as a step, with its tokens."""
    doings: tuple[Doing, ...] = ()
