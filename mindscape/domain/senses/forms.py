"""The kinds of channel, and what each needs to be set up."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from mindscape.domain.errors import Refused
from mindscape.domain.masking import mask
from mindscape.domain.reports import Registration
from mindscape.domain.senses import cast

_LONGEST = 2000


class ChannelKind(StrEnum):
    OMI = "omi"
    WEBHOOK = "webhook"
    IMAP = "imap"
    TELEGRAM = "telegram"
    CALENDAR = "calendar"
    FEED = "feed"


class Field(NamedTuple):
    name: str
    about: str
    default: str | None = None
    """None if it must be given, and empty if it may be left out."""
    choices: tuple[str, ...] = ()
    most: int | None = None
    """For a whole number."""


@dataclass(frozen=True)
class Form:
    about: str
    organisms: tuple[Registration, ...]
    """The first reports for it."""
    options: tuple[Field, ...] = ()
    secrets: tuple[Field, ...] = ()
    """They never enter the log."""
    every: int | None = None
    """The usual seconds between two looks. None for a channel that is posted to."""
    routes: tuple[tuple[str, str], ...] = ()
    """For such a channel: what each path takes, and the path, in which `{}` stands for the token."""


_SECURITY = ("tls", "starttls", "none")

FORMS = {
    ChannelKind.OMI: Form(
        "Print the addresses to which an Omi wearable sends what it hears.",
        (cast.OMI, cast.ACOUSTIC),
        routes=(
            ("Real-time transcript", "/v1/omi/{}/transcript"),
            ("Conversation events", "/v1/omi/{}/memory"),
            ("Audio bytes", "/v1/omi/{}/audio"),
        ),
    ),
    ChannelKind.WEBHOOK: Form(
        "Print an address to which any service can post messages.",
        (cast.CHANNELS,),
        (
            Field("me", "Your own ids at the service, with commas. Only their words count as yours.", ""),
            Field("names", "Names for senders' ids, as in U024BE=Ben,U07QX=Ana.", ""),
        ),
        routes=(("Messages", "/v1/inbound/{}"),),
    ),
    ChannelKind.IMAP: Form(
        "Read a mailbox. Nothing in it is changed.",
        (cast.CHANNELS, cast.EMAIL),
        (
            Field("host", "The IMAP server."),
            Field("user", "The name to sign in with."),
            Field("port", "By default 993 for tls, else 143.", "", most=65535),
            Field("security", "How the connection is encrypted.", "tls", _SECURITY),
            Field("folder", "The folder to read.", "INBOX"),
            Field("days", "How far back the first look reads.", "14", most=36500),
            Field("sender", "Your address, if that is not the name to sign in with.", ""),
            Field("smtp_host", "The server that sends replies. Without it, nothing is sent.", ""),
            Field("smtp_port", "By default 465 for tls, 587 for starttls, else 25.", "", most=65535),
            Field("smtp_security", "How that connection is encrypted.", "tls", _SECURITY),
            Field("smtp_user", "The name to sign in with there, if it is another.", ""),
        ),
        (
            Field("password", "The password"),
            Field("smtp_password", "The password for sending, if it is another", ""),
        ),
        every=60,
    ),
    ChannelKind.TELEGRAM: Form(
        "Read what is written to a Telegram bot of yours.",
        (cast.CHANNELS,),
        (
            Field("me", "Your user id. Leave it out at first, and write to the bot, to be told it.", ""),
            Field("chats", "The ids of further chats to remember, with commas.", ""),
            Field("api", "The Bot API's address.", "https://api.telegram.org"),
        ),
        secrets=(Field("token", "The bot's token"),),
        every=5,
    ),
    ChannelKind.CALENDAR: Form(
        "Read an iCalendar file or URL, whose events then reach the briefing.",
        (cast.CHANNELS,),
        secrets=(Field("address", "The URL, or the file's path"),),
        every=900,
    ),
    ChannelKind.FEED: Form(
        "Read an RSS, Atom or JSON feed, and keep what is relevant and new.",
        (cast.OBSERVER, cast.TAGGER),
        (Field("topics", "What to keep besides what memory is about, with commas between.", ""),),
        secrets=(Field("address", "The URL"),),
        every=3600,
    ),
}


def filled_in(fields: tuple[Field, ...], given: Mapping[str, str], part: str) -> dict[str, str]:
    """A refusal quotes no value, since that may be a secret."""
    if unknown := given.keys() - {it.name for it in fields}:
        names = ", ".join(it.name for it in fields) or "none"
        raise Refused(f"This kind of channel has no {min(unknown)[:40]!r} among its {part}: {names}.", part)
    values = {}
    for it in fields:
        value = given.get(it.name) or it.default
        if value is None:
            raise Refused(f"Give `{it.name}`.", field=part)
        if len(value) > _LONGEST or not value.isprintable():
            raise Refused(f"`{it.name}` is one line of at most {_LONGEST:,} characters.", field=part)
        if it.choices and value not in it.choices:
            raise Refused(f"`{it.name}` is one of {', '.join(it.choices)}.", field=part)
        if it.most and value and not (value.isascii() and value.isdecimal() and int(value) <= it.most):
            raise Refused(f"`{it.name}` is a whole number up to {it.most:,}.", field=part)
        if part == "options" and mask(value) != value:
            raise Refused(f"`{it.name}` seems to hold a secret, which the log may not keep.", field=part)
        values[it.name] = value
    return values
