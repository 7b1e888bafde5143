"""The server's own following of the folders that `connect` named."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mindscape.application.clock import now
from mindscape.application.control.obeying import Obedience
from mindscape.application.control.overrides import is_paused
from mindscape.application.outages import outages
from mindscape.application.testimony import record_testimony
from mindscape.application.watcher import WATCHER, WatcherVoice
from mindscape.application.workspaces import Workspace
from mindscape.bootstrap import Storage, open_storage
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.overrides import Answer, Override, OverrideKind
from mindscape.domain.errors import Unavailable
from mindscape.domain.events import SYSTEM
from mindscape.domain.testimony import Glimpse, Note
from mindscape.domain.wording import counted
from mindscape.domain.workspaces import DEFAULT_WORKSPACE
from mindscape.entrypoints.serve.vaults import WatchedVaults
from mindscape.infrastructure.sources.transcripts.batches import Batch, Batches
from mindscape.infrastructure.sources.transcripts.tail import Tail, Unread
from mindscape.infrastructure.sources.transcripts.watching import PACE, Tails, file_key, mark_of
from mindscape.projections.marks import read_marks, write_marks
from mindscape.projections.watches import watch_changes
from mindscape.settings import Settings

_FILES_AT_ONCE = 50
_FEW_FILES = 10
"""Following a conversation or two is not worth an event each time."""

_WARNINGS_A_FILE = 3
_RETRY_SECONDS = 2

logger = logging.getLogger(__name__)


class _Stopped(Exception):
    pass


@contextmanager
def watching_folders(settings: Settings) -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=_run, args=(settings, stop), name="Watching folders", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(5)


def _run(settings: Settings, stop: threading.Event) -> None:
    assert settings.database_url is not None
    with open_storage(settings.database_url) as storage:
        watchers: dict[str, _Watcher] = {}
        ask_at = 0.0
        while not stop.wait(PACE):
            try:
                with outages():
                    if time.monotonic() >= ask_at:
                        ask_at = time.monotonic() + 1
                        with storage.views.connect() as connection:
                            changes = {DEFAULT_WORKSPACE: 0} | watch_changes(connection)
                        for name, version in changes.items():
                            if name not in watchers or watchers[name].version != version:
                                watchers[name] = _Watcher(settings, storage, name, version, stop)
                            watchers[name].obey()
                    for watcher in watchers.values():
                        watcher.look()
            except _Stopped:
                return
            except Exception as error:
                if not isinstance(error, Unavailable):
                    logger.exception("Following the watched folders failed. Trying again.")
                # What was read and not recorded is read again.
                watchers.clear()
                stop.wait(_RETRY_SECONDS)


class _Watcher:
    def __init__(
        self, settings: Settings, storage: Storage, name: str, version: int, stop: threading.Event
    ) -> None:
        self.version = version
        self._settings = settings
        self._storage = storage
        self._stop = stop
        self._workspace = storage.workspaces.get(name)
        self._voice, watches = WatcherVoice(self._workspace), self._workspace.watches()
        self._voice.introduce(watches, now())
        self._vaults = WatchedVaults(self._workspace, watches, settings, stop)
        with storage.views.connect() as connection:
            self._tails = Tails(settings.max_line_bytes, read_marks(connection, name))
        self._unreadable: set[Path] = set()
        self._paused = False

    def obey(self) -> None:
        Obedience({WATCHER: self._carry_out}).turn(self._workspace)
        self._paused = is_paused(self._workspace, WATCHER)

    def _carry_out(self, workspace: Workspace, override: Override) -> Answer:
        if override.sent.kind is OverrideKind.PAUSE:
            return Answer(True, "It reads no transcripts until resumed.")
        if override.sent.kind is OverrideKind.RESUME:
            return Answer(True, "It reads what was written meanwhile, and follows on.")
        if is_paused(workspace, WATCHER):
            return Answer(False, "It is paused. Resume it first.")
        if not (failed := list(self._unreadable)):
            return Answer(False, "It has not failed to open any file since it started.")
        self._unreadable.clear()
        batches = Batches(self._record)
        for path in failed:
            self._read(path, batches)
        batches.flush()
        if left := len(self._unreadable):
            return Answer(False, f"{counted(left, 'file')} of {len(failed):,} still cannot be opened.")
        self._voice.rest("The files that it could not open have been read.", now())
        return Answer(True, f"Read {counted(len(failed), 'file')} that it could not open before.")

    def look(self) -> None:
        if self._paused:
            return
        self._vaults.look()
        changed = list(self._tails.changed(self._vaults.other_roots()))
        for done in range(0, len(changed), _FILES_AT_ONCE):
            if is_paused(self._workspace, WATCHER):
                if done:
                    self._voice.rest("It was paused while it caught up.", now())
                return
            if len(changed) > _FEW_FILES:
                self._voice.catching_up(done, len(changed), now())
            files, batches = changed[done : done + _FILES_AT_ONCE], Batches(self._record)
            for path, stat in files:
                self._tails.keep(path, stat, self._read(path, batches))
            batches.flush()
            read = {file_key(path): mark_of(stat) for path, stat in files}
            with self._storage.views.begin() as connection:
                write_marks(connection, self._workspace.name, read)
        if len(changed) > _FEW_FILES:
            self._voice.catching_up(len(changed), len(changed), now())

    def _read(self, path: Path, batches: Batches) -> Tail | None:
        tail, warnings = self._tails.tail(path), 0
        self._unreadable.discard(path)
        try:
            for found in tail.advance():
                if isinstance(found, Glimpse | Note):
                    batches.add(found, path)
                elif isinstance(found, Unread) and (warnings := warnings + 1) <= _WARNINGS_A_FILE:
                    logger.warning("%r: %s", str(path), found.text)
        except FileNotFoundError:
            return None
        except OSError as error:
            self._unreadable.add(path)
            self._voice.shut_out(str(path), str(error.strerror), now())
            logger.warning("%r: %s.", str(path), error.strerror)
            return None
        return tail

    def _record(self, batch: Batch) -> None:
        if self._stop.is_set():
            raise _Stopped
        sender = Principal(SYSTEM, Role.AGENT, self._workspace.name)
        done = record_testimony(
            self._workspace, self._storage.rates, batch.items, sender, self._settings.max_nesting
        )
        for path, problem in batch.explain(done.refusals):
            logger.warning("%r: %s", str(path), problem)
