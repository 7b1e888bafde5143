"""One turn as all who work on it know it: the reply, its tools, and the tracks."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from mindscape.application.clock import now
from mindscape.application.memory.journal import Journal
from mindscape.application.services import Services
from mindscape.application.talk.parlour import Parlour
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal
from mindscape.domain.events import Cause
from mindscape.domain.memory.classifier import classify_text
from mindscape.domain.memory.messages import scope_id
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.talk.crisis import Crisis
from mindscape.domain.talk.persona import Manner
from mindscape.domain.talk.tracks.context import SharedContext
from mindscape.domain.talk.turns import Place
from mindscape.domain.wording import dollars
from mindscape.projections.snapshot import Snapshot


@dataclass(frozen=True)
class Exchange:
    """An earlier turn of the thread."""

    message: int
    said: str
    answer: int | None = None
    answered: str | None = None


@dataclass(kw_only=True)
class Occasion:
    services: Services
    asker: Principal
    """Whose rights a tool may use."""
    reader: Principal
    """The asker, under the model's ceiling if a model will be shown what is read."""
    snapshot: Snapshot
    """The reader's present, from just before the turn's own message."""
    place: Place
    """For a `Question`, its message has no position until that is `stored`."""
    span: str
    """The id of the trace's root."""
    scope: str
    """Where memories are looked for."""
    text: str
    began: datetime
    crisis: Crisis
    manner: Manner
    history: Sequence[Exchange]
    """The oldest first."""
    context: SharedContext
    """What earlier turns' tracks have left."""
    is_outside: bool = False

    @property
    def parlour(self) -> Parlour:
        return parlour_of(self.services)

    @property
    def workspace(self) -> Workspace:
        return self.services.workspaces.get(self.asker.workspace)

    @property
    def scope_id(self) -> str:
        return scope_id(self.workspace.store.key, self.scope)

    @cached_property
    def level(self) -> Sensitivity:
        """Of the text, which the lane has yet to classify."""
        return classify_text(self.text).level

    def cause(self) -> Cause:
        return Cause(self.asker.actor, max(self.began, now()))

    def journal(self) -> Journal:
        return Journal(self.workspace, bulk=False, trace=self.place.turn)

    async def overspent(self) -> str | None:
        """Why no model may be called now, if that is so."""
        budget = self.services.settings.talk_daily_usd
        if await asyncio.to_thread(self.parlour.purses.spent, self.workspace, now()) < budget:
            return None
        return f"Today's budget of {dollars(budget)} is spent (MINDSCAPE_TALK_DAILY_USD)."


def parlour_of(services: Services) -> Parlour:
    assert services.parlour is not None
    return services.parlour


def under_ceiling(asker: Principal, ceiling: Sensitivity, conversation: str | None = None) -> Principal:
    """For a model. It is shown what the asker has said in this conversation, and what holds no message."""
    own = asker.clearance
    if own.ceiling is not None and own.ceiling.rank <= ceiling.rank:
        return asker
    lowered = replace(own, actor=asker.actor, ceiling=ceiling, unlevelled=own.is_full, for_model=own.is_full)
    return replace(asker, clearance=replace(lowered, conversation=conversation if own.is_full else None))
