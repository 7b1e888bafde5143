import asyncio
from datetime import datetime
from enum import StrEnum
from typing import Annotated

import strawberry

from mindscape.domain.instants import from_micros
from mindscape.domain.organisms import OrganismState, Zone
from mindscape.graphql.caller import caller_of
from mindscape.graphql.connections import After, Before, Connection, First, Last, window
from mindscape.graphql.describing import argument, describe_enum, described, object_type, resolver
from mindscape.graphql.health import HealthReads
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.steps import Kinds, Statistics, Step, statistics_of, step_connection
from mindscape.graphql.view import View
from mindscape.projections.organisms import queries
from mindscape.projections.organisms.currents import MOST_COUNTED, currents
from mindscape.projections.organisms.steps import Choice


class OrganismKind(StrEnum):
    AGENT = "agent"
    SERVICE = "service"


describe_enum(
    OrganismKind,
    "How an organism came to be known.",
    AGENT="A span names it as its agent, or it has asked to act.",
    SERVICE="It is the service.name of spans, or reports by itself.",
)
describe_enum(
    Zone,
    "Where an organism lives: where it registered, or else where its spans suggest.",
    LISTENING="It takes requests or messages, and calls no model.",
    THINKING="It is an agent, or calls models.",
    ACTING="It does other work.",
)
describe_enum(
    OrganismState,
    "What an organism is doing at the instant viewed.",
    IDLE="Nothing, or it has gone silent.",
    ACTIVE="It says so; or a span of it is running, or ended or arrived in the last three seconds.",
    PROCESSING="The same, when that span is a model call.",
    WAITING="An action of it is pending; or it says so; or it paused for a person, and nothing has followed.",
    BLOCKED="It says so; or its last span failed, within the last minute.",
)


