"""An owner who talks to a memory, with a clock that the test sets."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from mindscape.application.control.trust import load_trust, set_tier
from mindscape.application.morning.commands import Reply, answer_nudge, nudging_of, set_manners
from mindscape.application.morning.engine import NudgeEngine
from mindscape.application.night.commands import set_time_zone
from mindscape.bootstrap import make_lane, open_storage
from mindscape.domain.control.tiers import Tier
from mindscape.domain.events import Cause
from mindscape.domain.instants import to_micros
from mindscape.domain.morning.nudges import ENGINE, NUDGING
from mindscape.projections.blocking import BlockingSnapshot
from mindscape.projections.morning.nudges import nudges_at
from mindscape.settings import Settings
from tests.support.installation import CAUSE
from tests.support.memory import Memory, said
from tests.support.processes import eventually

ZONE = ZoneInfo("America/New_York")
MONDAY = datetime(2026, 3, 2, tzinfo=ZONE)
"""The clocks go forward on the Sunday after."""


def on(day, hour):
    return MONDAY + timedelta(days=day, hours=hour)


@cache
def _lane(installation):
    return make_lane(installation.storage, Settings())


class Life(Memory):
    def __init__(self, installation):
        super().__init__(installation, _lane(installation))
        set_time_zone(self.workspace, ZONE.key, CAUSE)
        self.now = on(0, 10)

    @property
    def cause(self):
        return Cause("owner", self.now)

    def say(self, *texts, at=None, speaker=None, scope=None, key=None):
        self.now = at or self.now
        self.remember(*(said(text, key, speaker, at=self.now) for text in texts), scope=scope)

    def see(self, field, selection, at=None):
        self.work()
        query, now = f"{{ mind {{ it: {field} {{ {selection} }} }} }}", to_micros(at or self.now)
        found = self.installation.ask(self.workspace, query, clock=lambda: now)["mind"]["it"]
        return [tuple(each.values()) for each in found]

    def visit(self):
        """As a worker that has just started."""
        return NudgeEngine(self.installation.storage.views, lambda: self.now).visit(self.workspace)

    def tick(self, at=None):
        self.now = at or self.now
        self.work()
        self.again = self.visit()
        return {name: hold or state for name, state, hold in self.see("nudges", "name state hold")[::-1]}

    def answer(self, name, reply, minutes=60):
        self.work()
        views, head = self.installation.storage.views, self.workspace.store.max_notification_id()
        found = asyncio.run(
            nudges_at(BlockingSnapshot(views, self.workspace.name, head, to_micros(self.now)), ZONE)
        )
        noted = next(each for each in found if each.subject.name == name)
        answer_nudge(self.workspace, noted, Reply(reply), minutes, self.cause)

    def trust(self, tier):
        set_tier(self.workspace, ENGINE.name, NUDGING, Tier(tier), None, self.cause)

    def evidence(self):
        reputation = load_trust(self.workspace, ENGINE.name, NUDGING).standing.reputation
        return round(reputation.good), round(reputation.bad)

    def choose(self, **changes):
        set_manners(self.workspace, changes, self.cause)

    def count(self, topic):
        return len(self.workspace.store.select_notifications(None, 1000, topics=[topic]))


def nudge_now(server, name):
    """A test's server begins nothing by the clock, so the engine takes its turn here."""
    # In a thread, since a browser's driver has an event loop running in this one.
    with (
        open_storage(server.environment["MINDSCAPE_DATABASE_URL"]) as storage,
        ThreadPoolExecutor() as thread,
    ):
        engine, workspace = NudgeEngine(storage.views), storage.workspaces.get(name)
        before = nudging_of(workspace)
        eventually(
            lambda: thread.submit(engine.visit, workspace).result() and nudging_of(workspace) != before
        )
