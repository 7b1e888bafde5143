"""Storing messages. It answers once they are committed; the lane does the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import uuid4
from zoneinfo import ZoneInfo

from mindscape.application.ports import Appended
from mindscape.application.senses.speech.speakers import with_names
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal
from mindscape.domain.errors import Forbidden, NotFound, Refused
from mindscape.domain.events import Cause
from mindscape.domain.memory.messages import (
    MOST_LIVE,
    Addressed,
    Message,
    message_stream,
    offer_messages,
    scope_id,
    within_scope,
)
from mindscape.domain.memory.sensitivity import Sensitivity, reclassified


@dataclass(frozen=True)
class Remembered:
    position: int
    added: int
    keys: list[str]
    """Of all the messages, new or known, in the order given."""


def remember(
    workspace: Workspace,
    scope: str | None,
    conversation: str | None,
    messages: Sequence[Message],
    sender: Principal,
    now: datetime,
    most_bytes: int,
    *,
    bulk: bool | None = None,
) -> Remembered:
    if any(message.at is None for message in messages) and (zone := workspace.garden().time_zone):
        now = now.astimezone(ZoneInfo(zone))  # "Tomorrow" is the owner's, wherever the server stands.
    offers = offer_messages(
        sender.scope_for(scope),
        conversation,
        messages,
        Cause(sender.actor, now),
        workspace.store.key,
        bulk=len(messages) > MOST_LIVE if bulk is None else bulk,
        most_bytes=most_bytes,
    )
    twins = workspace.store.positions_of([offer.twin for offer in offers if offer.twin])
    appended = workspace.observe(with_names(workspace, [it.event for it in offers if it.twin not in twins]))
    keys = [offer.twin_key if offer.twin_key and offer.twin in twins else offer.key for offer in offers]
    return Remembered(appended.position, len(appended.added), keys)


def import_messages(
    workspace: Workspace, messages: Sequence[Addressed], sender: Principal, now: datetime, most_bytes: int
) -> tuple[Appended, dict[int, str]]:
    """One that is refused costs only itself. Also returns the cause for each of those, by its place."""
    cause, key = Cause(sender.actor, now), workspace.store.key
    offers, refusals = [], {}
    for place, each in enumerate(messages):
        message = Message(
            text=each.text,
            key=each.key,
            speaker=each.speaker,
            at=each.at,
            author=each.author,
            overheard=each.overheard,
        )
        try:
            scope = sender.scope_for(each.scope)
            offers += offer_messages(
                scope, each.conversation, [message], cause, key, bulk=True, most_bytes=most_bytes
            )
        except Refused as refusal:
            field = (refusal.field or "message").rpartition(".")[2]
            refusals[place] = f"its {'time' if field == 'at' else field} was refused. {refusal}"
        except Forbidden as refusal:
            refusals[place] = f"its scope was refused. {refusal}"
    return workspace.observe(with_names(workspace, [offer.event for offer in offers])), refusals


def messages_keyed(workspace: Workspace, scope: str, keys: Sequence[str]) -> dict[str, int]:
    """The position of each message that was ever remembered under one of these keys."""
    secret = workspace.store.key
    in_scope = scope_id(secret, scope)
    streams = {message_stream(in_scope, within_scope(secret, "message", in_scope, key)): key for key in keys}
    return {streams[id]: position for id, position in workspace.store.positions_of(streams).items()}


def reclassify(workspace: Workspace, scope: str, key: str, level: Sensitivity, cause: Cause) -> int:
    message = messages_keyed(workspace, scope, [key]).get(key)
    appended = workspace.observe([] if message is None else [reclassified(message, level, cause, uuid4())])
    if not appended.added:
        raise NotFound(f"The scope {scope[:80]!r} has no message with the key {key[:80]!r}.", field="key")
    return appended.position
