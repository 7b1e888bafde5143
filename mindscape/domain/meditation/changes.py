"""Proposals and lessons. All are in one stream, so that the guards hold however many decide at once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any
from uuid import UUID

import msgspec
from msgspec import Struct

from mindscape.domain.control.tiers import Tier
from mindscape.domain.errors import NotFound, Refused
from mindscape.domain.events import SYSTEM, Cause, Event, Payload, stream_id
from mindscape.domain.instants import DAY, from_micros, to_micros
from mindscape.domain.meditation.gauges import Comparison, Gauge, Outcome, Reading, outcome_of
from mindscape.domain.meditation.guards import WEEK, Hold, spacing_hold, weekly_hold
from mindscape.domain.meditation.kinds import ChangeKind, Consent, Rung
from mindscape.domain.meditation.lessons.lesson import Lesson, LessonNoted
from mindscape.domain.meditation.tuning import Dial, Tuning, tuning_from
from mindscape.domain.memory.messages import MessageRemembered

CHANGES_ID = stream_id("changes", "")

RESPITE = 30 * DAY
"""After the owner's no, a matter rests for so long. A change waits as long for cases to judge it by."""

_UNQUOTING = (ChangeKind.SOUL, ChangeKind.STYLE, ChangeKind.TRUST)


class ProposalMade(Payload, frozen=True, kw_only=True):
    """Its words are in its finding."""

    topic = "proposal.made"

    number: int
    meditation: str
    finding: int
    kind: ChangeKind
    agent: str
    matter: str
    gauge: Gauge
    baseline: Reading
    harm: Reading
    projects: tuple[str, ...] = ()
    dial: tuple[Dial, str] | None = None
    tier: Tier | None = None
    lesson: int | None = None
    rung: Rung | None = None


class ProposalTurn(Payload, frozen=True):
    number: int


class ProposalApplied(ProposalTurn, frozen=True):
    """Its body is what was `Enacted`."""

    topic = "proposal.applied"

    notes: tuple[tuple[str, str], ...] = ()
    """The ids of the scope and the key of each message that was remembered with it."""


class ProposalDeclined(ProposalTurn, frozen=True):
    topic = "proposal.declined"


class ProposalLapsed(ProposalTurn, frozen=True):
    """Another took its place, or its evidence was erased."""

    topic = "proposal.lapsed"


class ProposalReverted(ProposalTurn, frozen=True):
    topic = "proposal.reverted"


class ProposalVerified(ProposalTurn, frozen=True):
    topic = "proposal.verified"

    meditation: str
    outcome: Outcome
    aim: Comparison
    harm: Comparison


CHANGE_PAYLOADS = (
    *(ProposalMade, ProposalApplied, ProposalDeclined, ProposalLapsed, ProposalReverted, ProposalVerified),
    LessonNoted,
)


class Enacted(Struct, frozen=True, omit_defaults=True):
    """The exact words that took effect."""

    name: str | None = None
    value: str | None = None
    before: str | None = None
    edited: bool = False


class Status(StrEnum):
    OPEN = "open"
    APPLIED = "applied"
    DECLINED = "declined"
    LAPSED = "lapsed"
    REVERTED = "reverted"


_STATUSES: dict[Any, Status] = {
    ProposalApplied: Status.APPLIED,
    ProposalDeclined: Status.DECLINED,
    ProposalLapsed: Status.LAPSED,
    ProposalReverted: Status.REVERTED,
}


@dataclass(frozen=True)
class Proposal:
    made: ProposalMade
    made_us: int
    status: Status = Status.OPEN
    last_us: int = 0
    by: str | None = None
    applied_us: int | None = None
    version: int | None = None
    """Of the event that applied it."""
    notes: tuple[tuple[str, str], ...] = ()
    verified: ProposalVerified | None = None

    @property
    def number(self) -> int:
        return self.made.number

    def is_due(self, now: int) -> bool:
        """For a verdict. One on too few cases is given again once there are enough."""
        if self.status is not Status.APPLIED or self.applied_us is None or now - self.applied_us < WEEK:
            return False
        return self.verified is None or (not self.verified.aim.is_sound and now - self.applied_us < RESPITE)


