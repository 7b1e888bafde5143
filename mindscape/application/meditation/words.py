"""The words of findings and changes, for commands and for the agents that they guide. All of it blocks."""

from collections.abc import Collection, Iterable

import msgspec

from mindscape.application.workspaces import Workspace
from mindscape.domain.meditation.changes import Enacted, Proposal
from mindscape.domain.meditation.findings import Finding
from mindscape.domain.meditation.guidance import Guidance, concerning, guidance_of
from mindscape.domain.testimony import place_key
from mindscape.projections.consulted import consulted
from mindscape.projections.meditation.bodies import select_bodies, select_enacted


def findings_in(workspace: Workspace, positions: Collection[int]) -> dict[int, Finding]:
    rows = workspace.store.rows(select_bodies(workspace.name, positions))
    return {position: msgspec.json.decode(body, type=Finding) for position, body in rows}


def enacted_words(workspace: Workspace, proposals: Iterable[Proposal]) -> dict[int, Enacted]:
    """By the proposals' numbers, and without those that are erased."""
    numbers = {it.version: it.number for it in proposals if it.version}
    rows = workspace.store.rows(select_enacted(workspace.name, numbers)) if numbers else ()
    consulted(position for _, position, _ in rows)
    return {numbers[version]: msgspec.json.decode(body, type=Enacted) for version, _, body in rows}


def enacted_at(workspace: Workspace, proposals: Iterable[Proposal]) -> list[int]:
    """The positions of their words, but for those that are erased."""
    versions = [it.version for it in proposals if it.version]
    rows = workspace.store.rows(select_enacted(workspace.name, versions)) if versions else ()
    return sorted(position for _, position, _ in rows)


def guidance_for(workspace: Workspace, agent: str, project: str | None) -> Guidance:
    """`project` is a path."""
    changes, key = workspace.changes(), project and place_key(workspace.store.key, "project", project)
    return guidance_of(changes, agent, key, enacted_words(workspace, concerning(changes, agent, key)))
