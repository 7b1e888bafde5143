"""Noting an emergency, for the notifier to find and the reef to show."""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING

from mindscape.application import clock
from mindscape.application.control.obeying import introduce
from mindscape.application.control.overrides import is_paused
from mindscape.application.memory.journal import Journal
from mindscape.application.workspaces import Workspace
from mindscape.domain.events import SYSTEM, Event
from mindscape.domain.instants import from_micros, to_micros
from mindscape.domain.organisms import OrganismState
from mindscape.domain.senses.acoustic.calls import calls_for_help
from mindscape.domain.senses.acoustic.episodes import QUIET, STALE, Emergency, EmergencyHeard, heard
from mindscape.domain.senses.cast import ACOUSTIC

if TYPE_CHECKING:
    from mindscape.domain.senses.acoustic.cadence import Ear


def listen_to_words(workspace: Workspace, said: Iterable[tuple[str, datetime]], now: datetime) -> None:
    """Each text comes with the time at which it was spoken. Old ones alert nobody."""
    for text, at in said:
        if to_micros(now) - to_micros(at) <= STALE and calls_for_help(text):
            note_emergency(workspace, Emergency.CALL_FOR_HELP, min(at, now), now)


class Ears:
    """One for each channel. They are in memory only: after a restart, an alarm needs its two cycles again."""

    def __init__(self) -> None:
        self._ears: dict[tuple[str, str], Ear] = {}

    def listen(self, workspace: Workspace, channel: str, pcm: bytes, rate: int, now: datetime) -> None:
        from mindscape.domain.senses.acoustic.cadence import Ear

        # Taken out meanwhile, so that two chunks at once do not share one.
        ear = self._ears.pop((workspace.name, channel), None)
        ear = ear if ear and ear.rate == rate else Ear(rate)
        if ear.hears_alarm(pcm):
            ear = Ear(rate)  # Or it would hear these cycles again, in the next chunk, whenever that comes.
            note_emergency(workspace, Emergency.SMOKE_ALARM, now, now)
        self._ears[workspace.name, channel] = ear


def note_emergency(workspace: Workspace, kind: Emergency, at: datetime, now: datetime) -> None:
    noted: EmergencyHeard | None = None

    def decision() -> Event[EmergencyHeard] | None:
        nonlocal noted
        last = workspace.last_event(kind.stream)
        noted = heard(kind, to_micros(at), last.payload if last else None)
        version = 1 + (last.originator_version if last else 0)
        return Event(kind.stream, version, noted, now, SYSTEM) if noted else None

    if is_paused(workspace, ACOUSTIC.name):
        return
    workspace.decide(decision)
    if noted and noted.begins:
        introduce(workspace, ACOUSTIC)
        journal = Journal(workspace, bulk=False, now=lambda: now)
        with journal.milestone(ACOUSTIC.name, f"Heard {kind.words}") as milestone:
            milestone.summary = "It begins an episode, of which the owner is notified once."
        journal.state(
            ACOUSTIC.name,
            OrganismState.BLOCKED,
            metric=f"Heard {kind.words}",
            reasoning="Check on it. This clears after five quiet minutes.",
            trace_id=journal.trace,
        )
        journal.close()


class AllClear:
    """The chore that ends the warning in the reef."""

    def __init__(self) -> None:
        self._cleared: dict[str, int] = {}

    def visit(self, workspace: Workspace, now: datetime | None = None) -> datetime | None:
        now, events = now or clock.now(), (workspace.last_event(kind.stream) for kind in Emergency)
        last = max((to_micros(it.occurred_at) for it in events if it), default=None)
        if last is None or self._cleared.get(workspace.name) == last:
            return None
        if now < (ends := from_micros(last + QUIET)):
            return ends
        journal = Journal(workspace, bulk=False, now=lambda: now)
        journal.state(ACOUSTIC.name, OrganismState.IDLE, metric="Quiet again", key=str(last), at=ends)
        journal.close()
        self._cleared[workspace.name] = last
        return None
