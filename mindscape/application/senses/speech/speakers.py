"""Naming a speaker. Each message is withdrawn, and remembered again under the name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid4

from mindscape.application.workspaces import Workspace
from mindscape.domain.errors import NotFound, Refused
from mindscape.domain.events import Cause, Event
from mindscape.domain.masking import mask
from mindscape.domain.memory.messages import (
    Author,
    MessageRemembered,
    MessagesWithdrawn,
    scope_id,
    sight,
    withdraw,
    within_scope,
)
from mindscape.domain.memory.sensitivity import Sensitivity, reclassified
from mindscape.domain.senses.speech.speakers import (
    SpeakerNamed,
    as_named,
    may_be_named,
    names_after,
    said_by,
    speakers_stream,
)
from mindscape.domain.text import preview
from mindscape.domain.topics import decode_payload
from mindscape.projections.memory.episodes import Kept, as_kept, select_kept
from mindscape.projections.speech import select_namings, select_withdrawals, select_writers

_LONGEST_NAME = 80


@dataclass(frozen=True)
class Speaker:
    name: str
    messages: int
    sample: str | None


def with_names(workspace: Workspace, events: Sequence[Event[MessageRemembered]]) -> list[Event[Any]]:
    """New messages, under the names that their speakers have been given."""
    streams = {speakers_stream(event.payload.conversation) for event in events if may_be_named(event)}
    namings: dict[UUID, list[tuple[str, str]]] = defaultdict(list)
    for row in workspace.store.rows(select_namings(workspace.name, streams)) if streams else ():
        if row.label and row.body:
            namings[row.stream_id].append((row.label, row.body))
    if not namings:
        return list(events)
    names, key = {stream: names_after(given) for stream, given in namings.items()}, workspace.store.key
    return [as_named(it, names.get(speakers_stream(it.payload.conversation), {}), key) for it in events]


def _ids(workspace: Workspace, scope: str, conversation: str) -> tuple[str, str]:
    in_scope = scope_id(workspace.store.key, scope)
    return in_scope, within_scope(workspace.store.key, "conversation", in_scope, conversation)


def _said(workspace: Workspace, scope: str, conversation: str) -> dict[str, list[tuple[Kept, str]]]:
    """The standing messages of each person, by the folded name, each with its writer."""
    rows, name = workspace.store.rows, workspace.name
    writers = {row.position: row.actor for row in rows(select_writers(name, scope, conversation))}
    for row in rows(select_withdrawals(name, scope)):
        withdrawn = decode_payload(MessagesWithdrawn.topic, row.topic_version, row.payload)
        assert isinstance(withdrawn, MessagesWithdrawn)
        for position in withdrawn.messages:
            writers.pop(position, None)
    said = defaultdict(list)
    for kept in sorted(map(as_kept, rows(select_kept(name, writers))), key=lambda it: it.episode.at):
        if kept.episode.names.speaker and kept.episode.ids.author is Author.PERSON:
            said[kept.episode.names.speaker.casefold()].append((kept, writers[kept.episode.position]))
    return said


def speakers_of(workspace: Workspace, scope: str, conversation: str) -> list[Speaker]:
    """In the order in which they first speak."""
    found = []
    for own in _said(workspace, *_ids(workspace, scope, conversation)).values():
        lines = [kept.episode.text for kept, _ in own[:20] if kept.level is not Sensitivity.FORBIDDEN]
        name = own[0][0].episode.names.speaker or ""
        found.append(Speaker(name, len(own), preview(max(lines, key=len, default=None))))
    return found


def name_speaker(
    workspace: Workspace, scope: str, conversation: str, speaker: str, name: str, cause: Cause
) -> tuple[int, int]:
    """Returns the position, and how many messages now have the name."""
    name, key, (in_scope, thread) = name.strip(), workspace.store.key, _ids(workspace, scope, conversation)
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable() or mask(name) != name:
        raise Refused(f"A name is one line of 1 to {_LONGEST_NAME} characters, and no secret.", field="name")
    changed: list[tuple[Kept, Event[MessageRemembered]]] = []

    def decision() -> list[Event[Any]]:
        last, said = workspace.last_event(speakers_stream(thread)), _said(workspace, in_scope, thread)
        if not said:
            raise NotFound(
                f"The scope {scope[:80]!r} has no conversation {conversation[:80]!r} with speakers.",
                field="conversation",
            )
        if (own := said.get(speaker.strip().casefold())) is None:
            others = ", ".join(str(it[0][0].episode.names.speaker) for it in list(said.values())[:20])
            raise NotFound(f"Nobody is called {speaker[:80]!r} there. Choose from: {others}.", "speaker")
        changed[:] = [
            (kept, said_by(kept.episode, name, writer, key))
            for kept, writer in own
            if kept.episode.names.speaker != name
        ]
        version, it = 1 + (last.originator_version if last else 0), SpeakerNamed(in_scope, thread)
        named = Event(speakers_stream(thread), version, it, cause.at, cause.actor, (), speaker.strip(), name)
        gone = withdraw(in_scope, [kept.episode.position for kept, _ in changed], cause)
        return [named, *gone, *(event for _, event in changed)] if changed else []

    workspace.decide_all(decision)
    positions = workspace.store.positions_of([event.originator_id for _, event in changed])
    after: list[Event[Any]] = []
    for kept, event in changed:
        if heir := positions.get(event.originator_id):
            # So that erasing by the earlier key takes it too, and the owner's word on it holds.
            after.append(sight([kept.episode.position], [heir], cause))
            if kept.corrected and kept.level:
                after.append(reclassified(heir, kept.level, cause, uuid4()))
    return workspace.observe(after).position, len(changed)
