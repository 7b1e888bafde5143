"""The chore that works the spool off: dictation first, then what is live, then files."""

import time
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import msgspec
from sqlalchemy import Engine

from mindscape.application.clock import now
from mindscape.application.control.overrides import is_paused
from mindscape.application.exclusion import exclusively
from mindscape.application.memory.journal import Journal
from mindscape.application.memory.ports import ModelLoading, ModelMissing
from mindscape.application.senses.speech.dictation import LONGEST, Reply
from mindscape.application.senses.speech.ports import RATE, Ears, Spool
from mindscape.application.senses.speech.recordings import advance, recording
from mindscape.application.senses.speech.transcription import Company, Transcription
from mindscape.application.workspaces import Workspace
from mindscape.domain.errors import Refused
from mindscape.domain.organisms import OrganismState
from mindscape.domain.senses import cast
from mindscape.domain.senses.speech.recordings import Recording
from mindscape.domain.wording import counted
from mindscape.projections.vault.pages import select_last_erasure

_TURN = 2.0
_KEPT = 3600
"""Seconds: of a turn, and for which voices and what a crash left behind stay in the spool."""


@dataclass
class _Desk:
    """What is known of one workspace's spool, so that a long queue is not read at each event."""

    erasure: int | None = None
    waiting: dict[str, Recording] = field(default_factory=dict)
    under_way: dict[str, Transcription] = field(default_factory=dict)
    told: dict[str, str] = field(default_factory=dict)
    state: tuple[object, ...] = ()


class Transcriber:
    def __init__(self, views: Engine, spool: Spool, ears: Ears, most_bytes: int, turn: float = _TURN) -> None:
        self._views, self._spool, self._ears = views, spool, ears
        self._most_bytes, self._turn = most_bytes, turn
        self._desks: dict[str, _Desk] = {}

    def visit(self, workspace: Workspace) -> datetime | None:
        if not (files := self._spool.ages(workspace.name)) and workspace.name not in self._desks:
            return None
        desk = self._desks.setdefault(workspace.name, _Desk())
        self._tidy(workspace, desk, files)
        dictated = [name for name in files if name.endswith(".dictation") and files[name] < _KEPT]
        if (desk.waiting or dictated) and not is_paused(workspace, cast.SPEECH.name):
            with exclusively(self._views, f"speech of {workspace.name}") as held:
                return now() + timedelta(seconds=self._work(workspace, desk, dictated) if held else 1)
        if desk.state:
            self._report(workspace, desk, OrganismState.IDLE)
        if not files:
            del self._desks[workspace.name]
        return now() + timedelta(minutes=1) if files else None

    def _tidy(self, workspace: Workspace, desk: _Desk, files: dict[str, float]) -> None:
        """Find the recordings that wait, and delete what is erased, over or old."""
        erasure = next((row[0] for row in workspace.store.rows(select_last_erasure(workspace.name))), 0)
        is_stale, desk.erasure, waiting = erasure != desk.erasure, erasure, {}
        for name, age in files.items():
            id, _, kind = name.partition(".")
            if kind == "audio" and (
                it := (not is_stale and desk.waiting.get(id)) or recording(workspace, id)
            ):
                # Audio that is handed in again comes a moment before its event.
                if it.cover is None or (it.standing.state.is_over and age > 60):
                    self._spool.remove(workspace.name, f"{id}.draft", name)
                elif not it.standing.state.is_over:
                    waiting[id] = it
            elif age > _KEPT and (kind != "draft" or f"{id}.audio" not in files):
                self._spool.remove(workspace.name, name)
            elif kind == "voices" and is_stale and (written := self._spool.read(workspace.name, name)):
                last = recording(workspace, msgspec.msgpack.decode(written, type=Company).recording)
                if last is None or last.cover is None:
                    self._spool.remove(workspace.name, name)
        desk.waiting = waiting
        desk.under_way = {id: it for id, it in desk.under_way.items() if id in waiting}

    def _work(self, workspace: Workspace, desk: _Desk, dictated: list[str]) -> float:
        """Returns the seconds until the next visit."""
        try:
            self._ears.require()
        except ModelLoading as loading:
            self._report(
                workspace, desk, OrganismState.WAITING, reasoning=str(loading), waiting_for="Its model"
            )
            return 1
        except ModelMissing as missing:
            self._hold(workspace, desk, dictated, missing)
            return 3
        desk.told.clear()
        count = counted(len(desk.waiting), "recording")
        self._report(workspace, desk, OrganismState.ACTIVE, metric=count if desk.waiting else "Dictation")
        for name in dictated:
            self._reply(workspace, name, self._taken_down(workspace, name))
        if chosen := min(desk.waiting.values(), key=lambda it: it.received.organism is None, default=None):
            # Read again, now that no other worker can be at it.
            it, until = recording(workspace, chosen.id), time.monotonic() + self._turn
            if it and it.cover and not it.standing.state.is_over:
                fresh = Transcription(workspace, it, it.cover, self._spool, self._ears, self._most_bytes)
                if not desk.under_way.setdefault(it.id, fresh).turn(lambda: time.monotonic() < until):
                    return 0
            desk.under_way.pop(chosen.id, None)
            del desk.waiting[chosen.id]
        return 0

    def _hold(self, workspace: Workspace, desk: _Desk, dictated: list[str], missing: ModelMissing) -> None:
        problem, words = (
            f"{missing} {missing.remedy}.",
            {"reasoning": str(missing), "waiting_for": missing.remedy},
        )
        self._report(workspace, desk, OrganismState.BLOCKED, **words)
        for name in dictated:
            self._reply(workspace, name, Reply(obstacle=problem))
        for id in [id for id in desk.waiting if desk.told.get(id) != problem]:
            if (it := recording(workspace, id)) and not it.standing.state.is_over and it.problem != problem:
                advance(workspace, it.standing, problem)
            desk.told[id] = problem

    def _taken_down(self, workspace: Workspace, name: str) -> Reply:
        texts: list[str] = []
        try:
            with closing(self._ears.windows(self._spool.path(workspace.name, name), 0)) as windows:
                for window in windows:
                    if max(window.length or 0, window.end / RATE) > LONGEST + 1:
                        raise Refused(f"Dictate at most {LONGEST} seconds at a time.")
                    texts += (it.text for it in self._ears.segments(window, with_voices=False))
        except (Refused, FileNotFoundError) as refusal:
            return Reply(refusal=str(refusal))
        return Reply(" ".join(texts))

    def _reply(self, workspace: Workspace, name: str, reply: Reply) -> None:
        # If the audio is gone, whoever asked has left.
        if self._spool.path(workspace.name, name).exists():
            self._spool.put(
                workspace.name, name.replace(".dictation", ".reply"), [msgspec.json.encode(reply)]
            )
            self._spool.remove(workspace.name, name)

    def _report(self, workspace: Workspace, desk: _Desk, state: OrganismState, **words: str) -> None:
        """Only a change. At rest, the desk has no state."""
        if desk.state != (said := (state, *words.values())):
            journal = Journal(workspace, bulk=False)
            journal.state(cast.SPEECH.name, state, **words)
            journal.close()
        desk.state = () if state is OrganismState.IDLE else said
