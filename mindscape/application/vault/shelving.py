"""Bringing memory in line with a vault: first a survey of its notes, then the texts that have changed."""

from collections.abc import Callable, Collection
from datetime import datetime
from functools import lru_cache
from typing import Any
from uuid import uuid4

from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Role
from mindscape.domain.events import SYSTEM, Cause, Event
from mindscape.domain.memory.messages import (
    MessageRemembered,
    checked_label,
    message_stream,
    scope_id,
    withdraw,
)
from mindscape.domain.memory.sensitivity import reclassified
from mindscape.domain.topics import decode_payload
from mindscape.domain.vault.pages.linking import Ids
from mindscape.domain.vault.pages.offers import Delivered, Delivery, Survey, Surveyed
from mindscape.domain.vault.pages.remembering import inherited, remembered
from mindscape.domain.vault.pages.revising import Revision
from mindscape.domain.vault.pages.shelf import PageRemoved, evolve_shelf, shelf_id
from mindscape.projections.memory.episodes import Kept, as_kept, select_kept
from mindscape.projections.vault.pages import select_erased, select_last_erasure


class Shelving:
    """One sender's commands. Each commits whole, so an import that breaks off is finished by the next."""

    def __init__(
        self, workspace: Workspace, sender: Principal, clock: Callable[[], datetime], most_bytes: int
    ) -> None:
        self._workspace, self._sender, self._most_bytes = workspace, sender, most_bytes
        self._clock = clock
        self._cause: Cause
        self._last: Revision

    def survey(self, survey: Survey) -> Surveyed:
        scope, answer = self._scope(survey.scope), Surveyed(0, "", [], 0)

        def decide() -> list[Event[Any]]:
            revision = self._begin(scope)
            answer.root, answer.wanted = revision.root_of(survey)[0], revision.survey(survey)
            answer.removed = sum(isinstance(event.payload, PageRemoved) for event in revision.events)
            revision.relink(kept.episode for kept in self._kept(scope, revision.unsettled()).values())
            return self._events(scope, revision)

        answer.position = self._workspace.decide_all(decide)
        self._keep_corrections(scope)
        return answer

    def deliver(self, delivery: Delivery) -> Delivered:
        scope, answer = self._scope(delivery.scope), Delivered()

        def decide() -> list[Event[Any]]:
            revision, answer.read, answer.remarks = self._begin(scope), 0, []
            for path, note in {note.path: note for note in delivery.notes}.items():
                if len(note.text.encode(errors="replace")) > self._most_bytes:
                    limit = f"{self._most_bytes:,} bytes (the server's MINDSCAPE_MAX_MESSAGE_BYTES)"
                    answer.remarks.append((path, f"It was not read: a note holds at most {limit}."))
                elif (remarks := revision.read(delivery.root, note)) is not None:
                    answer.read += 1
                    answer.remarks += [(path, remark) for remark in remarks]
            answer.passages = len(revision.fresh)
            return self._events(scope, revision)

        answer.position = self._workspace.decide_all(decide)
        self._keep_corrections(scope)
        return answer

    def _scope(self, asked: str | None) -> str:
        return checked_label(self._sender.scope_for(asked), "scope")

    def _begin(self, scope: str) -> Revision:
        workspace, sender, key = self._workspace, self._sender, self._workspace.store.key
        is_owner = sender.role is Role.OWNER or sender.actor == SYSTEM
        ids = Ids(key, scope_id(key, scope), "" if is_owner else sender.actor)
        shelf = workspace.aggregate(shelf_id(ids.scope), evolve_shelf)
        erasure = workspace.store.rows(select_last_erasure(workspace.name))
        erased = _erased(workspace, ids.scope, erasure[0][0]) if erasure else frozenset()
        self._cause = Cause(sender.actor, self._clock())
        self._last = Revision(shelf, ids, shelf.leaves.keys() & erased | shelf.barred, self._cause)
        return self._last

    def _positions(self, scope: str, keys: Collection[str]) -> dict[str, int]:
        in_scope = scope_id(self._workspace.store.key, scope)
        streams = {message_stream(in_scope, key): key for key in keys}
        return {streams[id]: position for id, position in self._workspace.store.positions_of(streams).items()}

    def _kept(self, scope: str, keys: Collection[str]) -> dict[str, Kept]:
        if not keys:
            return {}
        rows = self._workspace.store.rows(
            select_kept(self._workspace.name, self._positions(scope, keys).values())
        )
        return {kept.episode.ids.key: kept for kept in map(as_kept, rows)}

    def _events(self, scope: str, revision: Revision) -> list[Event[Any]]:
        key, replaced = self._workspace.store.key, (key for each in revision.fresh for key in each.replaces)
        positions = self._positions(scope, {*revision.withdrawn, *replaced})
        withdrawn = withdraw(scope_id(key, scope), [positions[k] for k in revision.withdrawn], self._cause)
        messages = [remembered(each, scope, positions, self._cause, key) for each in revision.fresh]
        return [*revision.events, *withdrawn, *messages]

    def _keep_corrections(self, scope: str) -> None:
        """The owner's word on a passage's sensitivity holds for what replaces it."""
        fresh = [each for each in self._last.fresh if each.replaces]
        earlier = self._kept(scope, {key for each in fresh for key in each.replaces})
        corrected = {key: kept for key, kept in earlier.items() if kept.corrected}
        heirs = {each.key: [corrected[key] for key in each.replaces if key in corrected] for each in fresh}
        words = [
            reclassified(kept.episode.position, level, self._cause, uuid4())
            for key, kept in self._kept(scope, [key for key, some in heirs.items() if some]).items()
            if (level := inherited(kept.episode, [(e.episode, e.level) for e in heirs[key] if e.level]))
        ]
        if words:
            self._workspace.observe(words)


@lru_cache(maxsize=16)
def _erased(workspace: Workspace, scope: str, _last_erasure: int) -> frozenset[str]:
    rows = workspace.store.rows(select_erased(workspace.name, scope))
    payloads = (decode_payload(MessageRemembered.topic, *row) for row in rows)
    return frozenset(each.key for each in payloads if isinstance(each, MessageRemembered))
