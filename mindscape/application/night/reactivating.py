"""Using messages without recalling them."""

from collections.abc import Sequence
from uuid import uuid4

from mindscape.application.memory.remembering import messages_keyed
from mindscape.application.workspaces import Workspace
from mindscape.domain.errors import NotFound
from mindscape.domain.events import Cause
from mindscape.domain.memory.messages import scope_id
from mindscape.domain.night.salience import renewals
from mindscape.projections.memory.episodes import select_kept


def reactivate(workspace: Workspace, scope: str, keys: Sequence[str], cause: Cause) -> int:
    """Bring messages back to full salience, with the entities that they mention. All of them, or none."""
    found = messages_keyed(workspace, scope, keys)
    stored = select_kept(workspace.name, found.values())
    kept = {
        row[0] for row in workspace.store.rows(stored.with_only_columns(stored.selected_columns.position))
    }
    for key in keys:
        if found.get(key) not in kept:
            raise NotFound(
                f"The scope {scope[:80]!r} has no message with the key {key[:80]!r}.", field="keys"
            )
    return workspace.observe(renewals(scope_id(workspace.store.key, scope), kept, cause, uuid4())).position
