"""An imported log's arrival. What it had granted elsewhere grants nothing here."""

from collections.abc import Iterator, Sequence
from typing import Any

from mindscape.domain.access import KEYRING_ID, Keyring, TokenIssued, TokenRevoked, evolve_keyring
from mindscape.domain.events import OBSERVED, Cause, Event, Payload, stream_id
from mindscape.domain.night.garden import NightRequested, TimeZoneSet
from mindscape.domain.vault.nightly import NIGHTLY_VAULT_ID, set_nightly
from mindscape.domain.watches import WATCHES_ID, FolderUnwatched, evolve_watches
from mindscape.domain.workspaces import WorkspaceCreated

GRANTS = (KEYRING_ID, WATCHES_ID, NIGHTLY_VAULT_ID)
"""The streams that let someone in, or have the server touch its own files."""

PREPARATIONS = tuple(
    payload.topic for payload in (WorkspaceCreated, TokenIssued, TokenRevoked, TimeZoneSet, NightRequested)
)
"""A workspace is empty while it has only these, and what Mindscape records of itself."""


class LogImported(Payload, frozen=True):
    """The events before it were recorded elsewhere."""

    topic = "workspace.imported"

    origin: str
    events: int


def arrival(
    imported: LogImported, granted: Sequence[Event[Any]], own: Keyring, cause: Cause
) -> list[Event[Any]]:
    """`granted` are the log's events in the streams of `GRANTS`. The empty workspace's `own` tokens stay."""
    ordered = sorted(granted, key=lambda event: event.originator_version)
    keyring = evolve_keyring(None, (event for event in ordered if event.originator_id == KEYRING_ID))
    watches = evolve_watches(None, (event for event in ordered if event.originator_id == WATCHES_ID))
    id = stream_id(imported.topic, str(imported.events))
    events: list[Event[Any]] = [Event(id, OBSERVED, imported, cause.at, cause.actor)]
    for version, (payload, label) in enumerate(_tokens(keyring, own), keyring.version + 1):
        events.append(Event(KEYRING_ID, version, payload, cause.at, cause.actor, label=label))
    for version, key in enumerate(watches.folders, watches.version + 1):
        events.append(Event(WATCHES_ID, version, FolderUnwatched(key), cause.at, cause.actor))
    vault = next((event for event in reversed(ordered) if event.originator_id == NIGHTLY_VAULT_ID), None)
    return [*events, stop] if (stop := set_nightly(vault, None, cause)) else events


def _tokens(imported: Keyring, own: Keyring) -> Iterator[tuple[Payload, str | None]]:
    for digest, token in imported.tokens.items():
        if not token.revoked_at:
            yield TokenRevoked(token.name, digest), None
    for digest, token in own.tokens.items():
        if not token.revoked_at:
            yield TokenIssued(token.name, token.role, digest, token.agent, token.ceiling), token.scope
