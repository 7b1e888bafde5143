"""The updates of Telegram's Bot API."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from mindscape.domain.instants import SECOND, from_micros
from mindscape.domain.senses.chats import Chatted

_Time = Annotated[int, Meta(ge=0, lt=10**10)]
_KINDS = ("message", "edited_message", "channel_post", "edited_channel_post")
UPDATE_KINDS = msgspec.json.encode(_KINDS).decode()


class Party(Struct):
    """A user or a chat. A private chat has the id of its user."""

    id: int
    type: str = "private"
    first_name: str = ""
    last_name: str = ""
    title: str = ""
    is_bot: bool = False

    @property
    def name(self) -> str:
        return self.title or f"{self.first_name} {self.last_name}".strip()


class Posted(Struct):
    message_id: int
    date: _Time
    chat: Party
    user: Party | None = field(name="from", default=None)
    sender_chat: Party | None = None
    text: str = ""
    caption: str = ""
    edit_date: _Time | None = None
    forward_origin: dict[str, Any] | None = None
    forward_date: int | None = None
    via_bot: Party | None = None
    migrate_to_chat_id: int | None = None


def posted_in(update: dict[str, Any]) -> Posted | None:
    """None for an update of another kind or shape, which must not hold up those behind it."""
    try:
        return next((msgspec.convert(update[kind], Posted) for kind in _KINDS if kind in update), None)
    except msgspec.ValidationError:
        return None


def chatted_in(it: Posted, update_id: int) -> Chatted:
    writer, text = it.sender_chat or it.user or it.chat, it.text or it.caption
    is_forwarded = bool(it.forward_origin or it.forward_date)
    return Chatted(
        chat=str(it.chat.id),
        id=str(it.message_id),
        text="" if text.strip() == "/start" else text,
        sender=None if is_forwarded or it.via_bot or writer.is_bot else str(writer.id),
        name=f"forwarded by {writer.name}" if is_forwarded else writer.name,
        at=from_micros(it.date * SECOND),
        # An update's id orders the edits of one second. It starts anew after a quiet week.
        edit=it.edit_date and it.edit_date * SECOND + update_id % SECOND,
    )
