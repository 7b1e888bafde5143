"""One round of the Nudge Engine. It asks at the trust gate as any agent does, and says why it holds back."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Engine

from mindscape.application.control.actions import (
    begin_action,
    load_action,
    report_outcome,
    request_action,
    withdraw_action,
)
from mindscape.application.control.obeying import introduce
from mindscape.application.control.trust import load_trust
from mindscape.application.exclusion import exclusively
from mindscape.application.memory.journal import Journal
from mindscape.application.morning.commands import manners_of, nudging_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.actions import Action
from mindscape.domain.control.requests import ActionRequested, Request
from mindscape.domain.control.rulings import Deed, Ground
from mindscape.domain.control.tiers import Tier
from mindscape.domain.control.verdicts import Verdict
from mindscape.domain.errors import Refused
from mindscape.domain.events import SYSTEM, Cause, Event
from mindscape.domain.instants import from_micros, to_micros
from mindscape.domain.morning.nudges import ENGINE, NUDGING, REASONS, Hold, Nudge, NudgeState
from mindscape.domain.night.schedule import next_instant
from mindscape.domain.organisms import OrganismState
from mindscape.domain.steps import Step, StepKind
from mindscape.projections.morning.nudges import Agenda, Matter

MOST_OPEN = 20
"""Further matters wait unseen, so that a long list makes no crowd of ghosts."""


@dataclass(frozen=True)
class Round:
    workspace: Workspace
    views: Engine
    zone: ZoneInfo
    now: datetime

    def run(self, agenda: Agenda, version: int) -> datetime | None:
        """Returns when time alone will change something; None if the agenda may be out of date."""
        if self._open(agenda):
            with exclusively(self.views, f"nudges of {self.workspace.name}") as held:
                if not held or nudging_of(self.workspace).version != version:
                    return None
                for id in self._open(agenda):
                    # The owner may have answered, or erased the message, a moment ago.
                    with suppress(Refused):
                        self._tend(id, agenda.matters.get(id))
        times = [each.until_us for each in nudging_of(self.workspace).nudges.values()]
        times += [matter.from_us for matter in agenda.matters.values()]
        coming = (from_micros(at) for at in times if at and at > to_micros(self.now))
        return min([next_instant(self.now, time(), self.zone), *coming])

    def _open(self, agenda: Agenda) -> list[str]:
        """The ids of nudges to look after: those that may be moot, and then the most pressing."""
        nudging, now = nudging_of(self.workspace), to_micros(self.now)
        known = [id for id, each in nudging.nudges.items() if each.state.is_open]
        fresh = [
            id
            for id, matter in agenda.matters.items()
            if id not in nudging.nudges and matter.from_us is not None and matter.from_us <= now
            if not nudging.spares(matter.nudge)
        ]
        chosen = {*known, *fresh[: max(0, MOST_OPEN - len(known))]}
        return [id for id in known if id not in agenda.matters] + [
            id for id in agenda.matters if id in chosen
        ]

    def _tend(self, id: str, matter: Matter | None) -> None:
        known = nudging_of(self.workspace).nudges.get(id)
        if known and not known.state.is_open:
            return
        if known and matter is None:
            self._withdraw(known)
            self._note(known, known.becoming(NudgeState.MOOT))
        elif known and matter and known.hold in (Hold.TIER, Hold.POLICY):
            self._follow(known, matter)
        elif known and known.state is NudgeState.SNOOZED and (known.until_us or 0) > to_micros(self.now):
            return
        elif matter and not (known and known.state is NudgeState.RAISED):
            self._consider(known, matter)

    def _follow(self, known: Nudge, matter: Matter) -> None:
        """The gate held it back. The owner may since have decided it, or given a tier."""
        action = self._action(known)
        if action.decision and not action.decision.approved:
            self._note(known, known.becoming(NudgeState.NOT_HELPFUL))
        elif action.decision:
            if not action.used:
                begin_action(self.workspace, action.request.id, None, self._self, self.now)
            self._note(known, raised := known.becoming(NudgeState.RAISED))
            self._tell(raised, matter)
        elif max(action.request.tier, Tier.T2) < load_trust(self.workspace, ENGINE.name, NUDGING).tier:
            self._withdraw(known)
            self._consider(known, matter)

    def _consider(self, known: Nudge | None, matter: Matter) -> None:
        nudge, workspace = known or matter.nudge, self.workspace
        if hold := nudging_of(workspace).hold(nudge, manners_of(workspace), self.now, self.zone):
            if (held := nudge.becoming(NudgeState.HELD, *hold)) != known:
                self._note(known, held)
                if known is None or known.state is not NudgeState.HELD:
                    self._tell(held, matter)
            return
        introduce(workspace, ENGINE)
        deed = Deed(ENGINE.name, NUDGING, {nudge.about.value: matter.subject.name})

        def noting(asked: ActionRequested) -> list[Event[Any]]:
            return [self._noting(known, _judged(nudge.asking(asked.id, self.now), asked))]

        request = Request(deed, matter.why, sources=(matter.subject.message,))
        asked = request_action(workspace, request, self._self, self.now, noting)[0].action.request
        # The reef shows an action that is withheld as a ghost already.
        if asked.verdict is not Verdict.WITHHELD:
            self._tell(_judged(nudge.asking(asked.id, self.now), asked), matter)

    def _tell(self, nudge: Nudge, matter: Matter) -> None:
        """Its step holds the owner's words, and so is guarded and erased with their message."""
        introduce(self.workspace, ENGINE)
        journal, why = Journal(self.workspace, bulk=False, now=lambda: self.now), matter.why
        kind, reason = (StepKind.WITHHELD, REASONS[nudge.hold]) if nudge.hold else (StepKind.MILESTONE, why)
        step = Step(kind=kind, name=f"Nudge: {matter.subject.name}", reason=reason, ended_at=self.now)
        journal.add(ENGINE.name, step, (matter.subject.message,))
        metric = "Held a nudge back" if nudge.hold else "Raised a nudge"
        journal.state(
            ENGINE.name, OrganismState.IDLE, metric=metric, reasoning=reason, trace_id=journal.trace
        )
        journal.close()
        if nudge.state is NudgeState.RAISED and nudge.action:
            report_outcome(self.workspace, nudge.action, True, None, self._self, self.now)

    def _withdraw(self, nudge: Nudge) -> None:
        if nudge.action and self._action(nudge).waits(to_micros(self.now)):
            withdraw_action(self.workspace, nudge.action, self._self, self.now)

    def _note(self, known: Nudge | None, nudge: Nudge) -> None:
        self.workspace.decide(lambda: self._noting(known, nudge))

    def _noting(self, known: Nudge | None, nudge: Nudge) -> Event[Nudge]:
        nudging = nudging_of(self.workspace)
        if nudging.nudges.get(nudge.id) != known:
            raise Refused("It has changed meanwhile.")
        return nudging.note(nudge, Cause(SYSTEM, self.now))

    def _action(self, nudge: Nudge) -> Action:
        return load_action(self.workspace, nudge.action or "", self._self).action

    @property
    def _self(self) -> Principal:
        return Principal(SYSTEM, Role.AGENT, self.workspace.name, ENGINE.name)


def _judged(nudge: Nudge, asked: ActionRequested) -> Nudge:
    if asked.verdict is Verdict.ALLOWED:
        return nudge.becoming(NudgeState.RAISED)
    return nudge.becoming(
        NudgeState.HELD, Hold.TIER if asked.findings[0].ground is Ground.TIER else Hold.POLICY
    )
