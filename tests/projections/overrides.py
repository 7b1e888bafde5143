"""Overrides for the time-travel law: answered, left to expire, and superseded."""

from contextlib import suppress
from dataclasses import dataclass

from hypothesis import strategies as st

from mindscape.application.control.overrides import acknowledge_override, answer_override, send_override
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.overrides import Answer, Order, OverrideKind
from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause
from tests.support.reports import time


@dataclass
class Steer:
    organism: str
    kind: OverrideKind
    at: float
    replies: int

    def run(self, _, workspace):
        value = {"to": "ann"} if self.kind is OverrideKind.EDIT else None
        order = Order(organism=self.organism, kind=self.kind, note="Not now.", value=value)
        owner = Principal("owner", Role.OWNER, workspace.name)
        with suppress(Refused):
            id, _ = send_override(workspace, order, list(OverrideKind), owner, time(self.at))
            if self.replies > 0:
                acknowledge_override(workspace, self.organism, id, "k", Cause("local", time(self.at + 1)))
            if self.replies > 1:
                answer = Answer(self.replies == 2, "So it went.", 1, 2)
                answer_override(workspace, self.organism, id, answer, Cause("local", time(self.at + 2)))


@st.composite
def override_steps(draw, moments):
    kinds = st.sampled_from([OverrideKind.PAUSE, OverrideKind.RESUME, OverrideKind.SKIP])
    some = st.builds(Steer, st.sampled_from(["shop", "ada"]), kinds, moments, st.integers(0, 3))
    return [Steer("shop", OverrideKind.EDIT, draw(moments), 2), *draw(st.lists(some, max_size=4))]
