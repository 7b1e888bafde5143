"""The one place that says which content a token may read."""

from typing import Any

from sqlalchemy import (
    ColumnElement,
    FromClause,
    Select,
    and_,
    case,
    cast,
    func,
    literal_column,
    not_,
    or_,
    select,
    true,
)
from sqlalchemy.dialects.postgresql import JSONB

from mindscape.domain.board.cards import BOARD_TOPICS
from mindscape.domain.control.actions import ActionDecided
from mindscape.domain.control.requests import ActionRequested
from mindscape.domain.events import SYSTEM
from mindscape.domain.glimpses import SpanGlimpsed
from mindscape.domain.meditation.changes import ProposalApplied
from mindscape.domain.meditation.feedback import FeedbackGiven
from mindscape.domain.meditation.findings import FindingMade
from mindscape.domain.memory.sensitivity import LEVELS, Clearance, Sensitivity
from mindscape.domain.notes import NoteObserved
from mindscape.domain.reports import OrganismRegistered
from mindscape.domain.talk.cast import ASSISTANT
from mindscape.domain.talk.patterns.library import PatternSaved
from mindscape.domain.talk.persona import PersonaSet
from mindscape.domain.talk.tracks.results import TrackEnded
from mindscape.domain.talk.turns import TurnAnswered, TurnAsked
from mindscape.projections.log import events, levels, links
from mindscape.projections.snapshot import Snapshot

_SHARED = sorted({*BOARD_TOPICS, PatternSaved.topic, PersonaSet.topic})
_MEDITATED = (FindingMade.topic, ProposalApplied.topic, FeedbackGiven.topic)
_TALK = (TurnAsked.topic, TurnAnswered.topic, TrackEnded.topic)


def admits(clearance: Clearance, level: FromClause) -> ColumnElement[bool]:
    """For a row of `levels`. A message that is not yet classified is its writer's alone."""
    conditions: list[ColumnElement[bool]] = [true()]
    if clearance.scope is not None:
        conditions.append(level.c.scope == clearance.scope)
    if clearance.ceiling is not None:
        below = level.c.level <= clearance.ceiling.rank
        if clearance.conversation is not None:
            own = and_(level.c.conversation == clearance.conversation, level.c.actor == clearance.actor)
            below = or_(below, and_(own, level.c.level < Sensitivity.FORBIDDEN.rank))
        unclassified = [level.c.actor == clearance.actor]
        if clearance.for_model:
            here = clearance.conversation
            unclassified.append(level.c.conversation == ("" if here is None else here))
        conditions.append(func.coalesce(below, and_(*unclassified)))
    return and_(*conditions)


def cleared(snapshot: Snapshot, message: ColumnElement[Any]) -> ColumnElement[bool]:
    """Whether the message at a position may be read. For messages it equals `readable`, and costs less."""
    if snapshot.clearance.is_full:
        return true()
    level = levels.alias()
    own = and_(level.c.workspace == snapshot.workspace, level.c.position == message)
    verdict = select(admits(snapshot.clearance, level)).where(own).correlate_except(level)
    return func.coalesce(verdict.scalar_subquery(), False)


def select_withheld(snapshot: Snapshot, scope: str) -> Select[Any]:
    """All the messages of a scope that are not `cleared`. An index holds those that are not open."""
    clearance, own = (
        snapshot.clearance,
        and_(levels.c.workspace == snapshot.workspace, levels.c.scope == scope),
    )
    statement = select(levels.c.position).where(own, not_(admits(clearance, levels)))
    if clearance.scope not in (None, scope):
        return statement
    # What follows changes no answer, but lets the index leap to them.
    highest = len(LEVELS) if clearance.ceiling is None else clearance.ceiling.rank
    return statement.where(func.coalesce(levels.c.level, literal_column("9")) > highest)


def readable(snapshot: Snapshot, position: ColumnElement[Any]) -> ColumnElement[bool]:
    """Content is as guarded as the most guarded message that it holds. If it holds none, it has no level."""
    clearance, workspace = snapshot.clearance, snapshot.workspace
    if clearance.is_full:
        return true()
    link, level, event = links.alias(), levels.alias(), events.alias()
    of_origin = and_(level.c.workspace == workspace, level.c.position == link.c.origin)
    each = select(admits(clearance, level)).where(of_origin).correlate_except(level).scalar_subquery()
    of_all = select(func.bool_and(each)).where(link.c.workspace == workspace, link.c.holder == position)
    introduction = and_(event.c.actor == SYSTEM, event.c.topic == OrganismRegistered.topic)
    own = event.c.actor == clearance.actor
    # The span of a recall names messages, but its words are a query, which no classifier has read.
    query = and_(
        event.c.topic == SpanGlimpsed.topic, event.c.actor != SYSTEM, func.cardinality(event.c.sources) > 0
    )
    # So does talk, which may also quote content that has no level.
    unread = or_(query, event.c.topic.in_(_TALK))
    if not clearance.for_model:
        # A finding may quote a prompt before that has a level. It quotes nothing that is sensitive.
        unread = or_(unread, event.c.topic.in_(_MEDITATED))
    if not clearance.unlevelled:
        # And so may what the assistant asks to do, and the owner's edit of that.
        asked = and_(event.c.topic == ActionRequested.topic, event.c.actor == ASSISTANT.name)
        edited = and_(event.c.topic == ActionDecided.topic, func.cardinality(event.c.sources) > 0)
        unread = or_(unread, asked, edited)
    shared = true() if clearance.unlevelled else or_(introduction, event.c.topic.in_(_SHARED))
    unlinked = or_(own, shared)
    if clearance.for_model:
        unlinked = case(
            (event.c.topic == NoteObserved.topic, and_(unlinked, _run_cleared(snapshot, event))),
            else_=unlinked,
        )
    by_level = func.coalesce(of_all.correlate_except(link).scalar_subquery(), unlinked)
    verdict = select(case((and_(unread, not_(own)), False), else_=by_level)).where(
        event.c.workspace == workspace, event.c.position == position
    )
    return func.coalesce(verdict.correlate_except(event).scalar_subquery(), False)


def _run_cleared(snapshot: Snapshot, note: FromClause) -> ColumnElement[bool]:
    """A run's title and its summaries retell its messages, though no link says so."""
    from mindscape.projections.memory.episodes import episodes

    said = episodes.alias()
    run = cast(func.convert_from(note.c.payload, literal_column("'UTF8'")), JSONB)["run_id"].astext
    of_run = said.c.workspace == snapshot.workspace, said.c.run_id == run
    withheld = select(said.c.position).where(*of_run, not_(cleared(snapshot, said.c.position)))
    return not_(withheld.correlate_except(said).exists())
