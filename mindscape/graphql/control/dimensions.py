"""The twelve dimensions, as they are read."""

import asyncio
from datetime import datetime
from functools import partial
from typing import Annotated

import strawberry

from mindscape.domain.control.dimensions import DIMENSIONS, WINDOW, Aspect, Direction
from mindscape.domain.instants import from_micros
from mindscape.graphql.connections import After, Before, Connection, First, Last, connection, window
from mindscape.graphql.control.actions import Action, action_in
from mindscape.graphql.describing import argument, describe_enum, described, object_type, resolver
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.view import View
from mindscape.projections.control.dimensions import (
    Change,
    dimension_change_count,
    dimension_changes,
    present_tally,
    watch_for_lapses,
)

describe_enum(
    Aspect,
    "Which of the twelve dimensions.",
    name="DimensionKey",
    **{aspect.name: definition.question for aspect, definition in DIMENSIONS.items()},
)
describe_enum(
    Direction,
    "Whose trust in whom.",
    name="TrustDirection",
    OWNER_TO_AGENT="What the owner can expect of the agent.",
    AGENT_TO_OWNER="What the agent can expect of the owner.",
)

Agent = Annotated[str, argument("Whose.")]


@object_type
class DimensionChange:
    """One mark for or against a dimension, with its cause and what it did to the value."""

    at: datetime = described("When it began to count.")
    position: BigInt = described("Of the event that caused it. For a lapse, of the one that began the wait.")
    favourable: bool = described("Whether it counts for the dimension.")
    lapse: bool = described("Whether a wait ran out, which no event records.")
    cause: str = described("What happened, in words.")
    previous_value: float | None = described("The value before; null for the first evidence.")
    value: float | None = described("The value afterwards.")
    override_id: strawberry.ID | None = described("The override that it is about: see `override`.")
    view: strawberry.Private[View]
    action_id: strawberry.Private[str | None]

    @resolver
    async def action(self) -> Action | None:
        """The action that it is about; null for an override or a tier."""
        return await action_in(self.view, self.action_id)


@object_type
class Dimension:
    """One side of how an owner and an agent get on: a share of recorded cases. It bears on no tier."""

    key: Aspect = described("Which.")
    title: str = described("Its name, for people.")
    direction: Direction = described("Whose trust in whom.")
    question: str = described("What it answers.")
    formula: str = described("How it is counted.")
    value: float | None = described("`favourable` divided by `cases`; null while there is no evidence.")
    favourable: int = described("The cases that count for it.")
    cases: int = described(f"Those among its latest {WINDOW} marks, each counted once, by its last.")
    view: strawberry.Private[View]
    agent: strawberry.Private[str]

    @resolver
    async def changes(
        self, first: First = None, after: After = None, last: Last = None, before: Before = None
    ) -> Connection[DimensionChange]:
        """Every mark that it has had, newest first."""
        which = self.view.snapshot, self.agent, self.key
        page = await dimension_changes(*which, window(self.view.settings, first, after, last, before))
        changes = [_change_type(self.view, self.key, change) for _, change in page.entries]
        return connection(page, changes, partial(dimension_change_count, *which))


def _change_type(view: View, aspect: Aspect, change: Change) -> DimensionChange:
    mark, words = change.mark, DIMENSIONS[aspect]
    cause = words.lapsed if mark.lapse else words.favourable if mark.favourable else words.unfavourable
    assert cause is not None
    return DimensionChange(
        at=from_micros(mark.at_us),
        position=BigInt(mark.position),
        favourable=mark.favourable,
        lapse=mark.lapse,
        cause=cause,
        previous_value=change.before.value,
        value=change.after.value,
        override_id=None if mark.override_id is None else strawberry.ID(str(mark.override_id)),
        view=view,
        action_id=mark.action_id,
    )


async def _dimension_type(view: View, agent: str, aspect: Aspect) -> Dimension:
    await view.once(("lapses", agent), partial(watch_for_lapses, view.snapshot, agent))
    counted, definition = await present_tally(view.snapshot, agent, aspect), DIMENSIONS[aspect]
    return Dimension(
        key=aspect,
        title=definition.title,
        direction=definition.direction,
        question=definition.question,
        formula=definition.formula,
        value=counted.value,
        favourable=counted.favourable,
        cases=counted.cases,
        view=view,
        agent=agent,
    )


@object_type
class DimensionReads:
    view: strawberry.Private[View]

    @resolver
    async def dimensions(self, agent: Agent) -> list[Dimension]:
        """All twelve: seven from the owner to the agent, then five back."""
        return await asyncio.gather(*(_dimension_type(self.view, agent.strip(), each) for each in DIMENSIONS))

    @resolver
    async def dimension(self, agent: Agent, key: Annotated[Aspect, argument("Which.")]) -> Dimension:
        """One of the twelve."""
        return await _dimension_type(self.view, agent.strip(), key)
