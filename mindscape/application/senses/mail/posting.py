"""Sending what the gate has allowed. The permission is used up, in the log, before the server is called."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from mindscape.application.clock import now
from mindscape.application.control.actions import begin_action, load_action, report_outcome
from mindscape.application.control.covering import Loaded
from mindscape.application.memory.journal import Journal
from mindscape.application.senses.mail.ports import OutcomeUnknown, Post
from mindscape.application.senses.mail.replying import addressed, agent_in, find_mail
from mindscape.application.senses.ports import Credentials
from mindscape.application.workspaces import Workspace
from mindscape.domain.errors import MindscapeError, Refused
from mindscape.domain.events import SYSTEM, Cause, Event
from mindscape.domain.senses.cast import EMAIL
from mindscape.domain.senses.mail.mails import Mail, ReplyStage
from mindscape.domain.senses.mail.outgoing import checked_outgoing

_IN_DOUBT = "Sending was begun, but its end is not known. It is not tried again by itself."


class Postman:
    def __init__(self, post: Post, kept: Credentials) -> None:
        self._post, self._kept = post, kept

    def deliver(self, workspace: Workspace, mail: Mail, action: str) -> None:
        """Only one worker may call it at a time, so a used permission without an outcome means a crash."""
        loaded = load_action(workspace, action, agent_in(workspace))
        if not loaded.action.used:
            journal = Journal(workspace, bulk=False)
            title = f"Send the reply to mail {mail.id}"
            with suppress(Refused, OutcomeUnknown), journal.milestone(EMAIL.name, title, candid=True):
                self._attempt(workspace, mail, loaded)
            journal.close()
        workspace.decide(lambda: _settled(workspace, mail.id, action))

    def _attempt(self, workspace: Workspace, mail: Mail, loaded: Loaded) -> None:
        id, agent = loaded.action.request.id, agent_in(workspace)
        try:
            send = self._prepared(workspace, mail, loaded)
            begin_action(workspace, id, None, agent, now())
        except Refused as refusal:
            if not load_action(workspace, id, agent).action.used:
                report_outcome(workspace, id, False, str(refusal), agent, now())
            raise
        try:
            send()
        except OutcomeUnknown:
            raise
        except MindscapeError as failure:
            report_outcome(workspace, id, False, str(failure), agent, now())
            raise Refused(str(failure)) from None
        report_outcome(workspace, id, True, "The SMTP server took it.", agent, now())

    def _prepared(self, workspace: Workspace, mail: Mail, loaded: Loaded) -> Callable[[], None]:
        if loaded.body is None:
            raise Refused("The message has been erased.")
        outgoing = checked_outgoing(loaded.deed.arguments, addressed(workspace, mail, "").sender)
        channel, envelope = workspace.channels().standing[mail.received.channel], mail.envelope
        if (secrets := self._kept.read(channel.connected.credentials or "")) is None:
            raise Refused("The mailbox's credentials are not on this machine. Connect it again.")
        thread = (*envelope.references, envelope.id) if envelope.id else ()
        return lambda: self._post(channel.setup.options, secrets, outgoing, loaded.action.request.id, thread)


def _settled(workspace: Workspace, id: int, action: str) -> Event[Any] | None:
    if (mail := find_mail(workspace, id)) is None or mail.reply.action != action:
        return None
    loaded, cause = load_action(workspace, action, agent_in(workspace)), Cause(SYSTEM, now())
    if loaded.action.succeeded is None:
        return mail.note(ReplyStage.UNKNOWN, cause, problem=_IN_DOUBT, action=action)
    if not loaded.action.succeeded:
        return mail.note(ReplyStage.FAILED, cause, problem=loaded.events[-1].label, action=action)
    sent = loaded.deed.arguments["body"] if loaded.body and mail.draft else None
    return mail.note(ReplyStage.SENT, cause, draft=sent, action=action)
