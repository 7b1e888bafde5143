"""Meditations for the time-travel law. They have no tables, so one of each event will do."""

from contextlib import suppress
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from hypothesis import strategies as st

from mindscape.application.meditation import deciding
from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause
from mindscape.domain.instants import to_micros
from mindscape.domain.meditation.findings import Evidence, Finding, Teaching, finding_event, proof_of
from mindscape.domain.meditation.history import History
from mindscape.domain.meditation.kinds import Layer
from mindscape.domain.meditation.lessons.learning import Learnt
from mindscape.domain.meditation.lessons.lesson import Occurrence, Origin
from mindscape.domain.meditation.practice import Ending, MeditationEnded, Occasion
from mindscape.domain.meditation.proposing import Conclusions
from tests.support.reports import time


@dataclass
class Meditate:
    at: float

    def run(self, _, workspace):
        cause, id = Cause("owner", time(self.at)), "d" * 32
        workspace.decide(lambda: workspace.practice().begin(id, Occasion.ASKED, cause.at, ZoneInfo("UTC"), 1))
        words = {"topic": "lesson", "agent": "ada", "title": "Again", "detail": "Twice.", "stake": 1}
        proof, teaching = proof_of([Evidence((1,), 0, "Once")]), Teaching(rule="Look first.")
        found = Finding(layer=Layer.BEHAVIOUR, proof=proof, teaching=teaching, **words)
        position = workspace.observe([finding_event(id, 0, found, cause)]).position
        drawn = Conclusions(
            workspace.changes(), History(now=to_micros(cause.at), after=0, keyed=str), id, cause
        )
        once = [Occurrence(1, 0, "a")]
        drawn.note(
            Learnt(finding=found, origin=Origin.FAILURE, occurrences=once, projects=(), known=None), position
        )
        ended = MeditationEnded(workspace.practice().running, Ending.WHOLE, 5, (position,))
        workspace.decide_all(lambda: [*drawn.events, workspace.practice().end(ended, {}, cause.at)])
        with suppress(Refused):
            deciding.decline(workspace, 1, Cause("owner", time(self.at + 2)))


def meditation_steps(moments):
    return st.lists(st.builds(Meditate, moments), min_size=1, max_size=1)
