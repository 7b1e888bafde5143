"""One snapshot with its loaders. Nothing loaded outlives it, so each message of a socket starts afresh."""

from collections.abc import Awaitable, Callable, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

from strawberry.dataloader import DataLoader

from mindscape.application.once import Once
from mindscape.domain.access import Principal, Right
from mindscape.domain.prices import PriceBook
from mindscape.domain.spans import SpanBody, SpanLabel, SpanObserved
from mindscape.domain.usage import Usage
from mindscape.domain.waterfall import Row, waterfall
from mindscape.projections.control.actions import Story, action_stories
from mindscape.projections.events import bodies_at
from mindscape.projections.notes import notes_of_runs, notes_of_traces
from mindscape.projections.prices import price_book
from mindscape.projections.snapshot import AnyRow, Snapshot
from mindscape.projections.traces import content, details, runs, summaries, usage
from mindscape.projections.traces.content import Parts
from mindscape.projections.traces.places import Places, known_places
from mindscape.projections.traces.summaries import PlacedSpan
from mindscape.settings import Settings

K = TypeVar("K")
V = TypeVar("V")


class Loads:
    def __init__(self, snapshot: Snapshot, settings: Settings) -> None:
        self.snapshot = snapshot
        self.settings = settings
        self.once = Once()

    def _loader(self, load: Callable[[Snapshot, Sequence[K]], Awaitable[Sequence[V]]]) -> DataLoader[K, V]:
        return DataLoader(partial(load, self.snapshot))


class View(Loads):
    async def prices(self) -> PriceBook:
        return await self.once("prices", partial(price_book, self.snapshot))

    async def places(self) -> Places:
        return await self.once("places", partial(known_places, self.snapshot))

    @cached_property
    def traces(self) -> DataLoader[str, AnyRow | None]:
        return self._loader(summaries.trace_summaries)

    @cached_property
    def runs(self) -> DataLoader[str, AnyRow | None]:
        return self._loader(runs.run_summaries)

    @cached_property
    def run_traces(self) -> DataLoader[str, list[AnyRow]]:
        return self._loader(runs.traces_of_runs)

    @cached_property
    def run_headings(self) -> DataLoader[str, details.Heading]:
        return self._loader(details.run_headings)

    @cached_property
    def trace_changes(self) -> DataLoader[str, details.Changes]:
        return self._loader(details.trace_changes)

    @cached_property
    def run_notes(self) -> DataLoader[str, list[AnyRow]]:
        return self._loader(notes_of_runs)

    @cached_property
    def trace_notes(self) -> DataLoader[str, list[AnyRow]]:
        return self._loader(notes_of_traces)

    @cached_property
    def labels(self) -> DataLoader[Parts, SpanLabel]:
        return self._loader(content.span_labels)

    @cached_property
    def bodies(self) -> DataLoader[Parts, SpanBody]:
        return self._loader(content.span_bodies)

    @cached_property
    def event_bodies(self) -> DataLoader[int, str | None]:
        return self._loader(bodies_at)

    @cached_property
    def actions(self) -> DataLoader[str, Story | None]:
        return self._loader(action_stories)

    @cached_property
    def spans(self) -> DataLoader[Parts, SpanObserved]:
        return self._loader(content.span_payloads)

    @cached_property
    def has_orphans(self) -> DataLoader[str, bool]:
        return self._loader(summaries.have_orphans)

    @cached_property
    def waterfalls(self) -> DataLoader[str, list[Row[PlacedSpan]]]:
        async def load(ids: Sequence[str]) -> list[list[Row[PlacedSpan]]]:
            return [waterfall(spans) for spans in await summaries.spans_of_traces(self.snapshot, ids)]

        return DataLoader(load)

    @cached_property
    def trace_usage(self) -> DataLoader[str, Usage]:
        async def load(ids: Sequence[str]) -> list[Usage]:
            found = await usage.usage_of_traces(self.snapshot, await self.prices(), ids)
            return [found.get(id) or Usage() for id in ids]

        return DataLoader(load)

    @cached_property
    def run_usage(self) -> DataLoader[str, Usage]:
        async def load(ids: Sequence[str]) -> list[Usage]:
            found = await usage.usage_of_runs(self.snapshot, await self.prices(), ids)
            return [found.get(id) or Usage() for id in ids]

        return DataLoader(load)

    @cached_property
    def span_usage(self) -> DataLoader[tuple[str, str], Usage]:
        """By trace id and span id."""

        async def load(keys: Sequence[tuple[str, str]]) -> list[Usage]:
            return await usage.usage_of_spans(self.snapshot, await self.prices(), keys)

        return DataLoader(load)


class ClosedView(View):
    """For a token that may not read. It has no snapshot, so whatever a field asks of it is refused."""

    def __init__(self, reader: Principal) -> None:
        self._reader = reader

    def __getattr__(self, name: str) -> Any:
        self._reader.require(Right.READ)
        raise AttributeError(name)
