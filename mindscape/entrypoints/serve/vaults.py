"""The server's own following of those watched folders that are vaults."""

import logging
import threading
from pathlib import Path

from mindscape.application.clock import now
from mindscape.application.vault.shelving import Shelving
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Role
from mindscape.domain.errors import Unavailable
from mindscape.domain.events import SYSTEM
from mindscape.domain.watches import Watches
from mindscape.infrastructure.sources.vaults.following import Follower
from mindscape.settings import Settings

_WARNINGS = 10

logger = logging.getLogger(__name__)


class WatchedVaults:
    def __init__(
        self, workspace: Workspace, watches: Watches, settings: Settings, stop: threading.Event
    ) -> None:
        self._workspace, self._stop, self._most_bytes = workspace, stop, settings.max_message_bytes
        self._followers = {
            w: Follower(Path(w.path), w.scope, self._most_bytes) for w in watches.folders.values()
        }
        self._told: set[tuple[Path, str]] = set()

    def other_roots(self) -> list[tuple[Path, int | None]]:
        """Where transcripts may be, each with the nanosecond before which they are left alone."""
        watched = self._followers.items()
        return [
            (path, w.since_us and w.since_us * 1000) for w, follower in watched for path in follower.rest()
        ]

    def look(self) -> None:
        for follower in filter(Follower.is_due, self._followers.values()):
            sender = Principal(SYSTEM, Role.AGENT, self._workspace.name)
            outcome = follower.take(Shelving(self._workspace, sender, now, self._most_bytes), self._go_on)
            news = [each for each in (*outcome.problems, *outcome.remarks) if each not in self._told]
            self._told.update(news)
            for path, text in news[:_WARNINGS]:
                logger.warning("%r: %s", str(path), text)

    def _go_on(self, *_: int) -> None:
        if self._stop.is_set():
            raise Unavailable("The server is stopping.")
