"""The message that is approved, and sent."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.masking import mask
from mindscape.domain.senses.mail.letters import LONGEST_SUBJECT, Envelope, is_address
from mindscape.domain.text import storable

SEND = "email.send"
LONGEST_BODY = 20_000

# Emoji and some scripts need a selector and a joiner, but never a run of them.
_UNSEEN = re.compile(r"[\ufe00-\ufe0d\U000e0100-\U000e01ef]|[\u200c\u200d\ufe0e\ufe0f]{3,}")


class Outgoing(Struct, frozen=True, forbid_unknown_fields=True, rename={"sender": "from"}):
    """The arguments of the action."""

    sender: str
    to: str
    subject: str
    body: str


def own_address(options: Mapping[str, str]) -> str | None:
    address = options.get("sender") or options.get("user", "")
    return address if is_address(address) else None


def reply_subject(envelope: Envelope) -> str:
    return envelope.subject if re.match(r"re:", envelope.subject, re.I) else f"Re: {envelope.subject}".strip()


def visible_only(text: str) -> str:
    """A model could be talked into hiding memories in characters that the owner does not see."""
    shown = "".join(c if c.isprintable() or c in "\n\u200c\u200d" else " " * c.isspace() for c in text)
    return _UNSEEN.sub("", shown)


def checked_body(body: str) -> str:
    if len(body) > LONGEST_BODY:
        raise LimitExceeded(f"A reply has at most {LONGEST_BODY:,} characters.", field="body")
    body = "\n".join(storable(body).strip().splitlines())
    if not body:
        raise Refused("A reply needs text.", field="body")
    if mask(body) != body:
        raise Refused("It seems to hold a secret, which the log may not keep. Take that out.", field="body")
    return body


def checked_outgoing(arguments: Any, own: str | None) -> Outgoing:
    """An approver may have edited them. A refusal becomes the action's outcome, so it quotes nothing."""
    try:
        outgoing = msgspec.convert(arguments, Outgoing)
    except msgspec.ValidationError:
        raise Refused("A mail has the texts `from`, `to`, `subject` and `body`, and no more.") from None
    if outgoing.sender != own:
        raise Refused("`from` is not this mailbox's address.")
    if not is_address(outgoing.to):
        raise Refused("`to` is not one plain address.")
    if not outgoing.subject.isprintable() or len(outgoing.subject) > LONGEST_SUBJECT + len("Re: "):
        raise Refused(f"`subject` is not one line of at most {LONGEST_SUBJECT} characters.")
    checked_body(outgoing.body)
    return outgoing
