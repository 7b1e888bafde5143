"""Recording glimpses and notes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from mindscape.application.prices import RateCopier
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal
from mindscape.domain.errors import Refused
from mindscape.domain.glimpses import SpanGlimpsed
from mindscape.domain.testimony import Glimpse, Note, observe


@dataclass(frozen=True)
class Recorded:
    position: int
    added: int
    known: int
    rejected: Counter[str]
    """How many, for each cause."""


def record_testimony(
    workspace: Workspace,
    rates: RateCopier,
    testimony: Iterable[Glimpse | Note],
    sender: Principal,
    nesting: int,
) -> Recorded:
    """Returns once all are committed. One that is refused costs only itself."""
    events = []
    rejected: Counter[str] = Counter()
    for each in testimony:
        try:
            events.append(observe(each, sender.actor, sender.agent, workspace.store.key, nesting))
        except Refused as refusal:
            rejected[str(refusal)] += 1
    spans = (event.payload for event in events if isinstance(event.payload, SpanGlimpsed))
    rates.copy(workspace, {(span.provider, span.model) for span in spans if span.model and span.tokens})
    appended = workspace.observe(events)
    return Recorded(appended.position, len(appended.added), len(events) - len(appended.added), rejected)
