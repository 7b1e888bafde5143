"""Handing a recording in, and telling how each stands. The worker does the rest."""

import io
import secrets
import wave
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from importlib.util import find_spec
from typing import Any

import msgspec

from mindscape.application.clock import now
from mindscape.application.control.obeying import introduce
from mindscape.application.senses.speech.ports import Spool
from mindscape.application.workspaces import Workspace
from mindscape.domain.errors import Refused
from mindscape.domain.events import SYSTEM, Cause, Event
from mindscape.domain.masking import mask
from mindscape.domain.memory.messages import checked_label, scope_id, within_scope
from mindscape.domain.senses import cast
from mindscape.domain.senses.speech.recordings import (
    Cover,
    Recording,
    RecordingAdvanced,
    RecordingReceived,
    RecordingState,
    recording_stream,
)
from mindscape.domain.topics import decode_payload
from mindscape.projections.speech import select_received

INSTALL = "pip install 'mindscape[speech]'"
NOT_INSTALLED = "Speech is not installed."
INSTALLING = f"Run `{INSTALL}` where the server runs"


def is_installed() -> bool:
    return find_spec("faster_whisper") is not None


@dataclass(frozen=True, kw_only=True)
class Arrival:
    scope: str
    conversation: str
    key: str
    """A second one with the same scope and key adds nothing."""
    at: datetime
    """When it began, with an offset."""
    at_end: bool = False
    """`at` is when it ended, as a file's time is."""
    name: str | None = None
    organism: str | None = None
    """Who heard it. Such a recording is live, and goes before files."""
    trace_id: str | None = None
    span_id: str | None = None
    """A trace to go on in, and the step to go on beneath."""


def wav_of(pcm: bytes, rate: int) -> bytes:
    """For one channel of 16-bit little-endian samples."""
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 2, rate, 0, "NONE", ""))
        writer.writeframes(pcm[: len(pcm) // 2 * 2])
    return file.getvalue()


def receive_recording(
    workspace: Workspace, spool: Spool, arrival: Arrival, audio: Iterable[bytes], cause: Cause
) -> tuple[str, bool]:
    """Returns its id and whether it is new, once a crash cannot lose it. One that failed is tried again."""
    scope, key = checked_label(arrival.scope, "scope"), workspace.store.key
    conversation, in_scope = checked_label(arrival.conversation, "conversation"), scope_id(key, scope)
    if arrival.at.tzinfo is None or not 1001 < arrival.at.year < 8998:
        raise Refused("Give a time with an offset, such as 2026-03-02T09:30:00+01:00.", field="at")
    id = within_scope(key, "recording", in_scope, checked_label(arrival.key, "key"))
    name = arrival.name and mask(checked_label(arrival.name, "name"))
    cover = msgspec.json.encode(Cover(scope, conversation, arrival.at, arrival.at_end, name)).decode()
    thread = within_scope(key, "conversation", in_scope, conversation)
    trace = arrival.trace_id or secrets.token_hex(16)
    received = RecordingReceived(id, in_scope, thread, trace, arrival.span_id, arrival.organism)
    known, is_new = recording(workspace, id), False
    if known and (known.cover is None or known.standing.state is RecordingState.DONE):
        return id, False
    if not spool.path(workspace.name, f"{id}.audio").exists():
        spool.put(workspace.name, f"{id}.audio", audio)
    introduce(workspace, cast.SPEECH, cast.DIARIZATION)

    def decision() -> Event[Any] | None:
        nonlocal is_new
        stream = recording_stream(id)
        last = workspace.last_event(stream)
        is_new = last is None or getattr(last.payload, "state", None) is RecordingState.FAILED
        if last is None:
            return Event(stream, 1, received, cause.at, cause.actor, label=cover)
        again = RecordingAdvanced(id, RecordingState.WAITING)
        return Event(stream, last.originator_version + 1, again, cause.at, cause.actor) if is_new else None

    workspace.decide(decision)
    return id, is_new


def recording(workspace: Workspace, id: str) -> Recording | None:
    first = next(workspace.events.get(recording_stream(id), limit=1), None)
    if not isinstance(first, Event) or (last := workspace.last_event(recording_stream(id))) is None:
        return None
    cover = msgspec.json.decode(first.label, type=Cover) if first.label else None
    is_fresh = last.originator_version == 1
    standing = RecordingAdvanced(id, RecordingState.WAITING) if is_fresh else last.payload
    problem = None if is_fresh else last.label
    return Recording(first.payload, first.occurred_at, first.actor, cover, standing, problem)


def recordings(workspace: Workspace, within: str | None, most: int) -> list[Recording]:
    """The newest first. `within` is the id of a scope or a conversation."""
    found = []
    for row in workspace.store.rows(select_received(workspace.name, within, most)):
        received = decode_payload(RecordingReceived.topic, row.topic_version, row.payload)
        assert isinstance(received, RecordingReceived)
        found.append(recording(workspace, received.id))
    return [it for it in found if it]


def advance(workspace: Workspace, standing: RecordingAdvanced, problem: str | None = None) -> None:
    def decision() -> Event[RecordingAdvanced]:
        last = workspace.last_event(recording_stream(standing.id))
        assert last is not None
        return Event(last.originator_id, last.originator_version + 1, standing, now(), SYSTEM, label=problem)

    workspace.decide(decision)
