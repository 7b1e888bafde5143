"""One action, from its request to its last word."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from mindscape.domain.control.reputation import Said, Word
from mindscape.domain.control.requests import ActionRequested
from mindscape.domain.control.verdicts import Verdict
from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause, Event, Payload
from mindscape.domain.instants import to_micros


class ActionTurn(Payload, frozen=True):
    """Whatever follows a request. Its label is the reason or the note that came with it."""

    id: str


class ActionDecided(ActionTurn, frozen=True):
    """After an edit its body is the new arguments."""

    topic = "action.decided"

    approved: bool
    digest: str | None = None
    """Of the edited arguments."""


class ActionWithdrawn(ActionTurn, frozen=True):
    topic = "action.withdrawn"


class ActionBegun(ActionTurn, frozen=True):
    topic = "action.begun"


class ActionEnded(ActionTurn, frozen=True):
    topic = "action.ended"

    succeeded: bool


class ActionReviewed(ActionTurn, frozen=True):
    topic = "action.reviewed"

    endorsed: bool
    snoozed: bool = False
    """Of a nudge: it was right, but not its time."""


REVIEWABLE = frozenset({Verdict.ALLOWED, Verdict.SUGGESTED, Verdict.WITHHELD})
"""The first verdicts of actions that nobody was asked about."""

_WHY_NOT = {
    Verdict.PENDING: "It still waits for the owner's decision.",
    Verdict.SUGGESTED: "It is only a suggestion, which the owner has not approved.",
    Verdict.DENIED: "It was denied.",
    Verdict.WITHHELD: "It was withheld: at T0 an agent only observes.",
    Verdict.EXPIRED: "It expired before anyone decided. The agent may ask again.",
}


@dataclass(frozen=True)
class Action:
    request: ActionRequested
    asked_by: str
    version: int
    last_us: int
    decision: ActionDecided | None = None
    withdrawn: bool = False
    used: bool = False
    succeeded: bool | None = None
    endorsed: bool | None = None
    said: Said | None = None
    """The last word, which alone counts."""

    @property
    def digest(self) -> str:
        """Of the arguments that a permission covers."""
        return (self.decision and self.decision.digest) or self.request.digest

    def verdict(self, now: int) -> Verdict:
        if self.decision is not None:
            return Verdict.ALLOWED if self.decision.approved else Verdict.DENIED
        lapsed = self.request.expires_us is not None and now >= self.request.expires_us
        return Verdict.EXPIRED if self.withdrawn or lapsed else self.request.verdict

    def waits(self, now: int) -> bool:
        return self.verdict(now) in (Verdict.PENDING, Verdict.SUGGESTED)

    def decide(
        self, approve: bool, digest: str | None, edits: str | None, reason: str | None, cause: Cause
    ) -> Event[ActionDecided]:
        if self.decision is not None:
            raise Refused(f"It was already {'approved' if self.decision.approved else 'rejected'}.", "id")
        verdict = self.verdict(to_micros(cause.at))
        if verdict is Verdict.ALLOWED:
            raise Refused("It needed no approval. Endorse or fault it instead.", field="id")
        if verdict not in (Verdict.PENDING, Verdict.SUGGESTED):
            raise Refused("The agent withdrew it." if self.withdrawn else _WHY_NOT[verdict], field="id")
        return self._event(ActionDecided(self.request.id, approve, digest), cause, reason, edits)

    def withdraw(self, cause: Cause) -> Event[ActionWithdrawn] | None:
        verdict = self.verdict(to_micros(cause.at))
        if verdict not in (Verdict.PENDING, Verdict.SUGGESTED, Verdict.EXPIRED):
            raise Refused("It waits for nobody, so there is nothing to withdraw.", field="id")
        return None if verdict is Verdict.EXPIRED else self._event(ActionWithdrawn(self.request.id), cause)

    def begin(self, digest: str | None, cause: Cause) -> Event[ActionBegun]:
        self._require_permission(cause)
        if self.used:
            raise Refused("Its permission has been used. Ask again.", field="id")
        if digest not in (None, self.digest):
            raise Refused("The permission covers other arguments. Use those, or ask again.", "arguments")
        return self._event(ActionBegun(self.request.id), cause)

    def end(self, succeeded: bool, detail: str | None, cause: Cause) -> Event[ActionEnded] | None:
        """A failure may come to light after a success, but cannot be taken back."""
        self._require_permission(cause)
        if succeeded == self.succeeded:
            return None
        if self.succeeded is False:
            raise Refused("It was reported as failed. A new attempt is a new action.", field="succeeded")
        return self._event(ActionEnded(self.request.id, succeeded), cause, detail)

    def review(self, endorse: bool, note: str | None, cause: Cause) -> Event[ActionReviewed] | None:
        if self.request.verdict not in REVIEWABLE:
            raise Refused("Only what was done unasked, suggested or withheld can be reviewed.", field="ids")
        reviewed = ActionReviewed(self.request.id, endorse)
        if endorse == self.endorsed and self.after(reviewed, to_micros(cause.at)).said == self.said:
            return None
        return self._event(reviewed, cause, note)

    def answer(self, endorse: bool, snoozed: bool, cause: Cause) -> Event[ActionReviewed]:
        """The review of a nudge, which is judged by how it landed, even if it was approved before."""
        return self._event(ActionReviewed(self.request.id, endorse, snoozed), cause)

    def after(self, turn: ActionTurn, at_us: int) -> "Action":
        changes: dict[str, Any] = {}
        word = None
        match turn:
            case ActionDecided(approved=approved, digest=digest):
                changes = {"decision": turn}
                word = Word.REJECTED if not approved else Word.EDITED if digest else Word.APPROVED
            case ActionWithdrawn():
                changes = {"withdrawn": True}
            case ActionBegun():
                changes = {"used": True}
            case ActionEnded(succeeded=succeeded):
                changes = {"used": True, "succeeded": succeeded}
                word = None if succeeded else Word.FAILED
            case ActionReviewed(snoozed=True):
                changes, word = {"endorsed": True}, Word.SNOOZED
            case ActionReviewed(endorsed=endorsed):
                changes = {"endorsed": endorsed}
                # Faulting a failure must not lighten it.
                word = Word.ENDORSED if endorsed else Word.FAILED if self.succeeded is False else Word.FAULTED
        if word is not None and (self.said is None or self.said.word is not word):
            changes["said"] = Said(word, at_us)
        return replace(self, version=self.version + 1, last_us=at_us, **changes)

    def _require_permission(self, cause: Cause) -> None:
        if (verdict := self.verdict(to_micros(cause.at))) is not Verdict.ALLOWED:
            raise Refused(_WHY_NOT[verdict], field="id")

    def _event(
        self, turn: Any, cause: Cause, label: str | None = None, body: str | None = None
    ) -> Event[Any]:
        return Event(UUID(self.request.id), self.version + 1, turn, cause.at, cause.actor, (), label, body)


def action_of(events: Iterable[Event[Any]]) -> Action | None:
    """None unless they are the stream of an action."""
    action = None
    for event in events:
        at = to_micros(event.occurred_at)
        if action is not None:
            action = action.after(event.payload, at)
        elif isinstance(event.payload, ActionRequested):
            action = Action(event.payload, event.actor, 1, at)
        else:
            break
    return action


def action_id(text: str) -> UUID | None:
    try:
        return UUID(text)
    except ValueError:
        return None
