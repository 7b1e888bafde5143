"""The receiver's chore: it takes up what came during a pause, and carries audio to speech.

A channel has one stretch with speech at a time. The cursor names it, so a restart goes on with it.
"""

import threading
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from sqlalchemy import Engine

from mindscape.application import clock
from mindscape.application.control.overrides import is_paused
from mindscape.application.exclusion import exclusively
from mindscape.application.senses.omi.audio import folder_of, waiting_chunks
from mindscape.application.senses.omi.receiving import book_of, has_held, take_held
from mindscape.application.senses.omi.transcribed import enter_transcribed, is_transcribed_by_omi
from mindscape.application.senses.speech.ports import Spool
from mindscape.application.senses.speech.recordings import Arrival, receive_recording, recording, wav_of
from mindscape.application.senses.visit import Visit
from mindscape.application.workspaces import Workspace
from mindscape.domain.errors import LimitExceeded
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.instants import SECOND, to_micros
from mindscape.domain.senses.cast import OMI
from mindscape.domain.senses.forms import ChannelKind
from mindscape.domain.senses.omi.placing import SILENCE, talk_name
from mindscape.domain.senses.omi.stretches import Chunk, next_stretch

_GLANCE = timedelta(seconds=2)
"""A chunk is no event, so nothing wakes the worker for it."""


class Porter:
    def __init__(
        self,
        views: Engine,
        spool: Spool,
        most_bytes: int,
        stop: threading.Event,
        now: Callable[[], datetime] = clock.now,
    ) -> None:
        self._views, self._spool, self._most_bytes, self._stop, self._now = (
            views,
            spool,
            most_bytes,
            stop,
            now,
        )

    def visit(self, workspace: Workspace) -> datetime | None:
        chunks = waiting_chunks(self._spool, workspace)
        channels = {it.key: it for it in workspace.channels().of_kind(ChannelKind.OMI)}
        self._spool.remove(folder_of(workspace), *(it.name for it in chunks if it.channel not in channels))
        if not channels or is_paused(workspace, OMI.name):
            return None
        for channel in channels.values():
            visit = Visit(workspace, channel, self._most_bytes, stop=self._stop, now=self._now)
            if has_held(visit) or self._next_step(visit):
                self._work(visit)
        return self._now() + _GLANCE

    def _work(self, visit: Visit) -> None:
        with exclusively(self._views, f"channel {visit.channel.key} of {visit.workspace.name}") as held:
            while held and not self._stop.is_set() and take_held(visit):
                pass
            while held and not self._stop.is_set() and (step := self._next_step(visit)):
                try:
                    step()
                except LimitExceeded:
                    return  # Files have filled the spool. The chunks wait, within their own bound.

    def _next_step(self, visit: Visit) -> Callable[[], None] | None:
        cursor = visit.cursor
        chunks = [
            it for it in waiting_chunks(self._spool, visit.workspace) if it.channel == visit.channel.key
        ]
        if not (until := int(cursor.get("until", 0))):
            stretch = next_stretch(chunks, to_micros(self._now()))
            return (lambda: self._choose(visit, stretch)) if stretch else None
        if chosen := [it for it in chunks if it.arrived <= until]:
            return lambda: self._hand_over(visit, chosen)
        found = recording(visit.workspace, str(cursor.get("recording", "")))
        is_over = found is None or found.cover is None or found.standing.state.is_over
        return (lambda: self._conclude(visit)) if is_over else None

    def _choose(self, visit: Visit, stretch: Sequence[Chunk]) -> None:
        cursor, until = visit.cursor, stretch[-1].arrived
        since = min(stretch[0].arrived - stretch[0].length, until - sum(it.length for it in stretch))
        if is_transcribed_by_omi(book_of(visit), visit.channel.key, since, until):
            self._spool.remove(folder_of(visit.workspace), *(it.name for it in stretch))
            return
        goes_on = since - int(cursor.get("spoke", 0)) <= SILENCE * SECOND
        visit.advance(cursor | {"talk": cursor["talk"] if goes_on else since, "since": since, "until": until})

    def _hand_over(self, visit: Visit, stretch: Sequence[Chunk]) -> None:
        cursor, workspace, folder = visit.cursor, visit.workspace, folder_of(visit.workspace)
        pcm = b"".join(self._spool.read(folder, it.name) or b"" for it in stretch)
        with visit.hearing("A stretch of audio") as (journal, milestone):
            milestone.summary = f"{len(pcm) / 2 / stretch[0].rate:.0f} seconds, handed to speech."
            arrival = Arrival(
                scope=visit.channel.setup.scope,
                conversation=talk_name(int(cursor["talk"])),
                key=f"omi {visit.channel.key} {cursor['until']}",
                at=book_of(visit).local(int(cursor["since"])),
                organism=OMI.name,
                trace_id=journal.trace,
            )
            audio, cause = [wav_of(pcm, stretch[0].rate)], Cause(SYSTEM, self._now())
            id, _ = receive_recording(workspace, self._spool, arrival, audio, cause)
        visit.advance(cursor | {"recording": id})
        self._spool.remove(folder, *(it.name for it in stretch))

    def _conclude(self, visit: Visit) -> None:
        cursor = visit.cursor
        talk, since, until = (int(cursor[name]) for name in ("talk", "since", "until"))
        said = enter_transcribed(book_of(visit), visit.channel.key, talk, since, until)
        visit.heard += len(said)
        visit.advance(
            cursor | {"until": 0, "recording": "", "spoke": max(said, default=cursor.get("spoke", 0))}
        )
