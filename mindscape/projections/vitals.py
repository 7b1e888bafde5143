"""What an operator watches in the database. The statements are as many for one workspace as for all."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Executable, Select, exists, func, select, text

from mindscape.domain.backups.deeds import BackupMade
from mindscape.domain.control.verdicts import Verdict
from mindscape.domain.instants import to_micros
from mindscape.domain.night.garden import NightEnded
from mindscape.projections.checkpoints import Progress, as_progress, checkpoints
from mindscape.projections.control.tables import answers, requests
from mindscape.projections.log import among, events, jobs, workspaces
from mindscape.projections.snapshot import AnyRow

Rows = Callable[[Executable], Sequence[AnyRow]]

_WORKERS = 0x6D696E64, 1
REPORT_FOR_WORK = "SELECT pg_advisory_lock_shared({}, {})".format(*_WORKERS)
"""A worker holds this for as long as its connection lives. Any user may read locks, unlike sessions."""

_INSTALLATION = text(
    """SELECT count(*), pg_database_size(current_database()) FROM pg_locks
    WHERE locktype = 'advisory' AND classid = {} AND objid = {} AND objsubid = 2
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())""".format(*_WORKERS)
)


@dataclass(frozen=True)
class Vitals:
    progress: Progress
    waiting_since: datetime | None
    """When the oldest event was recorded that a running projection has yet to fold."""
    jobs: int
    blocked_jobs: int
    approvals: int
    last_night: datetime | None
    last_backup: datetime | None


def workers_and_bytes(rows: Rows) -> tuple[int, int]:
    [(workers, size)] = rows(_INSTALLATION)
    return workers, size


def read_vitals(rows: Rows, only: str | None, projections: Iterable[str], now: datetime) -> dict[str, Vitals]:
    w, c, names = workspaces.c, checkpoints.c, list(projections)
    chosen = [] if only is None else [w.workspace == only]
    joined = workspaces.outerjoin(checkpoints, c.workspace == w.workspace)
    reached = defaultdict(list)
    for row in rows(
        select(w.workspace, w.head, w.hash, c.projection, c.position, c.failure)
        .select_from(joined)
        .where(*chosen)
    ):
        reached[row.workspace].append(row)
    figures = (
        _waiting_since(names),
        *(select(func.count()).where(jobs.c.workspace == w.workspace, kind) for kind in _JOBS),
        _approvals(to_micros(now)),
        *(_last(topic) for topic in (NightEnded.topic, BackupMade.topic)),
    )
    found = rows(select(w.workspace, *(figure.scalar_subquery() for figure in figures)).where(*chosen))
    return {
        name: Vitals(as_progress(reached[name], names), *rest) for name, *rest in found if name in reached
    }


_JOBS = (~jobs.c.blocked, jobs.c.blocked)


def _recorded(*conditions: ColumnElement[bool]) -> Select[Any]:
    return select(events.c.recorded_at).where(events.c.workspace == workspaces.c.workspace, *conditions)


def _last(topic: str) -> Select[Any]:
    return _recorded(events.c.topic == topic).order_by(events.c.position.desc()).limit(1)


def _waiting_since(projections: Sequence[str]) -> Select[Any]:
    c = checkpoints.c
    running = c.workspace == workspaces.c.workspace, among(c.projection, projections), c.failure.is_(None)
    slowest = select(func.coalesce(func.min(c.position), 0)).where(*running).correlate(workspaces)
    return _recorded(events.c.position == slowest.scalar_subquery() + 1)


def _approvals(now: int) -> Select[Any]:
    r, a = requests.c, answers.c
    answered = exists().where(a.workspace == r.workspace, a.id == r.id, a.verdict.is_not(None))
    return select(func.count()).where(
        r.workspace == workspaces.c.workspace,
        r.verdict == Verdict.PENDING.value,
        r.expires_us > now,
        ~answered,
    )
