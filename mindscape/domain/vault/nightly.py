"""The folder that each night exports to."""

from typing import Any, NamedTuple

from mindscape.domain.events import Cause, Event, Payload, stream_id
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.vault.drafts import Terms
from mindscape.domain.watches import checked_folder

NIGHTLY_VAULT_ID = stream_id("nightly vault", "")


class NightlyVaultSet(Payload, frozen=True):
    """Its label is the folder's path. One without a ceiling stops the export."""

    topic = "vault.nightly_set"

    ceiling: Sensitivity | None = None
    classified_only: bool = False


class NightlyVault(NamedTuple):
    path: str
    terms: Terms


def nightly_after(last: Event[Any] | None) -> NightlyVault | None:
    if last is None or last.payload.ceiling is None or not last.label:
        return None
    return NightlyVault(last.label, Terms(last.payload.ceiling, last.payload.classified_only))


def set_nightly(
    last: Event[Any] | None, vault: NightlyVault | None, cause: Cause
) -> Event[NightlyVaultSet] | None:
    """None if that holds already."""
    if vault == nightly_after(last):
        return None
    version = last.originator_version + 1 if last else 1
    if vault is None:
        return Event(NIGHTLY_VAULT_ID, version, NightlyVaultSet(), cause.at, cause.actor)
    chosen = NightlyVaultSet(vault.terms.ceiling, vault.terms.classified_only)
    return Event(NIGHTLY_VAULT_ID, version, chosen, cause.at, cause.actor, label=checked_folder(vault.path))
