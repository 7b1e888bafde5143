"""Briefings for the time-travel law."""

from dataclasses import dataclass

from hypothesis import strategies as st

from mindscape.application.morning.briefing import set_briefing_hour
from mindscape.domain.events import Cause
from tests.support.reports import time


@dataclass
class Brief:
    at: float
    hour: str

    def run(self, _, workspace):
        at = time(self.at)
        set_briefing_hour(workspace, self.hour, Cause("owner", at))
        workspace.decide(lambda: workspace.mornings().assemble(at.date(), "b" * 32, {"board": 1}, False, at))


def briefing_steps(moments):
    return st.lists(st.builds(Brief, moments, st.sampled_from(["06:30", "09:00"])), min_size=1, max_size=2)
