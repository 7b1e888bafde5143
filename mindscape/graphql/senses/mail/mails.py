"""Mails, with their triage and their replies."""

import asyncio
from datetime import datetime
from typing import Annotated

import strawberry

from mindscape.application.clock import now
from mindscape.application.senses.mail.replying import addressed, standing_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Right
from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.instants import from_micros
from mindscape.domain.memory.messages import Episode
from mindscape.domain.senses.mail import mails
from mindscape.domain.senses.mail.mails import ReplyStage
from mindscape.domain.senses.mail.outgoing import reply_subject
from mindscape.domain.senses.mail.triage import Triage
from mindscape.graphql.caller import caller_of
from mindscape.graphql.describing import argument, describe_enum, described, object_type, resolver
from mindscape.graphql.scalars import BigInt
from mindscape.projections.memory.episodes import as_kept, select_kept
from mindscape.projections.prebuilt import Statement
from mindscape.projections.senses.mail.mails import as_mail, select_mails

_MOST = 200

describe_enum(
    Triage,
    "How a mail is sorted, by rules.",
    name="MailTriage",
    NEEDS_REPLY="It asks something of you.",
    INFORMATION="It only informs.",
    BULK="It went to a list.",
    AUTOMATIC="A program sent it.",
)
describe_enum(
    ReplyStage,
    "How the reply to a mail stands.",
    name="MailReplyStage",
    NONE="There is no draft.",
    DRAFTING="The worker is to have the model draft one.",
    DRAFTED="There is a draft, and nothing has been asked of the gate, or the gate said no.",
    WAITING="It waits for approval at the trust gate.",
    SENDING="It is allowed, and the worker is to send it.",
    SENT="The SMTP server has taken it.",
    FAILED="It did not go.",
    UNKNOWN="It may or may not have gone. It is not tried again by itself.",
    DISMISSED="The owner wants no reply.",
)


@object_type
class MailMemory:
    """A message that the model was given to answer from."""

    message: BigInt = described("Its position.")
    speaker: str | None = described("Who said it.")
    text: str = described("Its words.")


@object_type
class MailReply:
    """The reply to a mail, as far as it has come."""

    stage: ReplyStage = described("How it stands.")
    sender: str | None = described("Your address. Null if it cannot be sent.")
    to: str | None = described("The mail's Reply-To, or else its sender.")
    subject: str = described("The mail's own on one line, after `Re:`.")
    body: str | None = described("The draft, or what was sent.")
    by_model: bool = described("Whether the body is the model's, unedited.")
    recalled: list[MailMemory] = described("What the draft may give away.")
    action: strawberry.ID | None = described("Its request at the trust gate.")
    problem: str | None = described("Why it was not drafted, not allowed or not sent.")
    obstacle: str | None = described("What would keep any reply from being sent.")
    in_doubt: bool = described("Whether an attempt had an unknown outcome, so that sending needs `again`.")


@object_type
class Mail:
    """A mail that has been read. All its texts are a stranger's."""

    id: BigInt = described("The position of its arrival.")
    channel: str | None = described("The name of its mailbox, while that is connected.")
    arrived_at: datetime = described("By the mail server's clock.")
    sender_name: str = described("As the mail gives it, or else the address.")
    sender: str | None = described("The address, if it is a plain one.")
    subject: str = described("On one line.")
    text: str = described("As it is remembered, but for the subject: without quotes and signature.")
    attachments: list[str] = described("Their names.")
    scope: str = described("The memory that holds it.")
    conversation: str | None = described("Its thread there.")
    key: str = described("Of its message, by which it is erased.")
    message: BigInt = described("The position of its message.")
    triage: Triage = described("How it was sorted when it was read.")
    reason: str = described("Why.")
    reply: MailReply = described("How the reply stands.")


def _reply(workspace: Workspace, mail: mails.Mail, said: dict[int, Episode]) -> MailReply:
    standing, noted, sender, obstacle = standing_of(workspace, mail, now()), mail.reply, None, None
    try:
        sender = addressed(workspace, mail, "").sender
    except Refused as refusal:
        obstacle = str(refusal)
    recalled = [said[it] for it in noted.recalled if it in said and mail.draft]
    return MailReply(
        stage=standing.stage,
        sender=sender,
        to=mail.envelope.reply_to or mail.envelope.sender,
        subject=reply_subject(mail.envelope),
        body=mail.draft,
        by_model=noted.by_model,
        recalled=[
            MailMemory(message=BigInt(it.position), speaker=it.names.speaker, text=it.text) for it in recalled
        ],
        action=strawberry.ID(noted.action) if noted.action else None,
        problem=standing.problem,
        obstacle=obstacle,
        in_doubt=noted.in_doubt,
    )


def _mails(workspace: Workspace, chosen: Statement) -> list[Mail]:
    found = [as_mail(row) for row in workspace.store.rows(chosen)]
    wanted = {position for it in found for position in (it.received.message, *it.reply.recalled)}
    kept = workspace.store.rows(select_kept(workspace.name, wanted))
    said = {row.position: as_kept(row).episode for row in kept}
    names = {key: it.name for key, it in workspace.channels().standing.items()}
    return [
        Mail(
            id=BigInt(it.id),
            channel=names.get(it.received.channel),
            arrived_at=from_micros(it.received.arrived_us),
            sender_name=it.envelope.who,
            sender=it.envelope.sender,
            subject=it.envelope.subject,
            text=episode.text.removeprefix(it.envelope.subject).strip(),
            attachments=list(it.envelope.attachments),
            scope=episode.names.scope,
            conversation=episode.names.conversation,
            key=episode.names.key,
            message=BigInt(episode.position),
            triage=it.received.triage,
            reason=it.envelope.reason,
            reply=_reply(workspace, it, said),
        )
        for it in found
        if (episode := said.get(it.received.message))
    ]


async def _workspace(info: strawberry.Info) -> Workspace:
    caller = caller_of(info)
    return caller.services.workspaces.get((await caller.identify(Right.ADMINISTER)).workspace)


@object_type
class MailQueries:
    @resolver
    async def mails(
        self,
        info: strawberry.Info,
        triage: Annotated[Triage | None, argument("Only those sorted so.")] = None,
        open: Annotated[bool, argument("Only those that are neither answered nor dismissed.")] = False,
        first: Annotated[int, argument("How many, up to 200.")] = 50,
        before: Annotated[BigInt | None, argument("Only those with a lower id, for the next page.")] = None,
    ) -> list[Mail]:
        """The last read first, as they stand now. Owners only."""
        workspace = await _workspace(info)
        if not 0 <= first <= _MOST:
            raise LimitExceeded(f"Ask for 0 to {_MOST} mails.", field="first")
        chosen = select_mails(workspace.name, before=before, triage=triage, only_open=open)
        return await asyncio.to_thread(_mails, workspace, chosen.limit(first))

    @resolver
    async def mail(self, info: strawberry.Info, id: Annotated[BigInt, argument("Its id.")]) -> Mail | None:
        """Null if there is none, or it is erased. Owners only."""
        workspace = await _workspace(info)
        found = await asyncio.to_thread(_mails, workspace, select_mails(workspace.name, id=id))
        return next(iter(found), None)
