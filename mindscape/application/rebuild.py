"""Filling fresh tables from the log: to replace the live ones, to copy the past, or to compare."""

import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import psycopg
from sqlalchemy import Engine, exc, func, select

from mindscape.application.projector import CHANNEL, Projector
from mindscape.application.workspaces import Workspaces
from mindscape.domain.errors import Halted, Refused, Unavailable
from mindscape.projections import schemas
from mindscape.projections.folding import LIVE, Projection

Report = Callable[[int, int], None]
"""Called with the events done and the events in all."""

_SCHEMA = re.compile(r"(?!pg_|mindscape$|mindscape_(views|rebuild|verify)$)[a-z_][a-z0-9_]{0,62}")
_SWITCH_ATTEMPTS = 120


class Rebuilder:
    def __init__(self, engine: Engine, workspaces: Workspaces) -> None:
        self._engine = engine
        self._workspaces = workspaces

    def replace(self, projections: Sequence[Projection], report: Report) -> dict[str, int]:
        """Rebuild in every workspace while the old tables serve, then switch. Returns the heads reached."""
        with self.scratch("mindscape_rebuild", projections) as fresh:
            heads = self._workspaces.heads()
            fill(fresh, heads, report)
            for projection in projections:
                with self._engine.begin() as connection:
                    schemas.analyze(connection, "mindscape_rebuild", projection)
                self._switch("mindscape_rebuild", projection)
        return heads

    def copy_past(
        self,
        schema: str,
        projections: Sequence[Projection],
        goals: Mapping[str, int],
        at: int | None,
        report: Report,
    ) -> None:
        """Fold only the events up to `goals` that had occurred by `at`, into a new schema."""
        if not _SCHEMA.fullmatch(schema):
            raise Refused(
                f"{schema!r} cannot name the schema. Use lower-case letters, digits and underscores, "
                "and none of Mindscape's or Postgres's own names."
            )
        with self._engine.begin() as connection:
            if schemas.schema_exists(connection, schema):
                raise Refused(f"The schema {schema} exists. Choose another name, or drop it first.")
            schemas.ensure_tables(connection, schema, projections)
        try:
            projector = Projector(self._engine, self._workspaces, projections, schema=schema, at=at)
            fill(projector, goals, report)
            for workspace, goal in goals.items():
                _require_reached(
                    projector, workspace, dict.fromkeys((each.name for each in projections), goal)
                )
        except BaseException:
            self._drop(schema)
            raise

    @contextmanager
    def scratch(self, schema: str, projections: Sequence[Projection]) -> Iterator[Projector]:
        """Empty tables for the duration. What a killed process left in them is cleared first."""
        with self._engine.connect().execution_options(isolation_level="AUTOCOMMIT") as guard:
            key = func.hashtextextended(f"{schema} in use", 0)
            if not guard.scalar(select(func.pg_try_advisory_lock(key))):
                raise Unavailable(f"Another `{schema.replace('_', ' ')}` is running. Wait for it to end.")
            try:
                self._drop(schema)
                with self._engine.begin() as connection:
                    schemas.ensure_tables(connection, schema, projections)
                yield Projector(self._engine, self._workspaces, projections, schema=schema)
            finally:
                self._drop(schema)
                guard.execute(select(func.pg_advisory_unlock(key)))

    def _switch(self, schema: str, projection: Projection) -> None:
        fresh = Projector(self._engine, self._workspaces, [projection], schema=schema)
        live = Projector(self._engine, self._workspaces, [projection])
        for _ in range(_SWITCH_ATTEMPTS):
            fill(fresh, self._workspaces.heads())
            try:
                with self._engine.begin() as connection:
                    schemas.hold(connection, LIVE, [projection.name], exclusive=True)
                    # Readers may be at any position that the live tables have reached.
                    goals = {name: live.progress(name).projected for name in self._workspaces.heads()}
                    fill(fresh, goals)
                    for workspace, goal in goals.items():
                        _require_reached(fresh, workspace, {projection.name: goal})
                    # Readers queue behind a waiting switch, so it gives way to a slow query and tries again.
                    connection.execute(select(func.set_config("lock_timeout", "200ms", True)))
                    schemas.switch(connection, schema, projection)
                    for workspace in goals:
                        connection.execute(select(func.pg_notify(CHANNEL, workspace)))
                return
            except exc.OperationalError as error:
                if not isinstance(error.orig, psycopg.errors.LockNotAvailable):
                    raise
                time.sleep(0.3)
        raise Unavailable(
            f"A long transaction holds the tables of {projection.name}. End it, and rebuild again."
        )

    def _drop(self, schema: str) -> None:
        with self._engine.begin() as connection:
            schemas.drop_schema(connection, schema)


def fill(projector: Projector, goals: Mapping[str, int], report: Report | None = None) -> None:
    done, total = 0, sum(goals.values())
    for workspace, goal in goals.items():
        while projector.step(workspace, goal):
            if report is not None:
                report(done + min(goal, projector.progress(workspace).readable), total)
        done += goal


def _require_reached(projector: Projector, workspace: str, goals: Mapping[str, int]) -> None:
    for name, checkpoint in projector.progress(workspace).checkpoints.items():
        if checkpoint.position < goals[name]:
            raise Halted(
                f"Rebuilding {name} halted at event {checkpoint.halted_at} of workspace {workspace} "
                f"({checkpoint.failure}). Nothing was changed."
            )