@dataclass(frozen=True)
class Changes:
    id: UUID = CHANGES_ID
    version: int = 0
    proposals: Mapping[int, Proposal] = field(default_factory=dict)
    lessons: Mapping[int, Lesson] = field(default_factory=dict)
    versions: Mapping[str, int] = field(default_factory=dict)
    """How often each agent has been changed, or changed back."""

    @cached_property
    def standing(self) -> list[Proposal]:
        """The oldest first."""
        applied = (it for it in self.proposals.values() if it.status is Status.APPLIED)
        return sorted(applied, key=lambda it: it.version or 0)

    @cached_property
    def tuning(self) -> Tuning:
        return tuning_from(it.made.dial for it in self.standing if it.made.dial)

    def proposal(self, number: int) -> Proposal:
        if number not in self.proposals:
            raise NotFound("No proposal has that number. `mindscape proposals list` shows them.", "id")
        return self.proposals[number]

    def lesson(self, number: int) -> Lesson:
        if number not in self.lessons:
            raise NotFound("No lesson has that number. `mindscape lessons list` shows them.", "id")
        return self.lessons[number]

    def related(self, agent: str, matter: str) -> list[Proposal]:
        return [it for it in self.proposals.values() if (it.made.agent, it.made.matter) == (agent, matter)]

    def climbed(self, lesson: int) -> list[Proposal]:
        """The rungs that it stands on, the latest last."""
        return [it for it in self.standing if it.made.lesson == lesson]

    def rung(self, lesson: int) -> Rung | None:
        return max((it.made.rung for it in self.climbed(lesson) if it.made.rung), default=None)

    def hold(self, proposal: Proposal, now: int) -> Hold | None:
        """The guard that keeps it from being applied now. The owner may raise a lesson at any pace."""
        made = proposal.made
        if not made.kind.is_capped:
            return None
        counting = [
            it for it in self.proposals.values() if it.applied_us is not None and it.made.kind.is_capped
        ]
        related = self.related(made.agent, made.matter)
        holds = (
            weekly_hold((it.applied_us or 0 for it in counting), now),
            spacing_hold((it.applied_us or 0 for it in counting if it in related), now),
        )
        return max(filter(None, holds), key=lambda it: it.until_us, default=None)

    def welcomes(self, agent: str, matter: str, now: int) -> bool:
        """Whether a meditation may raise this matter."""
        related = self.related(agent, matter)
        refused = (it.last_us for it in related if it.status in (Status.DECLINED, Status.REVERTED))
        return not (
            any(it.status is Status.OPEN for it in related)
            or any(now - at < RESPITE for at in refused)
            or spacing_hold((it.applied_us for it in related if it.applied_us is not None), now)
        )

    def propose(self, made: ProposalMade, cause: Cause) -> Event[ProposalMade]:
        if not (made.meditation and made.finding):
            raise Refused("A change needs the report and the finding that gave rise to it.")
        return self._next(msgspec.structs.replace(made, number=len(self.proposals) + 1), cause)

    def apply(
        self,
        number: int,
        enacted: Enacted,
        cause: Cause,
        beside: Iterable[Event[Any]] = (),
        copied: Iterable[int] = (),
    ) -> Event[ProposalApplied]:
        """`copied` are the events of lower rungs whose words it takes over."""
        proposal = self._being(number, Status.OPEN)
        if cause.actor == SYSTEM and proposal.made.kind.consent is not Consent.NONE:
            raise Refused("That change needs the owner.", field="id")
        if hold := self.hold(proposal, to_micros(cause.at)):
            until = from_micros(hold.until_us).astimezone(cause.at.tzinfo)
            raise Refused(f"{hold.reason} It can be applied from {until:%Y-%m-%d %H:%M}.", field="id")
        # Words that quote nobody outlast the erasure of the evidence.
        quotes = not (enacted.edited or proposal.made.dial or proposal.made.kind in _UNQUOTING)
        sources = (proposal.made.finding, *copied) if quotes else ()
        notes = tuple(
            (it.payload.scope, it.payload.key) for it in beside if isinstance(it.payload, MessageRemembered)
        )
        body = msgspec.json.encode(enacted).decode()
        return replace(self._next(ProposalApplied(number, notes), cause), sources=sources, body=body)

    def decline(self, number: int, cause: Cause) -> Event[ProposalDeclined]:
        return self._next(ProposalDeclined(self._being(number, Status.OPEN).number), cause)

    def lapse(self, number: int, cause: Cause) -> Event[ProposalLapsed]:
        return self._next(ProposalLapsed(self._being(number, Status.OPEN).number), cause)

    def revert(self, number: int, cause: Cause) -> Event[ProposalReverted]:
        """No guard holds this up."""
        return self._next(ProposalReverted(self._being(number, Status.APPLIED).number), cause)

    def verify(
        self, number: int, meditation: str, aim: Reading, harm: Reading, cause: Cause
    ) -> Event[Any] | None:
        proposal = self.proposal(number)
        aims, harms = Comparison(proposal.made.baseline, aim), Comparison(proposal.made.harm, harm)
        verified = ProposalVerified(number, meditation, outcome_of(aims, harms), aims, harms)
        is_news = (
            proposal.verified is None or aims.is_sound or verified.outcome is not proposal.verified.outcome
        )
        return self._next(verified, cause) if proposal.is_due(to_micros(cause.at)) and is_news else None

    def note(self, noted: LessonNoted, cause: Cause) -> Event[LessonNoted]:
        """One without a number is new."""
        lesson = self.lessons.get(noted.number)
        known = {it.position for it in lesson.occurrences} if lesson else set()
        fresh = tuple(it for it in noted.occurrences if it.position not in known)
        number = noted.number or len(self.lessons) + 1
        return self._next(msgspec.structs.replace(noted, number=number, occurrences=fresh), cause)

    def _being(self, number: int, status: Status) -> Proposal:
        if (proposal := self.proposal(number)).status is not status:
            raise Refused(f"Proposal {number} is {proposal.status}, not {status}.", field="id")
        return proposal

    def _next(self, payload: Any, cause: Cause) -> Event[Any]:
        return Event(self.id, self.version + 1, payload, cause.at, cause.actor)


