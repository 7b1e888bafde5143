"""The folder that each night exports the vault to."""

import asyncio
from typing import Annotated

import strawberry

from mindscape.application.vault.nightly import choose_nightly_vault, nightly_vault
from mindscape.domain.access import Right
from mindscape.domain.vault import nightly as domain
from mindscape.domain.vault.drafts import Terms
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.memory.enums import Sensitivity
from mindscape.graphql.receipts import Receipt, receipt_for

_PATH = "The folder's whole path on the server's machine."
_CEILING = "The most sensitive that is exported."
_CLASSIFIED_ONLY = "Whether what has no sensitivity, such as a tool's result, is left out."


@object_type
class NightlyVault:
    """An Obsidian vault that each night brings up to date."""

    path: str = described(_PATH)
    ceiling: Sensitivity = described(_CEILING)
    classified_only: bool = described(_CLASSIFIED_ONLY)


@input_type
class SetNightlyVaultInput:
    """A folder that `mindscape vault export` has written."""

    path: str | None = described(f"{_PATH} Null stops the nightly export.", default=None)
    ceiling: Sensitivity = described(_CEILING, default=Terms().ceiling)
    classified_only: bool = described(_CLASSIFIED_ONLY, default=False)


@object_type
class VaultQueries:
    @resolver
    async def nightly_vault(self, info: strawberry.Info) -> NightlyVault | None:
        """Null if none is chosen. Owners only."""
        caller = caller_of(info)
        workspace = caller.services.workspaces.get((await caller.identify(Right.ADMINISTER)).workspace)
        if (vault := await asyncio.to_thread(nightly_vault, workspace)) is None:
            return None
        terms = vault.terms
        return NightlyVault(path=vault.path, ceiling=terms.ceiling, classified_only=terms.classified_only)


@object_type
class VaultMutations:
    @resolver
    async def set_nightly_vault(
        self, info: strawberry.Info, input: Annotated[SetNightlyVaultInput, argument("The choice.")]
    ) -> Receipt:
        """Only the installation's owner token may choose a folder. Any owner may stop the export."""
        caller, terms = caller_of(info), Terms(input.ceiling, input.classified_only)
        vault = None if input.path is None else domain.NightlyVault(input.path, terms)
        owner = await caller.identify(Right.ADMINISTER if vault is None else Right.READ_FILES)
        workspace = caller.services.workspaces.get(owner.workspace)
        return await receipt_for(lambda: choose_nightly_vault(workspace, vault, cause_of(owner)))
