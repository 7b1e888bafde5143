"""Dropping the bodies of spans that have outlived the retention period."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import Engine, and_, select

from mindscape.application.control.obeying import introduce
from mindscape.application.control.overrides import is_paused
from mindscape.application.reading import now_micros
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.overrides import Answer, Override, OverrideKind
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.instants import DAY, MINUTE, from_micros
from mindscape.domain.keeping import RETENTION, drop_bodies
from mindscape.projections.log import among, content, events, workspaces
from mindscape.projections.memory import posts
from mindscape.projections.traces.turns import OBSERVATIONS
from mindscape.settings import Settings

_STRETCH = 2000
_ROUND = 60 * MINUTE


@dataclass
class _Round:
    days: int
    began: int
    read: int
    has_kept: bool = False


class Retention:
    """The log is not in the order of time, so each hour it goes over all that still has bodies."""

    def __init__(self, engine: Engine, settings: Settings, clock: Callable[[], int] = now_micros) -> None:
        self._engine = engine
        self._settings = settings
        self._clock = clock
        self._rounds: dict[str, _Round] = {}

    def carry_out(self, workspace: Workspace, override: Override) -> Answer:
        introduce(workspace, RETENTION)
        if override.sent.kind is OverrideKind.PAUSE:
            return Answer(True, "It drops no bodies, however old.")
        if override.sent.kind is OverrideKind.RESUME:
            return Answer(True, "It drops old bodies again, if a retention period is set.")
        if workspace.keeping().retention_days is None:
            return Answer(False, "No retention period is set.")
        if is_paused(workspace, RETENTION.name):
            return Answer(False, "It is paused. Resume it first.")
        self._rounds.pop(workspace.name, None)
        return Answer(True, "It begins a new round now, ahead of the hour.")

    def turn(self, workspace: Workspace, calm: bool) -> bool:
        if not calm or (days := (keeping := workspace.keeping()).retention_days) is None:
            return False
        if is_paused(workspace, RETENTION.name):
            return False
        if workspace.name not in self._rounds:
            introduce(workspace, RETENTION)
        name, now, e, c = workspace.name, self._clock(), events.c, content.c
        # What the listener has yet to read keeps its words, however old.
        heard = posts.slowest(name, posts.hearing_posts(keeping, self._settings.remember_runs))
        bounds = select(posts.reached(name, posts.RETENTION, 0), workspaces.c.head, heard)
        with self._engine.connect() as connection:
            start, head, limit = connection.execute(bounds.where(workspaces.c.workspace == name)).one()
            limit = head if limit is None else limit
            round = self._rounds.get(name)
            if round is None or round.days != days or (round.read >= limit and now > round.began + _ROUND):
                round = self._rounds[name] = _Round(days, now, start)
            if (upto := min(limit, round.read + _STRETCH)) <= round.read:
                return False
            body = select(c.body_salt).where(and_(c.workspace == name, c.position == e.position))
            bodied = select(e.position, e.occurred_at < from_micros(now - days * DAY)).where(
                e.workspace == name,
                e.position.between(round.read + 1, upto),
                among(e.topic, OBSERVATIONS),
                body.scalar_subquery().is_not(None),
            )
            rows = connection.execute(bodied.order_by(e.position)).all()
        if expired := [position for position, is_old in rows if is_old]:
            workspace.observe([drop_bodies(expired, Cause(SYSTEM, from_micros(now)))])
        round.read, round.has_kept = upto, round.has_kept or len(expired) < len(rows)
        if not round.has_kept:
            with self._engine.begin() as connection:
                posts.advance(connection, name, posts.RETENTION, upto)
        return True
