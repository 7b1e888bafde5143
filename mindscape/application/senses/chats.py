"""Remembering a chat service's messages. Hearing any of them again changes nothing."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from mindscape.application.memory.remembering import messages_keyed
from mindscape.application.senses.revising import Said, zone_of
from mindscape.application.senses.visit import Visit
from mindscape.domain.masking import mask
from mindscape.domain.memory.messages import MOST_LIVE, Message
from mindscape.domain.senses.chats import Chatted, cut, names_in, voice_of
from mindscape.domain.workspaces import keyed_id
from mindscape.projections.memory.versions import message_key


def hear_chats(visit: Visit, messages: Sequence[Chatted]) -> None:
    worded = (it for it in messages if it.text.strip() or it.is_deletion)
    for (chat, are_edits), run in groupby(worded, lambda it: (it.chat, it.edit is not None)):
        conversation = f"{visit.channel.name} {chat}".strip()
        if are_edits:
            for each in run:
                _revise(visit, conversation, each)
        else:
            visit.remember(conversation, [_message(visit, it) for it in run], bulk=len(messages) > MOST_LIVE)


def _message(visit: Visit, it: Chatted) -> Message:
    speaker, author = voice_of(it, visit.options.get("me", ""), names_in(visit.options.get("names", "")))
    key = keyed_id(visit.workspace.store.key, "chatted", repr((visit.channel.key, it.chat, it.id)))
    return Message(
        text=cut(it.text, visit.most_bytes),
        key=None if it.id is None else key,
        speaker=speaker,
        author=author,
        at=it.at and it.at.astimezone(zone_of(visit)),  # "Tomorrow" is the owner's.
    )


def _revise(visit: Visit, conversation: str, it: Chatted) -> None:
    """An edit is a message of its own, whose key sorts after those of the versions before it."""
    said, message = Said(visit, conversation), _message(visit, it)
    first = message.key or ""
    if not (original := messages_keyed(visit.workspace, visit.channel.setup.scope, [first]).get(first, 0)):
        # The original may yet come, out of order, and must then count as known.
        if not it.is_deletion:
            visit.remember(conversation, [message])
        return

    def versions() -> list[tuple[str, int, str]]:
        rows = said.rows(message_key().startswith(first), since=original)
        return sorted((row.key, row.position, row.body) for row in rows)

    if not (known := versions()):
        return  # It was erased, and stays so.
    (last_key, last, words), key = known[-1], f"{first}-{it.edit:020}"
    if not it.is_deletion and key > last_key and words != mask(message.text) and not said.withdrawn([last]):
        visit.remember(conversation, [replace(message, key=key)])
        known = versions()
    said.withdraw([position for _, position, _ in (known if it.is_deletion else known[:-1])])
