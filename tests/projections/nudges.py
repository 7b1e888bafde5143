"""Promises, habits and nudges for the time-travel law. Nothing here may fold the log before the test does."""

from dataclasses import dataclass
from datetime import time as hour
from datetime import timedelta
from zoneinfo import ZoneInfo

from hypothesis import strategies as st

from mindscape.application.morning.commands import mark_habit, mark_promise, set_manners
from mindscape.application.morning.nudging import Round
from mindscape.domain.events import Cause
from mindscape.domain.memory.graph.naming import Namer
from mindscape.domain.memory.messages import scope_id
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.morning.marks import HabitMarked, PromiseMarked, Settlement
from mindscape.domain.morning.rhythms import Rhythm
from mindscape.domain.morning.streaks import review
from mindscape.projections.morning.nudges import Agenda, Matter
from mindscape.projections.morning.promises import Promise, PromiseStatus
from tests.projections.memories import Work, memory_of
from tests.support.memory import said
from tests.support.otlp import NOON
from tests.support.reports import time

TEXTS = {
    "intend": "I'll send Ines the report today. I'll call the bank today. I go for a walk every morning.",
    "keep": "Went for my morning walk. I called the bank.",
}
TODAY = NOON.date()


@dataclass
class Intend:
    key: str
    at: float

    def run(self, installation, workspace):
        memory_of(installation, workspace).remember(said(TEXTS[self.key], self.key, at=time(self.at)))


@dataclass
class Tend:
    nudged_at: float
    marked_at: float

    def run(self, installation, workspace):
        scope = scope_id(workspace.store.key, "default")
        namer, cause = Namer(workspace.store.key, scope), Cause("owner", time(self.marked_at))
        message, matters = memory_of(installation, workspace).position("intend"), {}
        for name in ("send Ines the report", "call the bank"):
            id = namer.id(EntityKind.PROMISE, name)
            promise = Promise(id, scope, name, "User", True, message, 0, TODAY, 0, PromiseStatus.OPEN, None)
            matter = Matter(promise, TODAY, 0)
            matters[matter.nudge.id] = matter
        Round(workspace, installation.storage.views, ZoneInfo("UTC"), time(self.nudged_at)).run(
            Agenda({}, matters), 0
        )
        walk = namer.id(EntityKind.HABIT, "go for a walk every morning")
        mark_promise(workspace, PromiseMarked(id, message, Settlement.DROPPED), cause)
        mark_habit(workspace, HabitMarked(walk, TODAY - timedelta(days=1), True), TODAY, cause)
        set_manners(workspace, {"quiet_from": hour(23), "speaker": "Maren"}, cause)
        deeds = review(scope, walk, Rhythm(), [TODAY - timedelta(days=1)], TODAY)
        workspace.observe(deed.event(cause) for deed in deeds)


@st.composite
def nudge_steps(draw, moments):
    """In their order."""
    said = [Intend(key, draw(moments)) for key in TEXTS]
    return [*said, Work(), Tend(draw(moments), draw(moments))]
