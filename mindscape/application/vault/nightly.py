"""The Vault Writer: the night's step, and the owner's choice of its folder."""

import asyncio
import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from mindscape.application.memory.journal import Milestone
from mindscape.application.night.night import Night
from mindscape.application.vault import press
from mindscape.application.vault.exporting import export_vault
from mindscape.application.vault.ports import Folder
from mindscape.application.workspaces import Workspace
from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause
from mindscape.domain.night.cast import VAULT
from mindscape.domain.vault.drafts import Changes, ChangesWanted, Draft, DraftsWanted
from mindscape.domain.vault.nightly import NIGHTLY_VAULT_ID, NightlyVault, nightly_after, set_nightly
from mindscape.domain.wording import counted
from mindscape.projections.blocking import BlockingSnapshot

Hold = Callable[[Path, Callable[[float], None]], AbstractContextManager[Folder]]

_NO_VAULT = (
    "The chosen folder holds no export of this workspace. If it has moved, "
    "run `mindscape vault export DIR --nightly` on the server's machine."
)


def nightly_vault(workspace: Workspace) -> NightlyVault | None:
    return nightly_after(workspace.last_event(NIGHTLY_VAULT_ID))


def choose_nightly_vault(workspace: Workspace, vault: NightlyVault | None, cause: Cause) -> int:
    return workspace.decide(lambda: set_nightly(workspace.last_event(NIGHTLY_VAULT_ID), vault, cause))


class BlockingPress:
    def __init__(self, workspace: Workspace, snapshot: BlockingSnapshot) -> None:
        self._workspace, self._snapshot = workspace, snapshot

    def changes(self, wanted: ChangesWanted) -> Changes:
        return asyncio.run(press.changes(self._workspace, self._snapshot, wanted))

    def drafts(self, wanted: DraftsWanted) -> list[Draft]:
        return asyncio.run(press.drafts(self._snapshot, wanted))


class VaultWriter:
    organism = VAULT
    title = "Export the vault"

    def __init__(self, hold: Hold) -> None:
        self._hold = hold

    def run(self, night: Night, milestone: Milestone) -> None:
        if night.simulated or (vault := nightly_vault(night.workspace)) is None:
            milestone.summary = (
                "A simulated night writes no file." if night.simulated else "No vault is chosen."
            )
            return
        # A disk that is not mounted must not get a new vault in its place.
        if not os.path.isdir(vault.path):  # noqa: PTH112  It never raises.
            raise Refused(_NO_VAULT)
        with self._hold(Path(vault.path), night.wait) as folder:
            if (ledger := folder.ledger()) is None:
                raise Refused(_NO_VAULT)
            # The owner may have lowered the ceiling by hand since. Nothing in the folder can raise it.
            terms = vault.terms.within(ledger.terms)
            drafter = BlockingPress(night.workspace, night.snapshot())
            outcome = export_vault(drafter, folder, terms, lambda *_: night.wait())
        milestone.summary = outcome.summary
        if outcome.suspect:
            milestone.summary += f" {counted(len(outcome.suspect), 'note')} may still hold erased text."
