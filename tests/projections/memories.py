"""Memory's part of a history: messages in any order, the lane at any moment, and erasures."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cache

from hypothesis import strategies as st

from mindscape.application.memory.erasing import erase_content
from mindscape.application.memory.remembering import messages_keyed
from mindscape.bootstrap import make_lane
from mindscape.settings import Settings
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


@st.composite
def memory_steps(draw, moments):
    """In their order, which the rest of a history is woven into."""
    numbers = st.integers(0, len(TEXTS) - 1)
    remembered = st.builds(Remember, numbers, moments, st.sampled_from([None, None, None, "other"]))
    steps = [*draw(st.lists(remembered, min_size=2, max_size=5)), Work()]
    return steps + draw(
        st.lists(st.one_of(st.builds(Erase, numbers), remembered, st.just(Work())), max_size=3)
    )
