"""Whose rollout a file is, and where its own history starts."""

import re
from dataclasses import dataclass
from pathlib import Path
from uuid import UUID

from mindscape.infrastructure.sources.transcripts.reading import BadRecord, Record, object_in, text_in

_REPLAY_NS = 2 * 10**9
"""A fork stamps its parent's lines anew, all within this time."""

_NAMED = re.compile(r"rollout-.*?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")


def thread_named_by(path: Path) -> str | None:
    found = _NAMED.match(path.name)
    return found[1] if found else None


@dataclass
class Owner:
    id: str
    run_id: str
    agent: str | None
    provider: str
    project: str | None
    branch: str | None
    version: str | None
    began_ns: int
    replaying: bool
    guessed: bool = False
    """No line that could be read names the thread."""

    @classmethod
    def of(cls, meta: Record, at_ns: int) -> "Owner":
        if (id := text_in(meta, "id")) is None:
            raise BadRecord("it names no thread")
        subagent = object_in(meta, "source").get("subagent")
        spawn = object_in(subagent, "thread_spawn")
        parent, session = text_in(spawn, "parent_thread_id"), text_in(meta, "session_id")
        role = (
            text_in(meta, "agent_role") or text_in(spawn, "agent_role") or text_in(meta["source"], "subagent")
            if subagent
            else None
        )
        return cls(
            id,
            (session if subagent and session != id else None) or parent or id,
            role or "subagent" if subagent else None,
            text_in(meta, "model_provider") or "openai",
            text_in(meta, "cwd"),
            text_in(meta.get("git"), "branch"),
            text_in(meta, "cli_version"),
            at_ns,
            replaying=text_in(meta, "forked_from_id") is not None,
        )

    def is_older_turn(self, turn_id: str | None) -> bool:
        born, turn_born = _birth(self.id), _birth(turn_id)
        may_replay = self.guessed or self.run_id != self.id
        return may_replay and born is not None and turn_born is not None and turn_born < born

    def starts_own_history(self, event: str | None, turn_id: str | None, at_ns: int) -> bool:
        born, turn_born = _birth(self.id), _birth(turn_id)
        if event == "task_started" and born is not None and turn_born is not None:
            return turn_born >= born
        # Older versions have no ids that tell the time.
        return event in ("task_started", "user_message") and at_ns - self.began_ns > _REPLAY_NS


def _birth(id: str | None) -> int | None:
    try:
        uuid = UUID(id or "")
    except ValueError:
        return None
    return uuid.int >> 80 if uuid.version == 7 else None
