"""The names of projects and branches, which are content: tables hold only their keys."""

from dataclasses import dataclass
from pathlib import PureWindowsPath

from sqlalchemy import func, select

from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.content import span_labels, span_payloads
from mindscape.projections.traces.membership import begun
from mindscape.projections.traces.tables import NAME, places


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
    statement = select(func.max(places.c.position)).where(begun(snapshot, places)).group_by(places.c.key)
    sightings = [(position,) for (position,) in await snapshot.rows(statement, NAME)]
    found = Places({}, {})
    spans, labels = await span_payloads(snapshot, sightings), await span_labels(snapshot, sightings)
    for span, label in zip(spans, labels, strict=True):
        if span.project_key and label.project:
            found.projects[span.project_key] = label.project
        if span.branch_key and label.branch:
            found.branches[span.branch_key] = label.branch
    return found
