"""The chore that looks at each channel in its own time. One that stalls holds up no other."""

import logging
import threading
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Engine

from mindscape.application import clock
from mindscape.application.control.obeying import Duty
from mindscape.application.control.overrides import is_paused
from mindscape.application.exclusion import exclusively
from mindscape.application.memory.journal import Journal
from mindscape.application.outages import is_circumstance
from mindscape.application.senses.ports import Credentials
from mindscape.application.senses.visit import Head, Visit, progress_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.overrides import Answer, Override, OverrideKind
from mindscape.domain.errors import MindscapeError, Refused
from mindscape.domain.organisms import OrganismState
from mindscape.domain.senses import cast
from mindscape.domain.senses.channels import Channel
from mindscape.domain.senses.forms import FORMS, ChannelKind

_AT_ONCE = 4
_LONGEST_RETRY = 3600
_GLANCE = timedelta(seconds=1)

logger = logging.getLogger(__name__)


@dataclass
class _Turn:
    revision: int
    due: datetime
    failures: int = 0
    is_looking: bool = False


class ChannelWatcher:
    def __init__(
        self,
        views: Engine,
        heads: Mapping[ChannelKind, Head],
        kept: Credentials,
        most_bytes: int,
        stop: threading.Event,
        now: Callable[[], datetime] = clock.now,
    ) -> None:
        self._views, self._heads, self._kept = views, heads, kept
        self._most_bytes, self._stop, self._now = most_bytes, stop, now
        self._turns: dict[tuple[str, str], _Turn] = {}
        self._room = threading.Semaphore(_AT_ONCE)

    def duties(self) -> dict[str, Duty]:
        return dict.fromkeys((it.name for it in cast.SENSES), self._carry_out)

    def visit(self, workspace: Workspace) -> datetime | None:
        now, times = self._now(), []
        for channel in workspace.channels().standing.values():
            if channel.kind not in self._heads or is_paused(workspace, FORMS[channel.kind].organisms[0].name):
                continue
            turn = self._turns.setdefault((workspace.name, channel.key), _Turn(channel.revision, now))
            if turn.revision != channel.revision and not turn.is_looking:
                turn.revision, turn.due, turn.failures = channel.revision, now, 0
            if now >= turn.due and not turn.is_looking and self._room.acquire(blocking=False):
                turn.is_looking = True
                # A daemon, since a server may stall. What it leaves unread is read again.
                threading.Thread(
                    target=self._take, args=(workspace, channel, turn), name="channel", daemon=True
                ).start()
            times.append(max(turn.due, now + _GLANCE))
        return min(times, default=None)

    def _take(self, workspace: Workspace, channel: Channel, turn: _Turn) -> None:
        went_well = False
        try:
            with exclusively(self._views, f"channel {channel.key} of {workspace.name}") as held:
                went_well = not held or self.look(workspace, channel)
        except Exception as error:
            if not is_circumstance(error):
                logger.exception("A channel of workspace %s could not report.", workspace.name)
        finally:
            every, turn.failures = channel.setup.every or 60, 0 if went_well else turn.failures + 1
            pause = min(every, 60) * 2 ** min(turn.failures, 12) if turn.failures else every
            turn.due = self._now() + timedelta(seconds=min(pause, _LONGEST_RETRY) if turn.failures else pause)
            turn.is_looking = False
            self._room.release()

    def look(self, workspace: Workspace, channel: Channel) -> bool:
        """Once, in this thread. Returns whether it went well."""
        id, problem = channel.connected.credentials, None
        secrets = self._kept.read(id) if id else {}
        visit = Visit(workspace, channel, self._most_bytes, secrets or {}, self._stop, self._now)
        was_blocked = bool((last := progress_of(workspace, channel)[1]) and last.label)
        try:
            if secrets is None:
                raise Refused(
                    f"Its credentials are not on this machine. Run `mindscape connect {channel.kind}` again."
                )
            self._heads[channel.kind].look(visit)
        except MindscapeError as error:
            problem = str(error)
        except Exception as error:
            if is_circumstance(error):
                raise
            # Its own words may hold an address with a secret in it.
            problem = f"It failed with {type(error).__name__}."
            logger.error("A channel of the kind %s failed. %s", channel.kind, problem + _where(error))
        for secret in filter(None, (secrets or {}).values()):
            problem = problem and problem.replace(secret, "[masked]")
        is_news = visit.advance(problem=problem)
        if is_news if problem else was_blocked:
            journal, state = (
                Journal(workspace, bulk=False),
                OrganismState.BLOCKED if problem else OrganismState.IDLE,
            )
            journal.state(
                visit.organism, state, sub_label=channel.name, reasoning=problem or "It can be read again."
            )
            journal.close()
        return problem is None

    def _carry_out(self, workspace: Workspace, override: Override) -> Answer:
        if override.sent.kind is OverrideKind.PAUSE:
            return Answer(True, "It takes up nothing new until it is resumed.")
        for (name, _), turn in list(self._turns.items()):
            if name == workspace.name:
                turn.due = self._now()
        return Answer(True, "It goes on from where it stopped.")


def _where(error: Exception) -> str:
    return "\n" + "".join(traceback.format_tb(error.__traceback__))
