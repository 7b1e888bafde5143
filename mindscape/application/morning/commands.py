"""What the owner says of promises, habits and nudges."""

from datetime import date, timedelta
from enum import StrEnum
from typing import Any

from mindscape.application.control.actions import load_action
from mindscape.application.control.trust import load_trust
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.trust import not_before
from mindscape.domain.errors import NotFound, Refused
from mindscape.domain.events import Cause, Event
from mindscape.domain.instants import to_micros
from mindscape.domain.morning.manners import MANNERS_ID, Manners, change_manners
from mindscape.domain.morning.marks import HabitMarked, Mark, PromiseMarked, Settlement, marking
from mindscape.domain.morning.nudges import NUDGES_ID, NudgeState, Nudging, Topic, evolve_nudging
from mindscape.projections.morning.nudges import Noted

_LONGEST_SNOOZE = 7 * 24 * 60
_MOST_DAYS_BACK = 366


class Reply(StrEnum):
    DONE = "done"
    SNOOZE = "snooze"
    NOT_HELPFUL = "not_helpful"


def nudging_of(workspace: Workspace) -> Nudging:
    return workspace.aggregate(NUDGES_ID, evolve_nudging)


def manners_of(workspace: Workspace) -> Manners:
    last = workspace.last_event(MANNERS_ID)
    return last.payload if last else Manners()


def set_manners(workspace: Workspace, changes: dict[str, Any], cause: Cause) -> int:
    key = workspace.store.key
    return workspace.decide(lambda: change_manners(workspace.last_event(MANNERS_ID), changes, key, cause))


def mark_promise(workspace: Workspace, mark: PromiseMarked, cause: Cause) -> int:
    return workspace.decide_all(lambda: _marking(workspace, mark, cause))


def mark_habit(workspace: Workspace, mark: HabitMarked, today: date, cause: Cause) -> int:
    if not 0 <= (today - mark.day).days <= _MOST_DAYS_BACK:
        raise Refused(f"Give today, {today}, or a day of the year before it.", field="day")
    return workspace.decide_all(lambda: _marking(workspace, mark, cause))


def answer_nudge(workspace: Workspace, noted: Noted, reply: Reply, minutes: int, cause: Cause) -> int:
    """The nudge, the mark and what the answer does to trust are saved together."""
    if not 1 <= minutes <= _LONGEST_SNOOZE:
        raise Refused(f"Give 1 to {_LONGEST_SNOOZE:,} minutes.", field="minutes")

    def decision() -> list[Event[Any]]:
        nudging, marks = nudging_of(workspace), []
        if (nudge := nudging.nudges.get(noted.nudge.id)) is None:
            raise NotFound("No nudge has that id.", field="id")
        if nudge.state.value == reply.value:
            return []
        if not nudge.state.is_open:
            raise Refused("It is answered already, or no longer due.", field="id")
        if reply is Reply.SNOOZE:
            answered = nudge.snoozed(cause.at + timedelta(minutes=minutes))
        else:
            answered = nudge.becoming(NudgeState(reply.value))
        if reply is Reply.DONE and nudge.about is Topic.PROMISE:
            marks = _marking(
                workspace, PromiseMarked(nudge.entity, noted.subject.message, Settlement.DONE), cause
            )
        elif reply is Reply.DONE:
            marks = _marking(workspace, HabitMarked(nudge.entity, nudge.day, True), cause)
        weighed = _weighing(workspace, nudge.action, reply, cause) if nudge.action else []
        return [*marks, *weighed, nudging.note(answered, cause)]

    return workspace.decide_all(decision)


def _marking(workspace: Workspace, mark: Mark, cause: Cause) -> list[Event[Any]]:
    return marking(mark, workspace.last_event(mark.stream), cause)


def _weighing(workspace: Workspace, id: str, reply: Reply, cause: Cause) -> list[Event[Any]]:
    """The answer is the last word on the nudge's action, and takes it out of the inbox."""
    before = load_action(workspace, id, Principal(cause.actor, Role.OWNER, workspace.name)).action
    trust = load_trust(workspace, before.request.agent, before.request.action)
    cause = not_before(cause, before.last_us, trust.last_us)
    action, turns, at = before, list[Event[Any]](), to_micros(cause.at)
    if action.waits(at) and (withdrawal := action.withdraw(cause)):
        action, turns = action.after(withdrawal.payload, at), [withdrawal]
    turns.append(action.answer(reply is not Reply.NOT_HELPFUL, reply is Reply.SNOOZE, cause))
    said = action.after(turns[-1].payload, at).said
    if said is None or said == before.said:
        return turns
    return [*turns, *trust.weigh(id, said.word, before.said, False, cause)]
