"""What the sender keeps for each organism, apart from the buffer so that none of it is ever dropped."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import ref

if TYPE_CHECKING:
    from mindscape_client.steps import Step

SILENT_AFTER = 90
IDLE = '"state":"IDLE"'


class Presence:
    def __init__(self, name: str) -> None:
        self.name = name
        self.profile: str | None = None
        self.declared: list[str] = []
        self.taken: list[str] = []
        """The overrides that it has handlers or pause points for, whether declared or not."""
        self.registered_at = ""
        self.registration: bytes | None = None
        """Until the server has it."""
        self.always_on = False
        self.silent_after = SILENT_AFTER
        self.reset()

    def reset(self) -> None:
        """In a forked child, the parent's work and losses are not the child's to tell."""
        self.state = IDLE
        """The last one told, other than by `waiting`."""
        self.waits: dict[object, str] = {}
        self.running: dict[ref[Step], None] = {}
        self.untold = 0
        """Reports dropped, of which the server has not heard."""
        self.turned_away = False
        self.heartbeat_due: float | None = None

    def forget(self, step: ref[Step]) -> None:
        """One that was started, and then let go of, keeps up no heartbeat."""
        self.running.pop(step, None)

    def steps(self) -> list[Step]:
        """Those that are running."""
        return [step for alive in list(self.running) if (step := alive())]

    def takes_heartbeat(self, clock: float) -> bool:
        lively = self.always_on or self.running or self.waits or not self.state.startswith(IDLE)
        due = self.heartbeat_due is not None and clock >= self.heartbeat_due
        if due or not lively or self.heartbeat_due is None:
            self.heartbeat_due = clock + self.silent_after / 3
        return due and bool(lively)