@object_type
class Organism:
    """An agent or a service that has been seen in traces, or a process that reports or asks to act."""

    id: strawberry.ID = described("The same at every instant.")
    name: str = described("The agent's name, the service's, or the one that it reports under.")
    kind: OrganismKind = described("How it came to be known.")
    own: bool = described("Whether it is one of Mindscape's own processes.")
    registered: bool = described("Whether it has introduced itself.")
    label: str = described("What to call it on screen: as registered, or else its name.")
    description: str | None = described("What it is for.")
    zone: Zone = described("Where it lives.")
    creature: str | None = described("How it asks to be drawn, such as `kraken`.")
    connections: list[str] = described("The names of the organisms that it says it feeds.")
    overrides: list[str] = described("What it says a person may tell it, such as `skip`.")
    always_on: bool = described("Whether it should be heard from even while idle.")
    state: OrganismState = described("What it is doing.")
    silent: bool = described("It stopped reporting while at work or always on. Its state is then IDLE.")
    paused: bool = described("A pause has been sent to it, and no resume since.")
    since: datetime | None = described("When it came into this state; null if it has done nothing yet.")
    dormant: bool = described("It is not set up, and `waitingFor` says how to wake it.")
    metric: str | None = described("Its current or last work in a few words, such as `search · 120 ms`.")
    sub_label: str | None = described("What it works on or with.")
    progress: float | None = described("From 0 to 1.")
    reasoning: str | None = described("Why it is in this state.")
    waiting_for: str | None = described("What it needs in order to go on.")
    last_active_at: datetime | None = described(
        "Its last state or span; the instant viewed, during a span whose end is known."
    )
    trace_id: strawberry.ID | None = described("The trace that its state comes from.")
    dropped: BigInt = described("How many items its client has had to drop, in all.")
    view: strawberry.Private[View]

    @resolver
    async def steps(
        self,
        kinds: Kinds = None,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[Step]:
        """Its steps and other spans, newest first."""
        chosen = window(self.view.settings, first, after, last, before)
        return await step_connection(self.view, Choice(self.name, kinds), chosen)

    @resolver
    async def statistics(
        self,
        window_seconds: Annotated[int, argument("How far before the instant to look.")] = 3600,
        kinds: Kinds = None,
    ) -> Statistics:
        """How many of its spans ended lately, how many failed, and how long they took."""
        return await statistics_of(self.view, Choice(self.name, kinds), window_seconds)


def _time(micros: int | None) -> datetime | None:
    return None if micros is None else from_micros(micros)


def organism_type(view: View, organism: queries.Organism) -> Organism:
    condition, registration = organism.condition, organism.registration
    dormant = registration is not None and registration.dormant and condition.state is OrganismState.IDLE
    return Organism(
        id=strawberry.ID(organism.name),
        name=organism.name,
        kind=OrganismKind.AGENT if organism.is_agent else OrganismKind.SERVICE,
        own=organism.own,
        registered=registration is not None,
        label=organism.words.label or organism.name,
        description=organism.words.description,
        zone=organism.zone,
        creature=registration.creature if registration else None,
        connections=list(registration.connections if registration else ()),
        overrides=list(registration.overrides if registration else ()),
        always_on=registration is not None and registration.always_on,
        state=condition.state,
        silent=condition.silent,
        paused=organism.paused,
        since=_time(condition.since),
        metric=condition.metric,
        sub_label=condition.sub_label,
        progress=condition.progress,
        reasoning=condition.reasoning,
        dormant=dormant,
        waiting_for=organism.words.waiting_for if dormant else condition.waiting_for,
        last_active_at=_time(organism.last_active),
        trace_id=None if condition.trace_id is None else strawberry.ID(condition.trace_id),
        dropped=BigInt(organism.dropped),
        view=view,
    )


@object_type
class Current:
    """Work that passes from one organism to another."""

    source: strawberry.ID = described("The organism that gives.")
    target: strawberry.ID = described("The organism that takes.")
    declared: bool = described("The source registered the target among its connections.")
    observed: bool = described("A span of the target has been seen below a span of the source.")
    flowing: bool = described(
        "It is declared and its source is at work, or the target has just taken work or is still at it."
    )
    bottleneck: bool = described("It has flowed for ten seconds, but its target is idle and took nothing.")
    recent_count: int = described(f"Hand-overs seen in the last ten minutes, up to {MOST_COUNTED}.")
    last_seen_at: datetime | None = described("The latest hand-over.")
    trace_id: strawberry.ID | None = described("The trace of the latest hand-over.")


@object_type
class OrganismReads(HealthReads):
    census: strawberry.Private[asyncio.Future[list[queries.Organism]] | None] = None

    @resolver
    async def organisms(self, info: strawberry.Info) -> list[Organism]:
        """Every organism seen so far, by name."""
        return [organism_type(self.view, organism) for organism in await self._census(info)]

    @resolver
    async def organism(
        self, info: strawberry.Info, id: Annotated[strawberry.ID, argument("Its name.")]
    ) -> Organism | None:
        """One organism; null if it has not been seen."""
        found = (organism for organism in await self._census(info) if organism.name == id)
        return next((organism_type(self.view, organism) for organism in found), None)

    @resolver
    async def currents(self, info: strawberry.Info) -> list[Current]:
        """Every current whose two organisms have been seen, by source and then target."""
        return [
            Current(
                source=strawberry.ID(current.source),
                target=strawberry.ID(current.target),
                declared=current.declared,
                observed=(traffic := current.traffic) is not None,
                flowing=current.flowing,
                bottleneck=current.bottleneck,
                recent_count=traffic.recent if traffic else 0,
                last_seen_at=from_micros(traffic.last_at) if traffic else None,
                trace_id=strawberry.ID(traffic.last_trace_id) if traffic else None,
            )
            for current in await currents(self.view.snapshot, await self._census(info))
        ]

    @resolver
    async def steps(
        self,
        kinds: Kinds = None,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[Step]:
        """The steps and other spans of all organisms, newest first."""
        chosen = window(self.view.settings, first, after, last, before)
        return await step_connection(self.view, Choice(None, kinds), chosen)

    async def _census(self, info: strawberry.Info) -> list[queries.Organism]:
        """Taken once for all the fields of a mind."""
        if self.census is None:
            self.census = asyncio.ensure_future(
                caller_of(info).services.follower.organisms(self.view.snapshot)
            )
        return await self.census
