"""What one scope has had from Omi: its ledger, and the messages that the ledger names."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from uuid import UUID
from zoneinfo import ZoneInfo

from mindscape.application.clock import now
from mindscape.application.memory.remembering import messages_keyed
from mindscape.application.workspaces import Workspace
from mindscape.domain.events import SYSTEM, Cause, Event, Payload
from mindscape.domain.instants import from_micros
from mindscape.domain.masking import mask
from mindscape.domain.memory.messages import Message, scope_id, sight, withdraw
from mindscape.domain.senses.omi.ledger import ConversationFinished
from mindscape.domain.senses.omi.placing import Arrival
from mindscape.domain.workspaces import keyed_id
from mindscape.projections.log import as_logged
from mindscape.projections.memory.episodes import Kept, as_kept, select_kept
from mindscape.projections.senses.omi import select_finished, select_pages


@dataclass
class Book:
    workspace: Workspace
    scope: str
    remember: Callable[[str, Sequence[Message]], int]
    """Into a conversation. Returns how many were new."""
    writer: str = ""
    """Empty for the owner and their channels. Another token supersedes only what it has sent itself."""

    @cached_property
    def place(self) -> str:
        return keyed_id(self.workspace.store.key, "omi", f"{self.scope}\0{self.writer}")[:16]

    @cached_property
    def _zone(self) -> ZoneInfo | None:
        return ZoneInfo(name) if (name := self.workspace.garden().time_zone) else None

    def digest(self, *parts: object) -> str:
        said = "\0".join(mask(str(part)) for part in (self.place, *parts))
        return keyed_id(self.workspace.store.key, "omi", said)[:20]

    def local(self, at: int) -> datetime:
        """Omi speaks UTC, and "tomorrow" is the owner's. Recall shows no time ahead of the server's."""
        return min(from_micros(at), now()).astimezone(self._zone)

    def arrivals(self, streams: Collection[UUID], channel: str | None = None) -> list[Arrival]:
        rows = self.workspace.store.rows(select_pages(self.workspace.name, streams))
        pages = (it.payload for it in as_logged(rows) if channel in (None, it.payload.channel))
        return [Arrival(fragment, page.arrived) for page in pages for fragment in page.fragments]

    def finished_since(self, at: int) -> list[ConversationFinished]:
        rows = self.workspace.store.rows(select_finished(self.workspace.name, from_micros(at)))
        return [event.payload for event in as_logged(rows) if event.payload.place == self.place]

    def note(self, stream: UUID, payload: Payload, at: int) -> None:
        def decision() -> Event[Payload]:
            last = self.workspace.last_event(stream)
            return Event(
                stream, 1 + (last.originator_version if last else 0), payload, from_micros(at), SYSTEM
            )

        self.workspace.decide(decision)

    def positions(self, keys: Iterable[str]) -> dict[str, int]:
        """Of those that were ever remembered, erased or not."""
        return messages_keyed(self.workspace, self.scope, wanted) if (wanted := list(keys)) else {}

    def kept(self, keys: Iterable[str]) -> dict[str, Kept]:
        """Those that are not erased. Naming a speaker replaces a message, so this follows it there."""
        if not (positions := self.positions(keys)):
            return {}
        latest = positions
        while heirs := self.positions(f"named:{position}" for position in latest.values()):
            latest = {key: heirs[f"named:{old}"] for key, old in latest.items() if f"named:{old}" in heirs}
            positions = positions | latest
        rows = self.workspace.store.rows(select_kept(self.workspace.name, positions.values()))
        found = {row.position: as_kept(row) for row in rows}
        return {key: found[position] for key, position in positions.items() if position in found}

    def supersede(self, pairs: Sequence[tuple[Kept, Sequence[Kept]]]) -> None:
        """Withdraw each first, so that erasing any of those that repeat it erases it too."""
        cause = Cause(SYSTEM, now())
        if pairs:
            self.workspace.observe(
                sight([it.episode.position for it in by], [old.episode.position], cause) for old, by in pairs
            )
        self.withdraw(old for old, _ in pairs)

    def withdraw(self, messages: Iterable[Kept]) -> None:
        if positions := {it.episode.position for it in messages}:
            scope = scope_id(self.workspace.store.key, self.scope)
            self.workspace.observe(withdraw(scope, list(positions), Cause(SYSTEM, now())))
