"""What is posted to a webhook: our own plain shape, or a service's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.instants import to_micros
from mindscape.domain.senses.chats import Chatted
from mindscape.domain.senses.webhook_slack import SlackDelivery, slack_messages
from mindscape.domain.senses.webhook_whatsapp import WhatsAppDelivery, whatsapp_messages

MOST_MESSAGES = 1000

_SHAPE = 'Post {"id": "1", "text": "…"}, or {"messages": […]} with several.'
_EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)

_Name = Annotated[str, Meta(min_length=1, max_length=200)]


class _Plain(Struct):
    text: str = ""
    id: _Name | int | None = None
    conversation: _Name | int | None = None
    speaker: _Name | None = None
    sender: _Name | int | None = None
    at: datetime | None = None
    edited: datetime | None = None
    deleted: bool = False


@dataclass(frozen=True)
class Delivery:
    messages: Sequence[Chatted] = ()
    challenge: str | None = None
    """A service's test of the address, to be answered with these words."""


def read_delivery(body: bytes, names: Mapping[str, str], now: datetime, most_bytes: int) -> Delivery:
    try:
        posted = msgspec.json.decode(body.removeprefix(b"\xef\xbb\xbf"))
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise Refused(f"The body is not JSON in UTF-8. {_SHAPE}") from None
    try:
        match posted:
            case {"type": "url_verification", "challenge": str(challenge)}:
                return Delivery(challenge=challenge)
            case {"type": "event_callback", "event": {"type": "message" | "app_mention"}}:
                return Delivery(slack_messages(msgspec.convert(posted, SlackDelivery, strict=False), names))
            case {"type": "event_callback" | "app_rate_limited"}:
                return Delivery()
            case {"object": "whatsapp_business_account"}:
                return Delivery(whatsapp_messages(msgspec.convert(posted, WhatsAppDelivery, strict=False)))
    except msgspec.ValidationError as error:
        raise Refused(f"That is not as the service documents it: {error}.") from None
    several = posted["messages"] if isinstance(posted, dict) and "messages" in posted else posted
    every = several if isinstance(several, list) else [several]
    if len(every) > MOST_MESSAGES:
        raise LimitExceeded(f"Post at most {MOST_MESSAGES:,} messages at once.")
    return Delivery([_plain(each, f"Message {n}", now, most_bytes) for n, each in enumerate(every, 1)])


def _plain(posted: Any, which: str, now: datetime, most_bytes: int) -> Chatted:
    try:
        it = msgspec.convert(posted, _Plain, strict=False)
    except msgspec.ValidationError as error:
        raise Refused(f"{which} is refused, so none was kept: {error}. {_SHAPE}") from None
    at, edited = (each and each.replace(tzinfo=each.tzinfo or UTC) for each in (it.at, it.edited))
    if not it.deleted and not it.text.strip():
        raise Refused(f"{which} has no `text`, so none was kept. {_SHAPE}")
    if len(it.text.encode()) > most_bytes:
        raise LimitExceeded(f"{which} has more than {most_bytes:,} bytes (MINDSCAPE_MAX_MESSAGE_BYTES).")
    if (edited or it.deleted) and it.id is None:
        raise Refused(f"{which} needs the `id` of the message that it edits or deletes.")
    if not all(_EARLIEST <= each <= now + timedelta(days=1) for each in (at, edited) if each):
        raise Refused(f"{which} has a time before 1970 or in the future. Give ISO 8601, or Unix seconds.")
    return Chatted(
        chat="" if it.conversation is None else str(it.conversation),
        id=None if it.id is None else str(it.id),
        text="" if it.deleted else it.text,
        sender=None if it.sender is None else str(it.sender).removeprefix("+"),
        name=it.speaker,
        at=at,
        edit=to_micros(edited or now) if edited or it.deleted else None,
    )