def evolve_changes(changes: Changes | None, events: Iterable[Event[Any]]) -> Changes:
    """It keeps no content, which an erasure would have to reach."""
    changes, happened = changes or Changes(), list(events)
    if not happened:
        return changes
    proposals, lessons, versions = dict(changes.proposals), dict(changes.lessons), dict(changes.versions)
    for event in happened:
        at, it = to_micros(event.occurred_at), event.payload
        if isinstance(it, LessonNoted):
            known = lessons.get(it.number) or Lesson(it, (), ())
            lessons[it.number] = Lesson(it, (*known.findings, it.finding), known.occurrences + it.occurrences)
        elif isinstance(it, ProposalMade):
            proposals[it.number] = Proposal(it, at, last_us=at)
        elif isinstance(it, ProposalVerified):
            proposals[it.number] = replace(proposals[it.number], verified=it)
        else:
            proposal = replace(proposals[it.number], status=_STATUSES[type(it)], last_us=at, by=event.actor)
            if isinstance(it, ProposalApplied):
                proposal = replace(proposal, applied_us=at, version=event.originator_version, notes=it.notes)
            if isinstance(it, ProposalApplied | ProposalReverted):
                versions[proposal.made.agent] = versions.get(proposal.made.agent, 0) + 1
            proposals[it.number] = proposal
    return Changes(CHANGES_ID, happened[-1].originator_version, proposals, lessons, versions)


class Deciding:
    """Several decisions in a row, each on the state that the one before leaves."""

    def __init__(self, changes: Changes) -> None:
        self.changes = changes
        self.events: list[Event[Any]] = []

    def take(self, event: Event[Any] | None) -> None:
        if event:
            self.events.append(event)
            self.changes = evolve_changes(self.changes, [event])
