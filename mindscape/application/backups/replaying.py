"""Doing again, in a restored log, what its ledger says was done after the backup."""

from collections.abc import Iterable
from dataclasses import dataclass

from mindscape.application.backups.bookkeeper import events_at
from mindscape.application.memory.erasing import erase_content
from mindscape.application.workspaces import Workspace, Workspaces
from mindscape.domain.backups.ledger import (
    Barred,
    Entry,
    Erased,
    Mark,
    Revoked,
    key_digest,
    mark_of,
    reserve,
)
from mindscape.domain.vault.pages.shelf import evolve_shelf, shelf_id
from mindscape.projections.erasure import select_reach


@dataclass
class Replayed:
    erased: int = 0
    """Events of the backup that lost their content."""
    reserved: int = 0
    """Messages and spans that it never had, and that cannot be imported again."""
    revoked: int = 0


def replay(workspaces: Workspaces, entries: Iterable[Entry]) -> Replayed:
    """Doing it twice changes nothing, so ledgers may overlap."""
    done, heads = Replayed(), workspaces.heads()
    for entry in entries:
        if entry.workspace not in heads:
            continue
        workspace = workspaces.get(entry.workspace)
        if entry.key != key_digest(workspace.store.key) or _among(workspace, [entry.event]):
            continue
        match entry:
            case Erased():
                _erase(workspace, entry, done)
            case Barred():
                workspace.observe([entry.again(heads[entry.workspace])])
            case Revoked():
                keyring = workspace.keyring()
                if (token := keyring.tokens.get(entry.token)) and not token.revoked_at:
                    workspace.save(keyring.revoke(token.name, entry.cause))
                    done.revoked += 1
    return done


def _among(workspace: Workspace, marks: list[Mark]) -> set[int]:
    """The positions of those that are in this history."""
    here = events_at(workspace, [position for position, _ in marks])
    return {position for position, _ in {mark_of(*row) for row in here}.intersection(marks)}


def _erase(workspace: Workspace, entry: Erased, done: Replayed) -> None:
    reserved = len(workspace.observe(reserve(id, entry.at) for id in entry.ids).added)
    here = _among(workspace, entry.events)
    positions = here.union(workspace.store.positions_of(entry.ids).values())
    done.reserved += reserved
    done.erased += len(workspace.store.rows(select_reach(workspace.name, positions))) - reserved
    erase_content(workspace, positions, entry.cause)
    for passage in entry.passages:
        shelf = workspace.aggregate(shelf_id(passage.scope), evolve_shelf)
        if passage.event[0] not in here and (bar := passage.bar(shelf, entry.cause)):
            workspace.save(bar)
            done.reserved += 1
