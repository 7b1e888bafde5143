"""The narration, from the organisms as they stand."""

from collections.abc import Sequence

from mindscape.domain.instants import MINUTE
from mindscape.domain.talk.narration import Doing, narrate
from mindscape.domain.talk.replies import Part
from mindscape.domain.talk.selection import Kind, key_of
from mindscape.projections.consulted import consulted
from mindscape.projections.organisms.queries import Organism
from mindscape.projections.snapshot import Snapshot


def narration_of(snapshot: Snapshot, organisms: Sequence[Organism]) -> list[Part]:
    cast = [
        Doing(
            it.name, it.words.label or it.name, it.is_agent, it.own, it.condition, it.last_active, it.paused
        )
        for it in organisms
    ]
    parts = narrate(cast, snapshot.now)
    snapshot.expire_by(snapshot.now + MINUTE)
    named = {part.about for part in parts}
    consulted(source for it in organisms if key_of(Kind.ORGANISM, it.name) in named for source in it.sources)
    return parts
