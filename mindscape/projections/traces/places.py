"""The names of projects and branches, which are content: tables hold only their keys."""

from dataclasses import dataclass
from pathlib import PureWindowsPath

from sqlalchemy import Column, func, select
from sqlalchemy.dialects.postgresql import distinct_on

from mindscape.projections.log import among
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.content import Parts, span_labels, span_payloads
from mindscape.projections.traces.membership import begun, is_whole, parts_of, visible
from mindscape.projections.traces.tables import NAME, places, spans


@dataclass(frozen=True)
class Places:
    projects: dict[str, str]
    branches: dict[str, str]

    def of_project(self, name: str) -> tuple[str, ...]:
        """By its whole path, or by its folder's name. Either kind of slash divides a path."""
        return tuple(
            key
            for key, path in self.projects.items()
            if name.rstrip("/\\") in (path.rstrip("/\\"), PureWindowsPath(path).name)
        )

    def of_branch(self, name: str) -> tuple[str, ...]:
        return tuple(key for key, branch in self.branches.items() if branch == name)


async def known_places(snapshot: Snapshot) -> Places:
    statement = select(places.c.key, func.max(places.c.position)).where(begun(snapshot, places))
    firsts = await snapshot.rows(statement.group_by(places.c.key), NAME)
    found = Places({}, {})
    await _name(snapshot, found, [(position,) for _, position in firsts])
    if snapshot.clearance.is_full:
        for column in (spans.c.project_key, spans.c.branch_key):
            if unnamed := {key for key, _ in firsts} - {*found.projects, *found.branches}:
                await _name(snapshot, found, await _survivors(snapshot, column, unnamed))
    return found


async def _survivors(snapshot: Snapshot, key: Column[str], unnamed: set[str]) -> list[Parts]:
    """The span that first named a place may be erased. Then the root of any turn there will do."""
    roots = select(key.label("key"), parts_of(spans).label("parts")).where(
        visible(snapshot, spans), spans.c.parent_id.is_(None), among(key, unnamed), is_whole(snapshot, spans)
    )
    return [tuple(row.parts) for row in await snapshot.rows(roots.ext(distinct_on(key)), NAME)]


async def _name(snapshot: Snapshot, found: Places, sightings: list[Parts]) -> None:
    payloads, labels = await span_payloads(snapshot, sightings), await span_labels(snapshot, sightings)
    for span, label in zip(payloads, labels, strict=True):
        if span.project_key and label.project:
            found.projects[span.project_key] = label.project
        if span.branch_key and label.branch:
            found.branches[span.branch_key] = label.branch
