"""Memory's part of a history: messages in any order, the lane at any moment, and erasures."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from uuid import uuid4

from hypothesis import strategies as st

from mindscape.application.memory.erasing import erase_content
from mindscape.application.memory.remembering import messages_keyed
from mindscape.bootstrap import make_lane
from mindscape.domain.events import OBSERVED, Cause, Event
from mindscape.domain.memory.graph.correcting import Corrector, Subject
from mindscape.domain.memory.graph.curation import Curation, Triple
from mindscape.domain.memory.graph.naming import Namer
from mindscape.domain.memory.lane import ReprocessRequested
from mindscape.domain.memory.messages import scope_id
from mindscape.domain.memory.readings import EntityKind
from mindscape.projections.traces.turns import OBSERVATIONS
from mindscape.settings import Settings
from tests.projections.consolidations import Consolidate
from tests.support.installation import CAUSE
from tests.support.memory import Memory, said
from tests.support.otlp import NOON

TEXTS = [
    "I live in Porto.",
    "I moved to Ghent yesterday, and I promised Ines a needle.",
    "Ines works at Orla. She runs every morning.",
    "We decided to use Postgres. I am so happy.",
]


@cache
def _lane(installation):
    return make_lane(installation.storage, Settings())


def memory_of(installation, workspace):
    return Memory(installation, _lane(installation), workspace)


@dataclass
class Remember:
    number: int
    seconds: float
    scope: str | None

    def run(self, installation, workspace):
        message = said(
            TEXTS[self.number], str(self.number), "Maren", at=NOON + timedelta(seconds=self.seconds)
        )
        memory_of(installation, workspace).remember(message, scope=self.scope)


@dataclass
class Work:
    def run(self, installation, workspace):
        lane = _lane(installation)
        while lane.turn(workspace, calm=True):
            pass


@dataclass
class Erase:
    number: int

    def run(self, _, workspace):
        erase_content(workspace, messages_keyed(workspace, "default", [str(self.number)]).values(), CAUSE)


@dataclass
class EraseSpans:
    """Parts of spans, notes and states, so that every field is also asked about erased ones."""

    every: int

    def run(self, _, workspace):
        topics = [*OBSERVATIONS, "organism.state_reported", "organism.registered"]
        found = workspace.store.select_notifications(None, 1000, topics=topics)
        erase_content(workspace, [each.id for each in found[:: self.every]], CAUSE)


@dataclass
class Correct:
    """Decided here and not through the API, which would fold the log before the test does."""

    action: str
    seconds: float

    def run(self, _, workspace):
        key, cause = workspace.store.key, Cause("owner", NOON + timedelta(seconds=self.seconds))
        namer = Namer(key, scope_id(key, "default"))
        decide = Corrector(namer, "default", Curation(), cause, uuid4())
        maren, ines = (
            Subject(namer.id(EntityKind.PERSON, n), EntityKind.PERSON, n) for n in ("Maren", "Ines")
        )
        messages = tuple(messages_keyed(workspace, "default", "0123").values())
        events = {
            "merge": decide.merge(ines, maren),
            "rename": decide.rename(maren, "Maren Holt", ()),
            "pin": decide.pin(ines, True),
            "retract": decide.retract(Triple(maren.id, "lives_in", namer.id(EntityKind.PLACE, "Ghent"))),
            "reprocess": Event(uuid4(), OBSERVED, ReprocessRequested(messages), cause.at, cause.actor),
        }
        workspace.observe([events[self.action]])


@st.composite
def memory_steps(draw, moments):
    """In their order, which the rest of a history is woven into."""
    numbers = st.integers(0, len(TEXTS) - 1)
    remembered = st.builds(Remember, numbers, moments, st.sampled_from([None, None, None, "other"]))
    steps = [*draw(st.lists(remembered, min_size=2, max_size=5)), Work()]
    actions = st.sampled_from(["merge", "rename", "pin", "retract"])
    steps += draw(st.lists(st.builds(Correct, actions, moments), min_size=1, max_size=3))
    steps.append(Consolidate(draw(moments)))
    steps += draw(st.sampled_from([[Correct("reprocess", 0), Work()], []]))
    steps += draw(st.lists(st.builds(EraseSpans, st.integers(2, 5)), max_size=1))
    return steps + draw(
        st.lists(st.one_of(st.builds(Erase, numbers), remembered, st.just(Work())), max_size=3)
    )
