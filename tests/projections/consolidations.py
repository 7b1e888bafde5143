"""Consolidation's deeds for the time-travel law. They are made up, since the step would fold the log."""

from dataclasses import dataclass
from uuid import uuid4

from mindscape.application.memory.remembering import messages_keyed
from mindscape.domain.events import OBSERVED, SYSTEM, Event
from mindscape.domain.memory.graph.naming import Namer
from mindscape.domain.memory.messages import scope_id
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.night.consolidation import events
from mindscape.domain.night.consolidation.events import Rule, Seat
from tests.support.memory import Memory, said
from tests.support.reports import time


@dataclass
class Consolidate:
    seconds: float

    def run(self, installation, workspace):
        key, at = workspace.store.key, time(self.seconds)
        scope = scope_id(key, "default")
        # No history erases this one, so some seats always stay.
        Memory(installation, object(), workspace).remember(said("Ghent is near Porto.", "tie", at=at))
        messages = list(messages_keyed(workspace, "default", ["tie", *"0123"]).values())
        namer, own = Namer(key, scope), (at.date(), scope)
        maren, ines = (namer.id(EntityKind.PERSON, name) for name in ("Maren", "Ines"))
        porto, ghent = (namer.id(EntityKind.PLACE, name) for name in ("Porto", "Ghent"))
        seats = tuple(
            Seat(id, messages[n % len(messages)]) for n, id in enumerate((maren, ines, porto, ghent))
        )
        deeds = [
            events.EntitiesPromoted(*own, (maren, porto)),
            events.CommunityFormed(*own, "c1", seats[:3]),
            events.CommunityChanged(*own, "c1", seats[3:], seats[:1]),
            events.CommunityDissolved(*own, "c1", (), seats[1:]),
            events.CommunityFormed(*own, "c2", seats),
        ]
        merge = events.DuplicateMerged(*own, porto, ghent, Rule.NAMESAKE)
        workspace.observe(
            [
                *(
                    Event(uuid4(), OBSERVED, deed, time(self.seconds + n), SYSTEM)
                    for n, deed in enumerate(deeds)
                ),
                Event(uuid4(), OBSERVED, merge, at, SYSTEM, (min(messages),), "They are one."),
            ]
        )
