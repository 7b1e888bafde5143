"""The Email Agent's chore. What is due is in the log, so a restart loses nothing."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from weakref import WeakKeyDictionary

from sqlalchemy import Engine

from mindscape.application.clock import now
from mindscape.application.control.overrides import is_paused
from mindscape.application.exclusion import exclusively
from mindscape.application.senses.mail.drafting import Drafter, keep_unless_changed, undrafted
from mindscape.application.senses.mail.posting import Postman
from mindscape.application.senses.mail.replying import find_mail, standing_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.errors import NotFound
from mindscape.domain.instants import DAY, to_micros
from mindscape.domain.senses.cast import EMAIL
from mindscape.domain.senses.mail.mails import MailReceived, ReplyNoted, ReplyStage
from mindscape.domain.senses.mail.triage import Triage
from mindscape.projections.log import as_logged
from mindscape.projections.senses.mail.mails import NEWS

_SOON = timedelta(seconds=2)


@dataclass
class _Desk:
    read: int = 0
    at_gate: dict[str, int] = field(default_factory=dict)
    """The mail of each action."""
    to_send: set[int] = field(default_factory=set)
    to_draft: dict[int, bool] = field(default_factory=dict)
    """With whether the owner asked."""


class EmailAgent:
    def __init__(self, views: Engine, postman: Postman, drafter: Drafter | None) -> None:
        self._views, self._postman, self._drafter = views, postman, drafter
        self._desks: WeakKeyDictionary[Workspace, _Desk] = WeakKeyDictionary()

    def visit(self, workspace: Workspace) -> datetime | None:
        desk = self._desks.setdefault(workspace, _Desk())
        self._read(workspace, desk)
        if not (desk.to_send or desk.to_draft) or is_paused(workspace, EMAIL.name):
            return None
        with exclusively(self._views, f"mail of {workspace.name}") as held:
            if not held:
                return now() + _SOON
            for id in sorted(desk.to_send):
                self._send(workspace, id)
                desk.to_send.discard(id)
            # One a visit, so that many hold up no sending and no draft that is asked for.
            for id in sorted(desk.to_draft, key=lambda id: (not desk.to_draft[id], id))[:10]:
                if self._draft(workspace, id):
                    del desk.to_draft[id]
                    return now()
        return now() + _SOON if desk.to_draft else None

    def _read(self, workspace: Workspace, desk: _Desk) -> None:
        for event in as_logged(
            workspace.store.rows(NEWS, {"in_workspace": workspace.name, "after": desk.read})
        ):
            it, desk.read = event.payload, event.position
            if isinstance(it, MailReceived):
                is_new = it.arrived_us > to_micros(now()) - DAY
                if self._drafter and is_new and it.triage is Triage.NEEDS_REPLY:
                    desk.to_draft[event.position] = False
            elif isinstance(it, ReplyNoted):
                desk.to_draft.pop(it.mail, None)
                desk.to_send.discard(it.mail)
                if it.stage is ReplyStage.DRAFTING:
                    desk.to_draft[it.mail] = True
                elif it.stage is ReplyStage.WAITING and it.action:
                    desk.at_gate[it.action] = it.mail
                    desk.to_send.add(it.mail)
            elif it.id in desk.at_gate:
                desk.to_send.add(desk.at_gate.pop(it.id))

    def _send(self, workspace: Workspace, id: int) -> None:
        mail = find_mail(workspace, id)
        if mail and mail.reply.action and standing_of(workspace, mail, now()).stage is ReplyStage.SENDING:
            self._postman.deliver(workspace, mail, mail.reply.action)

    def _draft(self, workspace: Workspace, id: int) -> bool:
        mail = find_mail(workspace, id)
        if mail is None or not (mail.version == 1 or mail.reply.stage is ReplyStage.DRAFTING):
            return True
        if self._drafter is None:
            keep_unless_changed(workspace, mail, undrafted(mail, "The worker has no model (MINDSCAPE_LLM)."))
            return True
        try:
            return self._drafter.draft(workspace, mail)
        except NotFound:
            return False  # Something that it drew on was erased meanwhile.
