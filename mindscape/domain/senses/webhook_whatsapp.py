"""The `messages` notifications of WhatsApp's Cloud API."""

from typing import Annotated

from msgspec import Meta, Struct, field

from mindscape.domain.instants import SECOND, from_micros
from mindscape.domain.senses.chats import Chatted

_Id = Annotated[str, Meta(max_length=400)]


class _Part(Struct):
    """Each type of message has its words under one or two of these names."""

    body: str | None = None
    caption: str | None = None
    text: str | None = None
    title: str | None = None
    name: str | None = None
    address: str | None = None
    button_reply: "_Part | None" = None
    list_reply: "_Part | None" = None

    @property
    def words(self) -> str:
        if reply := self.button_reply or self.list_reply:
            return reply.words
        return ", ".join(
            filter(None, (self.body, self.caption, self.text, self.title, self.name, self.address))
        )


class _Context(Struct):
    forwarded: bool = False
    frequently_forwarded: bool = False


class _Message(Struct):
    id: _Id
    timestamp: Annotated[int, Meta(ge=0, lt=10**10)]
    sender: _Id = field(name="from", default="")
    context: _Context | None = None
    text: _Part | None = None
    image: _Part | None = None
    video: _Part | None = None
    document: _Part | None = None
    location: _Part | None = None
    button: _Part | None = None
    interactive: _Part | None = None


class _Contact(Struct):
    wa_id: str = ""
    profile: _Part | None = None


class _Value(Struct):
    contacts: list[_Contact] = []
    messages: list[_Message] = []


class _Change(Struct):
    value: _Value


class _Entry(Struct):
    changes: list[_Change] = []


class WhatsAppDelivery(Struct):
    entry: list[_Entry]


def whatsapp_messages(delivery: WhatsAppDelivery) -> list[Chatted]:
    found = []
    for value in (change.value for entry in delivery.entry for change in entry.changes):
        names = {it.wa_id: it.profile.name for it in value.contacts if it.profile}
        for it in value.messages:
            parts = (it.text, it.image, it.video, it.document, it.location, it.button, it.interactive)
            name = names.get(it.sender) or it.sender
            is_forwarded = it.context and (it.context.forwarded or it.context.frequently_forwarded)
            chatted = Chatted(
                chat=it.sender,
                id=it.id,
                text="\n".join(part.words for part in parts if part),
                sender=None if is_forwarded else it.sender,
                name=f"forwarded by {name}" if is_forwarded else name,
                at=from_micros(it.timestamp * SECOND),
            )
            found.append(chatted)
    return found
