"""Sorts a mail by its headers and its wording. The first rule that fits decides."""

import re
from enum import StrEnum

from mindscape.domain.senses.mail.letters import Letter

MARKS = ("auto-submitted", "x-autoreply", "list-id", "list-unsubscribe", "precedence", "return-path")

_ROBOT = re.compile(r"(no[-_.]?reply|do[-_.]?not[-_.]?reply|mailer-daemon|postmaster|notifications?)\b", re.I)
_LINK = re.compile(r"https?://\S+")
_QUESTION = re.compile(r"\?(?!\w)|[\uff1f\u061f]")
_REQUEST = re.compile(
    r"\b(let (me|us) know|get back to (me|us)|(can|could|would) you|rsvp"
    r"|please (reply|respond|confirm|send|advise|review|sign|call|tell))\b",
    re.I,
)
_NO_NEED = re.compile(r"\bno (need to (reply|respond|answer)|(reply|response) (is )?(needed|required))", re.I)


class Triage(StrEnum):
    NEEDS_REPLY = "needs_reply"
    INFORMATION = "information"
    BULK = "bulk"
    AUTOMATIC = "automatic"


def triage_of(letter: Letter, own: str | None) -> tuple[Triage, str]:
    """With the reason. `own` is the owner's address, if it is known."""
    marks, envelope, own = letter.marks, letter.envelope, (own or "").lower()
    answer_to = envelope.reply_to or envelope.sender
    if (
        marks.get("auto-submitted", "no") != "no"
        or "x-autoreply" in marks
        or marks.get("return-path") == "<>"
    ):
        return Triage.AUTOMATIC, "Its headers say that a program sent it."
    if marks.keys() & {"list-id", "list-unsubscribe"} or marks.get("precedence") in ("bulk", "list", "junk"):
        return Triage.BULK, "Its headers say that it went to a list."
    if answer_to and _ROBOT.match(answer_to):
        return Triage.AUTOMATIC, "Its address takes no replies."
    words = _LINK.sub("", f"{'' if envelope.references else envelope.subject}\n{letter.text}")
    is_copy = own in map(str.lower, letter.copied) and own not in map(str.lower, letter.to)
    for applies, reason in (
        (answer_to is None, "It has no address to reply to."),
        ((envelope.sender or "").lower() == own != "", "It bears your own address."),
        (letter.answered, "The mailbox marks it as answered."),
        (is_copy, "You only got a copy."),
        (_NO_NEED.search(words), "It says that it needs no reply."),
    ):
        if applies:
            return Triage.INFORMATION, reason
    if _QUESTION.search(words):
        return Triage.NEEDS_REPLY, "It asks a question."
    if _REQUEST.search(words):
        return Triage.NEEDS_REPLY, "It asks you to do something."
    return Triage.INFORMATION, "It asks for nothing."
