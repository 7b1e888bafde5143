"""Patterns, their uses and their reviews for the time-travel law."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import uuid4

from hypothesis import strategies as st

from mindscape.application.memory.erasing import erase_content
from mindscape.application.memory.remembering import remember
from mindscape.domain.access import Principal, Role
from mindscape.domain.events import Cause
from mindscape.domain.memory.messages import Message
from mindscape.domain.talk.patterns.library import Library
from mindscape.domain.talk.patterns.matching import Past, matches_for
from mindscape.domain.talk.patterns.pattern import Pattern, Risk, Rule
from mindscape.domain.talk.patterns.reviews import UseId, review
from mindscape.domain.talk.persona import Manner
from mindscape.domain.talk.tracks.patterns import Patterns
from mindscape.domain.talk.tracks.results import TrackEnded, TrackName, TrackOutcome, end_track
from mindscape.domain.talk.turns import Place, TurnAnswered, TurnSubmitted
from mindscape.projections.talk.patterns.library import as_changes, select_changes
from tests.support.reports import time

OWN = Pattern(
    "own", "Own", "Frets.", ("Oh dear.",), (), (Rule("Wait."),), risk=Risk.HIGH, safeguards=("No.",)
)


@dataclass
class Use:
    at: float
    confirmed: bool
    erased: bool = False

    def run(self, installation, workspace):
        owner, turn = Principal("owner", Role.OWNER, workspace.name), uuid4().hex
        now, later = Cause("owner", time(self.at)), Cause("owner", time(self.at) + timedelta(seconds=2))
        changes = select_changes(installation.services().reader.whole_log(owner))

        def library():
            return Library(workspace.store.key, (), as_changes(workspace.store.rows(changes)))

        workspace.decide_all(lambda: library().save(OWN, True, now))
        matches = matches_for(library().entries, {"own": 1}, "Oh my.", Past({}, {}), Manner.DIRECT)
        said = remember(workspace, "talk", None, [Message(text="Oh my.", key=turn)], owner, now.at, 100)
        place = Place("ab" * 16, turn, said.position)
        ended = TrackEnded(place.thread, turn, TrackName.PATTERNS, TrackOutcome.FOUND, "It always runs.")
        begun = place.event(TurnSubmitted(place.thread, turn, place.message), now)
        found = end_track(place, ended, Patterns(tuple(matches), "someone"), (), now)
        result = workspace.observe([begun, found]).position
        workspace.observe([place.event(TurnAnswered(place.thread, turn, informed_by=(result,)), later)])
        workspace.decide(lambda: review(UseId(result, 1), None, self.confirmed, later))
        workspace.decide_all(lambda: library().switch("own", self.confirmed, later))
        if self.erased:
            erase_content(workspace, [said.position], later)
            workspace.decide_all(lambda: library().remove("own", later))


def pattern_steps(moments):
    kept, erased = (st.builds(Use, moments, st.booleans(), st.just(gone)) for gone in (False, True))
    return st.tuples(erased, kept).map(list)
