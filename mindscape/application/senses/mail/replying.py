"""What the owner does about a mail. Drafting by the model, and sending, are left to the worker."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec

from mindscape.application.control.actions import load_action, request_action, withdraw_action
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.requests import ActionRequested, Grounds, Request
from mindscape.domain.control.rulings import Deed
from mindscape.domain.control.verdicts import Verdict
from mindscape.domain.errors import NotFound, Refused
from mindscape.domain.events import Cause, Event
from mindscape.domain.instants import to_micros
from mindscape.domain.senses.cast import EMAIL
from mindscape.domain.senses.mail.mails import Mail, ReplyStage
from mindscape.domain.senses.mail.outgoing import SEND, Outgoing, checked_body, own_address, reply_subject
from mindscape.projections.senses.mail.mails import as_mail, select_mails

_TOO_LATE = {
    ReplyStage.SENDING: "The reply is approved, and on its way.",
    ReplyStage.SENT: "The reply has been sent.",
}


@dataclass(frozen=True)
class Standing:
    stage: ReplyStage
    problem: str | None


def agent_in(workspace: Workspace) -> Principal:
    return Principal(EMAIL.name, Role.AGENT, workspace.name, EMAIL.name)


def find_mail(workspace: Workspace, id: int) -> Mail | None:
    rows = workspace.store.rows(select_mails(workspace.name, id=id))
    return as_mail(rows[0]) if rows else None


def standing_of(workspace: Workspace, mail: Mail, now: datetime) -> Standing:
    """While the reply is at the gate, its action has the last word."""
    if mail.reply.stage is ReplyStage.WAITING and mail.reply.action:
        loaded = load_action(workspace, mail.reply.action, agent_in(workspace))
        action, verdict = loaded.action, loaded.action.verdict(to_micros(now))
        if verdict is Verdict.ALLOWED:
            return Standing(ReplyStage.SENDING, None)
        if action.waits(to_micros(now)):
            return Standing(ReplyStage.WAITING, None)
        grounds = msgspec.json.decode(loaded.events[0].label or "{}", type=Grounds)
        why = "The request has lapsed." if verdict is Verdict.EXPIRED else "The request was rejected."
        if verdict is action.request.verdict:
            why = " ".join((f"The request was {verdict}.", *grounds.messages[:1]))
        return Standing(ReplyStage.DRAFTED if mail.draft else ReplyStage.NONE, why)
    is_erased = mail.reply.stage is ReplyStage.DRAFTED and mail.draft is None
    return Standing(ReplyStage.NONE if is_erased else mail.reply.stage, mail.problem)


def addressed(workspace: Workspace, mail: Mail, body: str) -> Outgoing:
    """Raises what keeps a reply from being sent."""
    if (channel := workspace.channels().standing.get(mail.received.channel)) is None:
        raise Refused("Its mailbox is no longer connected. Run `mindscape connect imap`.", field="id")
    if not channel.setup.options.get("smtp_host"):
        raise Refused("Sending is not set up. Run `mindscape connect imap` again, with --smtp-host.", "id")
    if (own := own_address(channel.setup.options)) is None:
        raise Refused("Your address is not known. Run `mindscape connect imap` again, with --sender.", "id")
    if (to := mail.envelope.reply_to or mail.envelope.sender) is None:
        raise Refused("The mail has no plain address to reply to.", field="id")
    return Outgoing(own, to, reply_subject(mail.envelope), body)


def want_draft(workspace: Workspace, id: int, cause: Cause, *, has_model: bool) -> int:
    if not has_model:
        raise Refused("Drafting needs a language model (MINDSCAPE_LLM). You can write the reply yourself.")
    return _change(workspace, id, ReplyStage.DRAFTING, None, cause)


def write_reply(workspace: Workspace, id: int, body: str, cause: Cause) -> int:
    return _change(workspace, id, ReplyStage.DRAFTED, checked_body(body), cause)


def dismiss_mail(workspace: Workspace, id: int, cause: Cause) -> int:
    return _change(workspace, id, ReplyStage.DISMISSED, None, cause)


def send_reply(workspace: Workspace, id: int, body: str, cause: Cause, *, again: bool = False) -> int:
    """The body is given, so that no draft goes that has changed since the owner read it."""
    body, mail = checked_body(body), _loaded(workspace, id)
    outgoing = addressed(workspace, mail, body)
    if body == mail.draft and standing_of(workspace, mail, cause.at).stage is ReplyStage.WAITING:
        return workspace.store.max_notification_id() or 0
    if mail.reply.in_doubt and mail.reply.stage is not ReplyStage.SENT and not again:
        raise Refused("An earlier reply may have gone. Find out, and then ask to send it `again`.", "again")
    _take_from_gate(workspace, mail, cause)

    def noted(requested: ActionRequested) -> Sequence[Event[Any]]:
        if _loaded(workspace, id).version != mail.version:
            raise Refused("The reply has just been changed. Look at it again.", field="id")
        return [mail.note(ReplyStage.WAITING, cause, draft=body, action=requested.id)]

    request = Request(
        Deed(EMAIL.name, SEND, msgspec.to_builtins(outgoing)),
        f"You asked to send this reply to mail {id}.",
        key=f"reply {id} {mail.version}",
        sources=mail.sources if mail.draft else (id,),
    )
    return request_action(workspace, request, agent_in(workspace), cause.at, noted)[1]


def _loaded(workspace: Workspace, id: int) -> Mail:
    if (mail := find_mail(workspace, id)) is None:
        raise NotFound("No mail has that id. `mindscape mail list` shows them.", field="id")
    return mail


def _take_from_gate(workspace: Workspace, mail: Mail, cause: Cause) -> None:
    """If an approval comes first, the withdrawal is refused, and with it the change."""
    stage = standing_of(workspace, mail, cause.at).stage
    if stage in _TOO_LATE:
        raise Refused(_TOO_LATE[stage], field="id")
    if stage is ReplyStage.WAITING and mail.reply.action:
        withdraw_action(workspace, mail.reply.action, agent_in(workspace), cause.at)


def _change(workspace: Workspace, id: int, stage: ReplyStage, draft: str | None, cause: Cause) -> int:
    def decision() -> Event[Any]:
        mail = _loaded(workspace, id)
        _take_from_gate(workspace, mail, cause)
        return mail.note(stage, cause, draft=draft)

    return workspace.decide(decision)
