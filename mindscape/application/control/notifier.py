"""Tells the owner what needs them. It records first and sends after, so a crash repeats no message."""

import asyncio
import logging
import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import urlencode

from sqlalchemy import Engine

from mindscape.application.clock import now
from mindscape.application.control.alarms import ALARMS, Alarm, Look
from mindscape.application.exclusion import exclusively
from mindscape.application.outages import is_outage, outages
from mindscape.application.reading import Reader
from mindscape.application.workspaces import Workspace, Workspaces
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.alerts import Alert, AlertKind, AlertsNoted, alerts_id, message_of
from mindscape.domain.errors import Halted, MindscapeError
from mindscape.domain.events import SYSTEM, Event
from mindscape.domain.workspaces import DEFAULT_WORKSPACE, SAMPLE_WORKSPACE

_TICK = 1.0
_RETRY_SECONDS = 60.0

logger = logging.getLogger(__name__)


class Messenger(Protocol):
    def send(self, title: str, text: str) -> dict[str, bool]:
        """Whether each destination took it, by a name that holds no secret."""


@dataclass
class _Round:
    due: float = 0.0
    head: int = 0
    """Of the log, when nothing in it was left to look at."""


class Notifier:
    def __init__(
        self,
        views: Engine,
        workspaces: Workspaces,
        reader: Reader,
        messenger: Messenger,
        kinds: Collection[AlertKind],
        url: str,
    ) -> None:
        self._views = views
        self._workspaces = workspaces
        self._reader = reader
        self._messenger = messenger
        self._alarms = [alarm for alarm in ALARMS if alarm.kind in kinds]
        self._url = url
        self._rounds: dict[tuple[str, AlertKind], _Round] = {}

    async def run(self) -> None:
        while True:
            try:
                await self.visit()
            except MindscapeError as error:
                logger.debug("Notifications wait. %s", error)
            await asyncio.sleep(_TICK)

    async def visit(self) -> None:
        heads = await asyncio.to_thread(self._workspaces.heads)
        heads.pop(SAMPLE_WORKSPACE, None)
        for name, head in heads.items():
            for alarm in self._alarms:
                round = self._rounds.setdefault((name, alarm.kind), _Round())
                if time.monotonic() < round.due or (head == round.head and not alarm.lasting):
                    continue
                seen = await self._try(name, alarm)
                round.due = time.monotonic() + (_RETRY_SECONDS if seen is None else alarm.seconds)
                round.head = seen or 0

    async def _try(self, name: str, alarm: Alarm) -> int | None:
        try:
            return await self._check(await asyncio.to_thread(self._workspaces.get, name), alarm)
        except Halted:
            return None  # The alarm for projections tells of that.
        except MindscapeError as error:
            if is_outage(error):
                return 0  # A database that is back in a second must not hold an emergency up for a minute.
            logger.warning("Notifications of %s in workspace %s wait. %s", alarm.kind, name, error)
        except Exception:
            logger.exception("Looking for %s to notify of in workspace %s failed.", alarm.kind, name)
        return None

    async def _check(self, workspace: Workspace, alarm: Alarm) -> int | None:
        """The position that was looked at; None if no destination took the news."""
        version, noted = await asyncio.to_thread(_last_noted, workspace, alarm.kind)
        progress = await self._reader.progress(workspace.name)
        snapshot = self._reader.as_of(
            Principal(SYSTEM, Role.OWNER, workspace.name), progress, progress.readable
        )
        alerts = await alarm.find(Look(snapshot, progress, noted.seen))
        news = [alert for alert in alerts if alert.subject not in noted.standing]
        standing = tuple(sorted(alert.subject for alert in alerts)) if alarm.lasting else ()
        if news or standing != noted.standing:
            latest = AlertsNoted(alarm.kind, snapshot.position, standing, len(news))
            event = Event(alerts_id(alarm.kind), version + 1, latest, now(), SYSTEM)
            return await asyncio.to_thread(self._tell, workspace, alarm, news, event)
        return snapshot.position

    def _tell(
        self, workspace: Workspace, alarm: Alarm, news: list[Alert], note: Event[AlertsNoted]
    ) -> int | None:
        """Every node finds the same news. One that comes second returns 0, and so looks again."""
        with outages(), exclusively(self._views, f"{alarm.kind} alerts of {workspace.name}") as held:
            version, before = _last_noted(workspace, alarm.kind)
            if not held or version >= note.originator_version:
                return 0
            if alarm.kind is AlertKind.EMERGENCIES:  # Better twice than not at all.
                if news and not self._send(workspace.name, alarm, news):
                    return None
                workspace.observe([note])
            elif not workspace.observe([note]).added:
                return 0
            elif news and not self._send(workspace.name, alarm, news):
                untold = AlertsNoted(alarm.kind, before.seen, before.standing)
                workspace.observe([Event(note.originator_id, version + 2, untold, now(), SYSTEM)])
                return None
        return note.payload.seen

    def _send(self, workspace: str, alarm: Alarm, news: list[Alert]) -> bool:
        title = alarm.title if workspace == DEFAULT_WORKSPACE else f"{alarm.title} in {workspace}"
        link = f"{self._url}/?{urlencode({'workspace': workspace, 'view': alarm.view})}"
        taken = self._messenger.send(title, message_of(news, link, alarm.most_lines))
        if failed := [name for name, took in taken.items() if not took]:
            logger.warning("A notification did not reach %s of MINDSCAPE_NOTIFY.", ", ".join(failed))
        return any(taken.values())


def _last_noted(workspace: Workspace, kind: AlertKind) -> tuple[int, AlertsNoted]:
    last = workspace.last_event(alerts_id(kind))
    return (0, AlertsNoted(kind, 0)) if last is None else (last.originator_version, last.payload)
