"""A mail in the log: one stream, which holds its arrival and then each stage of the reply."""

from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

import msgspec
from msgspec import structs

from mindscape.domain.events import Cause, Event, Payload, stream_id
from mindscape.domain.instants import to_micros
from mindscape.domain.senses.mail.letters import Envelope, Letter
from mindscape.domain.senses.mail.triage import Triage, triage_of


class ReplyStage(StrEnum):
    NONE = "none"
    DRAFTING = "drafting"
    DRAFTED = "drafted"
    WAITING = "waiting"
    SENDING = "sending"
    """Never stored: it is `WAITING`, with an action that is allowed."""
    SENT = "sent"
    FAILED = "failed"
    UNKNOWN = "unknown"
    DISMISSED = "dismissed"


CLOSED = (ReplyStage.SENT, ReplyStage.DISMISSED)


class MailReceived(Payload, frozen=True):
    """Its label is the `Envelope`. Its source is the message that holds its text."""

    topic = "mail.received"

    channel: str
    message: int
    triage: Triage
    arrived_us: int


class ReplyNoted(Payload, frozen=True):
    """Each says how the reply stands. Its body is the draft, and its label what went wrong."""

    topic = "mail.reply_noted"

    mail: int
    stage: ReplyStage
    by_model: bool = False
    recalled: tuple[int, ...] = ()
    """The messages that the model was given to answer from."""
    action: str | None = None
    in_doubt: bool = False
    """An attempt to send it had an unknown outcome."""


def receive(letter: Letter, channel: str, message: int, own: str | None, cause: Cause) -> Event[MailReceived]:
    triage, reason = triage_of(letter, own)
    received = MailReceived(channel, message, triage, to_micros(letter.arrived))
    label = msgspec.json.encode(structs.replace(letter.envelope, reason=reason)).decode()
    return Event(stream_id("mail", str(message)), 1, received, cause.at, cause.actor, (message,), label)


@dataclass(frozen=True)
class Mail:
    id: int
    """The position of its arrival."""
    stream: UUID
    version: int
    received: MailReceived
    envelope: Envelope
    reply: ReplyNoted
    draft: str | None = None
    problem: str | None = None
    sources: tuple[int, ...] = ()
    """All that the draft may quote."""

    def note(
        self,
        stage: ReplyStage,
        cause: Cause,
        *,
        draft: str | None = None,
        problem: str | None = None,
        action: str | None = None,
    ) -> Event[ReplyNoted]:
        """An edit may keep what the draft quotes, so it keeps its sources."""
        old, is_kept = self.reply, self.draft is not None
        noted = ReplyNoted(
            self.id,
            stage,
            old.by_model and is_kept and draft in (None, self.draft),
            old.recalled if is_kept else (),
            action,
            old.in_doubt or stage is ReplyStage.UNKNOWN,
        )
        sources = self.sources if is_kept else (self.id,)
        body = draft or self.draft
        return Event(self.stream, self.version + 1, noted, cause.at, cause.actor, sources, problem, body)

    def drafted(
        self, draft: str, recalled: tuple[int, ...], shown: set[int], cause: Cause
    ) -> Event[ReplyNoted]:
        """By the model, which was `shown` those events."""
        noted = ReplyNoted(self.id, ReplyStage.DRAFTED, True, recalled, None, self.reply.in_doubt)
        sources = tuple(sorted({self.id, *recalled, *shown}))
        return Event(self.stream, self.version + 1, noted, cause.at, cause.actor, sources, None, draft)
