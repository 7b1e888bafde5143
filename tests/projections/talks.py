"""Turns and personas for the time-travel law."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import uuid4

from hypothesis import strategies as st

from mindscape.application.memory.remembering import remember
from mindscape.domain.access import Principal, Role
from mindscape.domain.events import Cause
from mindscape.domain.memory.messages import Message
from mindscape.domain.talk.persona import PERSONA_ID, set_persona
from mindscape.domain.talk.replies import Part, Reply
from mindscape.domain.talk.tracks.reasoning import Insight, Insights
from mindscape.domain.talk.tracks.results import TrackEnded, TrackName, TrackOutcome, end_track
from mindscape.domain.talk.turns import Place, Setting, TurnAnswered, TurnAsked, thread_named
from tests.support.reports import time


@dataclass
class Talk:
    at: float

    def run(self, _, workspace):
        asked, turn = Cause("owner", time(self.at)), uuid4().hex
        later, owner = (
            Cause("owner", asked.at + timedelta(seconds=2)),
            Principal("owner", Role.OWNER, workspace.name),
        )
        kept = remember(workspace, "talk", None, [Message(text="Why?", key=turn)], owner, asked.at, 100)
        place = Place(thread_named(workspace.store.key, "law"), turn, kept.position)
        ended = TrackEnded(place.thread, turn, TrackName.REASONING, TrackOutcome.FOUND, "It asks why.")
        workspace.observe(
            [
                place.event(TurnAsked(place.thread, turn, place.message), asked, (), Setting(), {}),
                place.event(TurnAnswered(place.thread, turn), later, body=Reply((Part("Because."),))),
                end_track(place, ended, Insights((Insight(("So.",), "Thus.", 0.7),)), (), later),
            ]
        )
        workspace.decide(lambda: set_persona(workspace.last_event(PERSONA_ID), turn, None, None, asked))


def talk_steps(moments):
    return st.lists(st.builds(Talk, moments), min_size=1, max_size=2)
