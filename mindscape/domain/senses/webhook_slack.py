"""The `message` events of Slack's Events API."""

import re
from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct

from mindscape.domain.instants import from_micros
from mindscape.domain.senses.chats import Chatted

_Stamp = Annotated[str, Meta(pattern=r"^[0-9]{1,10}\.[0-9]{6}\Z")]
"""A time, which is also a message's id within its channel."""

_SPOKEN = (None, "thread_broadcast", "file_share", "me_message", "bot_message")
_MARKUP = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")


class _Profile(Struct):
    real_name: str | None = None
    name: str | None = None


class _Message(Struct):
    ts: _Stamp
    channel: Annotated[str, Meta(max_length=200)] = ""
    subtype: str | None = None
    text: str | None = None
    user: str | None = None
    user_profile: _Profile | None = None
    bot_id: str | None = None
    bot_profile: _Profile | None = None
    username: str | None = None
    message: "_Message | None" = None
    deleted_ts: _Stamp | None = None


class SlackDelivery(Struct):
    event: _Message


def slack_messages(delivery: SlackDelivery, names: Mapping[str, str]) -> list[Chatted]:
    event = delivery.event
    if event.deleted_ts:
        return [Chatted(chat=event.channel, id=event.deleted_ts, text="", edit=_micros(event.ts))]
    it, edit = event, None
    if event.subtype == "message_changed" and event.message:
        it, edit = event.message, _micros(event.ts)
    if it.subtype == "tombstone":  # What a deleted message becomes if it has replies.
        return [Chatted(chat=event.channel, id=it.ts, text="", edit=_micros(event.ts))]
    if it.subtype not in _SPOKEN:
        return []
    profile = it.bot_profile or it.user_profile or _Profile()
    chatted = Chatted(
        chat=event.channel,
        id=it.ts,
        text=_plain_text(it.text or "", names),
        sender=None if it.bot_id else it.user,
        name=it.username or profile.real_name or profile.name or it.bot_id,
        at=from_micros(_micros(it.ts)),
        edit=edit,
    )
    return [chatted]


def _micros(stamp: str) -> int:
    return int(stamp.replace(".", ""))


def _plain_text(text: str, names: Mapping[str, str]) -> str:
    def spelled(found: re.Match[str]) -> str:
        sign, target, label = found.groups()
        if sign:
            return sign.replace("!", "@") + (names.get(target) or label or target).removeprefix("@")
        return target if not label else label if target.endswith(label) else f"{label} ({target})"

    return _MARKUP.sub(spelled, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
