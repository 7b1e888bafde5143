"""The dream diary."""

from datetime import date, datetime
from typing import Annotated

import strawberry

from mindscape.domain.instants import from_micros
from mindscape.domain.night.deeds import Count
from mindscape.domain.night.diary import MOST_DAYS, Entry, Visit
from mindscape.graphql.describing import argument, described, object_type, resolver
from mindscape.graphql.memory.view import MemoryView
from mindscape.graphql.night.counts import DreamCount, count_type
from mindscape.graphql.view import View
from mindscape.projections.night.diary import diary_entries, entries_between, narrative_of


@object_type
class NightRound:
    """One pass of the Nightly Garden over its steps."""

    trace_id: strawberry.ID = described("Its trace has each step, and any failure.")
    started_at: datetime = described("When it began.")
    ended_at: datetime | None = described("Null while it runs.")
    scheduled: bool = described("Whether it fell due by the clock, and was not only asked for.")


@object_type
class Dream:
    """The diary's entry for one local day. It tells of recorded events, and of nothing else."""

    memory: strawberry.Private[MemoryView]
    entry: strawberry.Private[Entry]

    day: date = described("In the workspace's time zone at the time.")
    summary: str = described("Computed from the counts.")
    quiet: bool = described("Whether nothing was done but a backup.")
    counts: list[DreamCount] = described(
        "Those above zero. They stay as they are after an erasure or an undo."
    )
    rounds: list[NightRound] = described("The earliest first. They add up to this one entry.")

    @resolver
    def count(self, kind: Annotated[Count, argument("Which.")]) -> DreamCount | None:
        """One of them, to page through; null if it is zero."""
        return next((each for each in self.counts if each.kind is kind), None)

    @resolver
    async def narrative(self) -> str | None:
        """A language model's telling. If one is on, the first reading asks for it, and a later one has it."""
        snapshot, services = self.memory.snapshot, self.memory.services
        narrative = await narrative_of(snapshot, self.entry)
        if (
            narrative is None
            and services.narrator
            and snapshot.at is None
            and not self.memory.reader.only_looks
        ):
            services.narrator.consider(services.workspaces.get(snapshot.workspace), self.entry)
        return narrative


def dream_type(entry: Entry, memory: MemoryView) -> Dream:
    return Dream(
        memory=memory,
        entry=entry,
        day=entry.day,
        summary=entry.summary,
        quiet=entry.quiet,
        counts=[count_type(memory, entry.day, kind, number) for kind, number in entry.counts.items()],
        rounds=[_round_type(visit) for visit in entry.rounds],
    )


def _round_type(visit: Visit) -> NightRound:
    return NightRound(
        trace_id=strawberry.ID(visit.trace_id),
        started_at=from_micros(visit.began_us),
        ended_at=None if visit.ended_us is None else from_micros(visit.ended_us),
        scheduled=visit.scheduled,
    )


@object_type
class DreamReads:
    view: strawberry.Private[View]
    memory: strawberry.Private[MemoryView]

    @resolver
    async def dreams(
        self,
        days: Annotated[
            int, argument(f"So many days, ending with the latest entry. Clamped to 1 to {MOST_DAYS}.")
        ] = 7,
    ) -> list[Dream]:
        """The dream diary, newest first. A day without a night has no entry."""
        entries = await diary_entries(self.view.snapshot, max(1, min(days, MOST_DAYS)))
        return [dream_type(entry, self.memory) for entry in entries]

    @resolver
    async def dream(self, day: Annotated[date, argument("A local day.")]) -> Dream | None:
        """One entry; null if no night of that day has ended."""
        entries = await entries_between(self.view.snapshot, day.toordinal(), day.toordinal())
        return dream_type(entries[0], self.memory) if entries else None
