"""Recording glimpses and notes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from mindscape.application.prices import RateCopier
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal
from mindscape.domain.errors import Refused
from mindscape.domain.testimony import Glimpse, Note, observe


@dataclass(frozen=True)
class Recorded:
    position: int
    added: int
    known: int
    refusals: dict[int, str]
    """The cause, by the place among what was offered."""

    @property
    def rejected(self) -> Counter[str]:
        """How many, for each cause."""
        return Counter(self.refusals.values())


def record_testimony(
    workspace: Workspace,
    rates: RateCopier,
    testimony: Iterable[Glimpse | Note],
    sender: Principal,
    nesting: int,
) -> Recorded:
    """Returns once all are committed. One that is refused costs only itself."""
    events = []
    refusals = {}
    for number, each in enumerate(testimony):
        try:
            events.append(observe(each, sender.actor, sender.agent, workspace.store.key, nesting))
        except Refused as refusal:
            refusals[number] = str(refusal)
    rates.copy_for(workspace, (event.payload for event in events))
    appended = workspace.observe(events)
    return Recorded(appended.position, len(appended.added), len(events) - len(appended.added), refusals)
