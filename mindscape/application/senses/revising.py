"""What a channel has said in one conversation, and taking some of it back."""

from collections.abc import Collection, Sequence
from datetime import tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement

from mindscape.application.clock import machine_zone
from mindscape.application.senses.visit import Visit
from mindscape.domain.events import SYSTEM, Cause, Event
from mindscape.domain.memory.messages import scope_id, withdraw, within_scope
from mindscape.projections.memory.versions import select_said
from mindscape.projections.snapshot import AnyRow


def zone_of(visit: Visit) -> tzinfo:
    return ZoneInfo(visit.workspace.garden().time_zone or machine_zone())


class Said:
    def __init__(self, visit: Visit, conversation: str) -> None:
        self._visit, self._store = visit, visit.workspace.store
        self.scope = scope_id(self._store.key, visit.channel.setup.scope)
        self.conversation = within_scope(self._store.key, "conversation", self.scope, conversation)

    def rows(self, condition: ColumnElement[bool], since: int = 0) -> Sequence[AnyRow]:
        actor = f"channel:{self._visit.channel.key}"
        said = select_said(self._visit.workspace.name, self.scope, self.conversation, actor)
        return self._store.rows(said.where(condition, said.selected_columns.position >= since))

    def withdrawn(self, positions: Collection[int]) -> set[int]:
        streams = {self._withdrawal(position).originator_id: position for position in positions}
        return {streams[id] for id in self._store.positions_of(streams)}

    def withdraw(self, positions: Collection[int]) -> int:
        """Returns how many still stood."""
        return len(self._visit.workspace.observe(map(self._withdrawal, positions)).added) if positions else 0

    def _withdrawal(self, position: int) -> Event[Any]:
        """One for each message, so that its id tells whether that has been withdrawn."""
        return withdraw(self.scope, [position], Cause(SYSTEM, self._visit.now()))[0]
