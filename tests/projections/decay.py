"""Archivings and uses, at instants in any order."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import uuid4

from hypothesis import strategies as st

from mindscape.application.memory.remembering import messages_keyed
from mindscape.domain.events import Cause
from mindscape.domain.instants import to_micros
from mindscape.domain.memory.graph.naming import Namer
from mindscape.domain.memory.messages import scope_id
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.night.salience import Archiving, renewals
from tests.support.otlp import NOON


@dataclass
class Fade:
    """The line is drawn within the history, which is too short for anything to fade by itself."""

    archived: float
    line: float
    renewed: float

    def run(self, _, workspace):
        key, scope = workspace.store.key, scope_id(workspace.store.key, "default")
        archived, line, renewed = (
            NOON + timedelta(seconds=s) for s in (self.archived, self.line, self.renewed)
        )
        messages = sorted(messages_keyed(workspace, "default", "0123").values()) or [1]
        people = [Namer(key, scope).id(EntityKind.PERSON, name) for name in ("Ines", "Maren")]
        night = Archiving(archived.date(), scope, to_micros(line), Cause("mindscape", archived))
        used = renewals(scope, messages[:1], Cause("owner", renewed), uuid4())
        workspace.observe([*night.messages(messages), *night.entities(people), *used])


def decay_steps(moments):
    return st.lists(st.builds(Fade, moments, moments, moments), min_size=1, max_size=2)
