"""Nights for the time-travel law: rounds, some of them unfinished, with deeds and a narrative."""

from dataclasses import dataclass
from uuid import uuid4
from zoneinfo import ZoneInfo

from hypothesis import strategies as st

from mindscape.domain.backups.deeds import BackupMade
from mindscape.domain.events import OBSERVED, Cause, Event
from mindscape.domain.night.deeds import Count
from mindscape.domain.night.diary import Entry
from mindscape.domain.night.narratives import narrate
from mindscape.domain.night.upkeep import Derived, MessagesReindexed, MessagesRepaired
from tests.support.reports import time


@dataclass
class Tend:
    at: float
    ends: bool

    def run(self, _, workspace):
        cause, head = Cause("mindscape", time(self.at)), workspace.store.max_notification_id()
        workspace.decide(lambda: workspace.garden().request(cause))
        workspace.decide(lambda: workspace.garden().begin(cause.at, ZoneInfo("UTC"), None, f"{head:032x}"))
        day, some = workspace.garden().running.begun.day, (head, head // 2)
        deeds = [MessagesReindexed(day, some), MessagesRepaired(day, Derived.KEYWORDS, some[:1])]
        deeds.append(BackupMade(day, head, 80_000))
        workspace.observe(Event(uuid4(), OBSERVED, deed, time(self.at + 1), cause.actor) for deed in deeds)
        if self.ends:
            workspace.decide(lambda: workspace.garden().end(time(self.at + 2)))
            entry = Entry(day, [], {Count.REINDEXED: 2, Count.REPAIRED: 1, Count.BACKUPS: 1})
            workspace.observe(
                [narrate(entry, "I mended a little.", [], Cause("mindscape", time(self.at + 3)))]
            )


@st.composite
def night_steps(draw, moments):
    return [Tend(draw(moments), True), *draw(st.lists(st.builds(Tend, moments, st.booleans()), max_size=2))]
