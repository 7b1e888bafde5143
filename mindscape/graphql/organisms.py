from datetime import datetime
from enum import StrEnum

import strawberry

from mindscape.domain.instants import from_micros
from mindscape.domain.organisms import OrganismState, Zone
from mindscape.graphql.describing import describe_enum, described, object_type, resolver
from mindscape.graphql.view import View
from mindscape.projections.organisms import queries


class OrganismKind(StrEnum):
    AGENT = "agent"
    SERVICE = "service"


describe_enum(
    OrganismKind,
    "How an organism came to be known.",
    AGENT="A span names it as its agent.",
    SERVICE="It is the service.name of spans.",
)
describe_enum(
    Zone,
    "Where an organism lives.",
    LISTENING="It takes requests or messages, and calls no model.",
    THINKING="It is an agent, or calls models.",
    ACTING="It does other work.",
)
describe_enum(
    OrganismState,
    "What an organism is doing at the instant viewed.",
    IDLE="Nothing.",
    ACTIVE="A span of it is running, or ended or arrived in the last three seconds.",
    PROCESSING="The same, when that span is a model call.",
    WAITING="It paused for a person, and has begun nothing since.",
    BLOCKED="Its last span failed, within the last minute.",
)


@object_type
class Organism:
    """An agent or a service that has been seen in traces."""

    id: strawberry.ID = described("The same at every instant.")
    name: str = described("The agent's name, or the service's.")
    kind: OrganismKind = described("How it came to be known.")
    zone: Zone = described("Where it lives.")
    state: OrganismState = described("What it is doing.")
    metric: str | None = described("Its current or last work in a few words, such as `search · 120 ms`.")
    reasoning: str | None = described("One sentence on why it is in this state.")
    last_active_at: datetime | None = described(
        "The end of its last span, or the instant viewed while one runs."
    )
    trace_id: strawberry.ID | None = described("The trace that its state comes from.")


def organism_type(organism: queries.Organism) -> Organism:
    condition = organism.condition
    return Organism(
        id=strawberry.ID(organism.name),
        name=organism.name,
        kind=OrganismKind.AGENT if organism.is_agent else OrganismKind.SERVICE,
        zone=organism.zone,
        state=condition.state,
        metric=condition.metric,
        reasoning=condition.reasoning,
        last_active_at=None if organism.last_active is None else from_micros(organism.last_active),
        trace_id=None if condition.work is None else strawberry.ID(condition.work.trace_id),
    )


@object_type
class OrganismReads:
    view: strawberry.Private[View]

    @resolver
    async def organisms(self) -> list[Organism]:
        """Every agent and service seen so far, by name."""
        return [organism_type(organism) for organism in await queries.organisms(self.view.snapshot)]
