"""What the Transcript Watcher says of itself, through the same contract as any organism."""

from datetime import datetime

from mindscape.application.workspaces import Workspace
from mindscape.domain.control.own_organisms import OWN_OVERRIDES
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.organisms import OrganismState, Zone
from mindscape.domain.reports import Registration, State, Voice
from mindscape.domain.watches import Watches

WATCHER = "mindscape.watcher"

_REMEDY = "Run `mindscape connect claude-code` or `mindscape connect codex`."


class WatcherVoice:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def introduce(self, watches: Watches, now: datetime) -> None:
        registration = Registration(
            name=WATCHER,
            label="Transcript Watcher",
            description="Reads coding agents' transcripts as they grow.",
            zone=Zone.LISTENING,
            creature="owl",
            overrides=OWN_OVERRIDES[WATCHER],
            dormant_until=None if watches.folders else _REMEDY,
            key=str(watches.version),
        )
        self._workspace.observe([self._voice(now).register(registration)])

    def catching_up(self, done: int, total: int, now: datetime) -> None:
        state = State(
            state=OrganismState.ACTIVE if done < total else OrganismState.IDLE,
            metric=f"{done:,} of {total:,} files" if done < total else f"Read {total:,} files",
            progress=done / total if done < total else None,
            reasoning="They had changed since they were last read.",
        )
        self._workspace.observe([self._voice(now).state(state)])

    def shut_out(self, path: str, cause: str, now: datetime) -> None:
        state = State(
            state=OrganismState.BLOCKED,
            metric="A file cannot be read",
            reasoning=f"{path}: {cause}.",
            waiting_for="The right to read it",
        )
        self._workspace.observe([self._voice(now).state(state)])

    def rest(self, why: str, now: datetime) -> None:
        self._workspace.observe([self._voice(now).state(State(state=OrganismState.IDLE, reasoning=why))])

    def _voice(self, now: datetime) -> Voice:
        return Voice(WATCHER, Cause(SYSTEM, now), self._workspace.store.key, own=True)
