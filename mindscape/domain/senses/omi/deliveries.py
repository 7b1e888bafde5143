"""The bodies of Omi's webhooks. Its documents and its servers name some fields differently."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from itertools import groupby
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.text import storable_value

OWNER = "user"
"""The speaker whose "I" memory takes for the owner."""

_MOST_SEGMENTS = 20_000
_YEARS = range(1971, 9000)

_Seconds = Annotated[float, Meta(ge=-1e7, le=1e7)]
_Name = Annotated[str, Meta(max_length=200)]
T = TypeVar("T")


def is_label(speaker: str) -> bool:
    return speaker.casefold().removeprefix("speaker").strip(" _").isdecimal()


class Segment(Struct, frozen=True, omit_defaults=True):
    text: str
    start: _Seconds = 0
    end: _Seconds = 0
    id: _Name | int | None = None
    speaker: _Name | None = None
    speaker_name: _Name | None = None
    speaker_id: int | None = None
    documented_id: int | None = field(default=None, name="speakerId")
    is_user: bool | None = None

    @property
    def voice(self) -> str:
        number = self.documented_id if self.speaker_id is None else self.speaker_id
        named = (self.speaker_name or "").strip()
        # "Speaker 0" only repeats the label, by which the live segments know that voice.
        if is_label(named):
            named = ""
        label = named or (self.speaker or "").strip() or f"SPEAKER_{(number or 0) % 1000:02}"
        return OWNER if self.is_user else label


class _Task(Struct, frozen=True, omit_defaults=True):
    description: str
    completed: bool | None = None
    deleted: bool | None = None


class _Appointment(Struct, frozen=True, omit_defaults=True):
    title: str
    start: str | None = None


class _Summary(Struct, frozen=True, omit_defaults=True):
    title: str | None = None
    overview: str | None = None
    action_items: list[_Task | str] | None = None
    events: list[_Appointment] | None = None


class Live(Struct, frozen=True):
    segments: list[Segment]

    @property
    def texts(self) -> list[str]:
        return [it.text for it in self.segments]

    def said(self, arrived: datetime) -> list[tuple[str, datetime]]:
        """Each voice's turn as a whole, since a sentence may be cut anywhere."""
        turns = (" ".join(it.text for it in own) for _, own in groupby(self.segments, lambda it: it.voice))
        return [(turn, arrived) for turn in turns]


class Memory(Struct, frozen=True, omit_defaults=True):
    """A finished conversation."""

    id: Annotated[str, Meta(min_length=1, max_length=200)] | int
    transcript_segments: list[Segment] | None = None
    structured: _Summary | None = None
    created_at: datetime | None = None
    started_at: datetime | None = None
    finished_at: datetime | None = None
    discarded: bool | None = None

    @property
    def segments(self) -> list[Segment]:
        return _spoken(self.transcript_segments or ())

    @property
    def texts(self) -> list[str]:
        return [*(it.text for it in self.segments), *self.remarks]

    def said(self, arrived: datetime) -> list[tuple[str, datetime]]:
        """Nothing, unless it says when: it may be sent by hand, years later."""
        began = self.started_at
        return [(it.text, began + timedelta(seconds=it.start)) for it in self.segments] if began else []

    @property
    def remarks(self) -> list[str]:
        """What Omi has made of it."""
        made = self.structured or _Summary()
        tasks = (_Task(it) if isinstance(it, str) else it for it in made.action_items or ())
        remarks = [
            "\n\n".join(part.strip() for part in (made.title, made.overview) if part and part.strip()),
            *(
                f"{'Done' if it.completed else 'To do'}: {it.description.strip()}"
                for it in tasks
                if it.description.strip() and not it.deleted
            ),
            *(f"Event: {it.title}{f', at {it.start}' if it.start else ''}" for it in made.events or ()),
        ]
        return list(filter(None, remarks))


def parsed(body: bytes | str) -> Any:
    try:
        return storable_value(json.loads(body))
    except (ValueError, RecursionError) as error:
        cause = "It nests too deep" if isinstance(error, RecursionError) else error
        raise Refused(f"It is not valid JSON: {cause}.") from None


def is_memory(value: Any) -> bool:
    return isinstance(value, dict) and not value.keys().isdisjoint(("transcript_segments", "structured"))


def live_of(value: Any) -> Live:
    if is_memory(value):
        raise Refused("This is a finished conversation. Its address ends in /memory.")
    live = _converted({"segments": value} if isinstance(value, list) else value, Live, "list of segments")
    return Live(_spoken(_counted(live.segments)))


def memory_of(value: Any) -> Memory:
    if not is_memory(value):
        raise Refused(
            "A finished conversation has `transcript_segments` or `structured`. "
            "The address for live segments ends in /transcript."
        )
    memory = _converted(value, Memory, "finished conversation")
    _counted(memory.transcript_segments or [])
    times = {name: getattr(memory, name) for name in ("created_at", "started_at", "finished_at")}
    for name, at in times.items():
        if at and at.year not in _YEARS:
            raise Refused(f"Its `{name}` lies outside the years 1971 to 8999.")
    unzoned = {name: at.replace(tzinfo=UTC) for name, at in times.items() if at and not at.tzinfo}
    return msgspec.structs.replace(memory, **unzoned)


def _converted(value: Any, kind: type[T], what: str) -> T:
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise Refused(f"This is no {what} of Omi's: {error}.") from None


def _counted(segments: list[Segment]) -> list[Segment]:
    if len(segments) > _MOST_SEGMENTS:
        raise LimitExceeded(f"A delivery holds at most {_MOST_SEGMENTS:,} segments.")
    return segments


def _spoken(segments: Iterable[Segment]) -> list[Segment]:
    worded = (it for it in segments if it.text.strip())
    tidy = (msgspec.structs.replace(it, text=it.text.strip(), end=max(it.start, it.end)) for it in worded)
    return sorted(tidy, key=lambda it: it.start)
