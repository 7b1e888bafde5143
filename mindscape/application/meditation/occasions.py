"""Whether there is a reason to meditate now."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Engine

from mindscape.application.control.overrides import is_paused
from mindscape.application.night.commands import zone_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.actions import ActionEnded, ActionReviewed
from mindscape.domain.control.trust import Shift, TierChanged, TrustWeighed
from mindscape.domain.instants import MINUTE, from_micros, to_micros
from mindscape.domain.meditation.changes import Status
from mindscape.domain.meditation.feedback import FeedbackGiven
from mindscape.domain.meditation.kinds import Consent
from mindscape.domain.meditation.practice import HOURS, MeditationBegun, Occasion, Practice, next_hour
from mindscape.domain.memory.graph.curation import GraphCorrected
from mindscape.domain.memory.graph.findings import MessageUnderstood
from mindscape.domain.night.cast import GARDEN
from mindscape.domain.talk.persona import PersonaSet
from mindscape.domain.talk.turns import TurnAnswered
from mindscape.projections.log import as_logged
from mindscape.projections.meditation.acts import has_new_work
from mindscape.projections.meditation.news import select_failed_turns, select_since
from mindscape.projections.snapshot import Snapshot

SERIOUS_FAILURES = 3
"""Turns within an hour."""

_GLANCE = timedelta(seconds=5)
_RESTS = {Occasion.FEEDBACK: 2 * MINUTE, Occasion.FAILURE: 15 * MINUTE}
"""After any meditation, so that a burst leads to one."""
_ALARMING = (FeedbackGiven, ActionEnded, ActionReviewed, TierChanged)
_NEWS = (*_ALARMING, TrustWeighed, GraphCorrected, MessageUnderstood, TurnAnswered, PersonaSet)


def _occasion_in(payload: Any) -> Occasion | None:
    match payload:
        case FeedbackGiven() | ActionReviewed(endorsed=False):
            return Occasion.FEEDBACK
        case ActionEnded(succeeded=False):
            return Occasion.FAILURE
    is_demotion = isinstance(payload, TierChanged) and payload.standing.shift is Shift.DEMOTED
    return Occasion.FAILURE if is_demotion else None


class Occasions:
    def __init__(self, views: Engine, *, by_the_clock: bool) -> None:
        self._views, self._by_the_clock = views, by_the_clock
        self._looks: dict[str, tuple[datetime, int]] = {}

    def due(self, workspace: Workspace, now: datetime) -> tuple[Occasion | None, datetime | None]:
        """With when to ask again, if there is none."""
        practice = workspace.practice()
        if not (practice.requested or self._by_the_clock):
            return None, None
        zone = zone_of(workspace)
        later = next_hour(now, zone)
        if not practice.time_left(now.astimezone(zone).date()):
            return None, later
        if practice.requested:
            return Occasion.ASKED, later
        if occasion := practice.due(now, zone, workspace.created_at):
            garden = workspace.garden()
            is_night = garden.running or garden.due(now, zone, workspace.created_at)
            return (
                (None, now + _GLANCE)
                if is_night and not is_paused(workspace, GARDEN.name)
                else (occasion, later)
            )
        occasion, again = self._alarm(workspace, practice, now)
        return occasion, min(later, again or later)

    def still_stands(self, workspace: Workspace, occasion: Occasion, now: datetime) -> bool:
        """Another worker may have met it."""
        practice = workspace.practice()
        if occasion in HOURS:
            return practice.due(now, zone_of(workspace), workspace.created_at) is occasion
        return (
            practice.requested
            if occasion is Occasion.ASKED
            else to_micros(now) >= practice.began_us + _RESTS[occasion]
        )

    def _alarm(
        self, workspace: Workspace, practice: Practice, now: datetime
    ) -> tuple[Occasion | None, datetime | None]:
        name = workspace.name
        at, read = self._looks.get(name, (now, 0))
        if now < at:
            return None, at
        logged = as_logged(
            workspace.store.rows(select_since(name, _ALARMING, max(read, practice.seen)).limit(1000))
        )
        occasion = next(filter(None, (_occasion_in(it.payload) for it in logged)), None)
        self._looks[name] = now + _GLANCE, logged[-1].position if logged and not occasion else read
        if occasion is None:
            with self._views.connect() as connection:
                failed = select_failed_turns(name, practice.seen, to_micros(now) - 60 * MINUTE)
                if len(connection.execute(failed.limit(SERIOUS_FAILURES)).all()) < SERIOUS_FAILURES:
                    return None, None
        occasion = occasion or Occasion.FAILURE
        rested = from_micros(practice.began_us + _RESTS[occasion])
        return (occasion, None) if now >= rested else (None, rested)


async def has_news(workspace: Workspace, snapshot: Snapshot, begun: MeditationBegun) -> bool:
    changes, now = workspace.changes(), snapshot.now
    held = (
        it
        for it in changes.proposals.values()
        if it.status is Status.OPEN and it.made.kind.consent is Consent.NONE
    )
    return (
        begun.audits
        or any(it.is_due(now) for it in changes.standing)
        or any(not changes.hold(it, now) for it in held)
        or bool(await snapshot.rows(select_since(workspace.name, _NEWS, begun.after).limit(1)))
        or await has_new_work(snapshot, begun.after)
    )
