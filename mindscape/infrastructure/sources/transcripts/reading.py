"""What a format's reader is, and the small conversions that all of them need."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Protocol

import msgspec

from mindscape.domain.instants import to_micros
from mindscape.domain.testimony import Glimpse, Note
from mindscape.domain.text import storable_value

Record = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Skipped:
    """A record that was passed over on purpose. The summary counts them by `reason`, a plural noun."""

    reason: str


ROUTINE = Skipped("lines of bookkeeping")
INJECTED = Skipped("pieces of injected context")
REPEATED = Skipped("repeated lines")


class BadRecord(Exception):
    """This record cannot be read. The message completes "line 7: …"."""


Found = Glimpse | Note | Skipped


class Reader(Protocol):
    """Follows one file from its start. The same lines must give the same origins, however they are fed."""

    def read(self, record: Record) -> Iterable[Found]:
        """Raises `BadRecord`, after which it is given the next record."""

    def pause(self) -> Iterable[Found]:
        """The file ends here for now. More may follow."""


@dataclass(frozen=True)
class Source:
    path: Path
    line_limit: int
    shared: dict[Any, Any] = field(default_factory=dict)
    """What the readers of one conversation's files leave for each other."""


@dataclass(frozen=True)
class Format:
    name: str
    recognises: Callable[[Record], bool]
    """Whether a record can only be of this format."""
    reader: Callable[[Source], Reader]


def instant_of(value: Any) -> tuple[int, int]:
    """An ISO 8601 time as nanoseconds since 1970, and its UTC offset in seconds. Without one, it is UTC."""
    try:
        moment = datetime.fromisoformat(value)
    except (TypeError, ValueError):
        raise BadRecord("its time is missing, or not in ISO 8601") from None
    offset = moment.utcoffset()
    at_ns = to_micros(moment.replace(tzinfo=UTC) if offset is None else moment) * 1000
    # The server would refuse it too, and with it the other lines of its call.
    if not 0 <= at_ns < 2**63:
        raise BadRecord("its time does not lie between 1970 and 2262")
    return at_ns, int(offset.total_seconds()) if offset else 0


def text_in(record: Any, key: str) -> str | None:
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, str) and value else None


def object_in(record: Any, key: str) -> Record:
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, dict) else {}


def count_in(record: Record, key: str) -> int:
    """A missing count is 0. One that is no count must not pass for 0."""
    value = record.get(key)
    if type(value) is int and 0 <= value < 2**31:
        return value
    if value is None:
        return 0
    if isinstance(value, str) and value.isdecimal() and len(value) < 20:
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 2**31 or value % 1:
        raise BadRecord(f"its {key} is not a count")
    return int(value)


def as_text(value: Any) -> str | None:
    """Text as it is, and all else as JSON."""
    if value is None or isinstance(value, str):
        return value
    try:
        return msgspec.json.encode(value).decode()
    except UnicodeError:
        return msgspec.json.encode(storable_value(value)).decode()


def size_of(text: str | None) -> int:
    return len(text.encode(errors="replace")) if text else 0


_COMMIT = re.compile(r"^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] ?(.*)", re.MULTILINE)


def commits_in(output: str | None) -> tuple[str, ...]:
    """Each commit that the output of `git commit` reports, as its hash, a space and its subject."""
    return tuple(f"{hash} {subject}".strip() for hash, subject in _COMMIT.findall(output or ""))
