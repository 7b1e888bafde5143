"""What every event has. The encodings and id derivations here are part of the stored format."""

from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any, ClassVar, Generic, TypeVar
from uuid import UUID

from msgspec import Struct

OBSERVED = 0
"""The version of an observation, the only event of its stream. Aggregates count from 1."""

SYSTEM = "mindscape"
"""The actor of what Mindscape records by itself."""


class Payload(Struct, frozen=True, omit_defaults=True):
    """The permanent part of an event: ids, kinds and numbers, never a user's text."""

    topic: ClassVar[str]
    version: ClassVar[int] = 1

    @classmethod
    def upcast(cls, version: int, fields: dict[str, Any]) -> dict[str, Any]:
        """Turn the fields of `version` into those of the next version."""
        raise ValueError(f"{cls.topic} has no version {version}")


P_co = TypeVar("P_co", bound=Payload, covariant=True)


@dataclass(frozen=True, slots=True)
class Cause:
    """Who gave a command, and when. The domain reads no clock, so this is passed in."""

    actor: str
    at: datetime


@dataclass(frozen=True, slots=True)
class Event(Generic[P_co]):
    """`originator_id` and `originator_version` are `eventsourcing`'s names for a place in a stream."""

    originator_id: UUID
    originator_version: int
    payload: P_co
    occurred_at: datetime
    actor: str
    sources: tuple[int, ...] = ()
    label: str | None = None
    body: str | None = None


def stream_id(source: str, group: str, item: str = "") -> UUID:
    """The id of what `source` calls `item` within `group`, such as a span within its trace.

    The first half comes from the group alone, which keeps a trace's spans on one index page.
    """
    head = f"{source}\0{group}".encode()
    return UUID(bytes=sha256(head).digest()[:8] + sha256(head + b"\0" + item.encode()).digest()[:8])
