"""The setpoints that stood at a snapshot, measured."""

import asyncio
from dataclasses import replace

from mindscape.domain.control.drift import Grid, Measured, Point, points_of
from mindscape.domain.control.policy.setpoints import Setpoint
from mindscape.domain.control.results import folder_of, project_key
from mindscape.domain.control.sensors import Feed, Sample
from mindscape.domain.memory.sensitivity import FULL
from mindscape.projections.control.feeds import FEEDS
from mindscape.projections.control.policy import policies_at
from mindscape.projections.events import workspace_key
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.places import known_places


async def setpoints_at(snapshot: Snapshot) -> list[Measured]:
    """By the names of their policies, then as they are written."""
    return await Gauges(snapshot).setpoints()


class Gauges:
    """Reads each feed once for all the setpoints that share a window."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        # A figure is the same for every reader, and no text but the setpoints' own comes of this.
        self._whole = replace(snapshot, clearance=FULL)
        self._samples: dict[tuple[Feed, Grid], list[Sample]] = {}
        self._projects: dict[str, set[str]] = {}
        # Fields are resolved side by side, and fifty plots must not take every connection.
        self._turn = asyncio.Lock()

    async def setpoints(self) -> list[Measured]:
        return [
            Measured(policy.name, setpoint, *await self._points(setpoint, plotted=False))
            for policy in (await policies_at(self._whole)).standing.values()
            for setpoint in (policy.document.setpoints if policy.document else ())
        ]

    async def series(self, setpoint: Setpoint) -> list[Point]:
        return await self._points(setpoint, plotted=True)

    async def _points(self, setpoint: Setpoint, *, plotted: bool) -> list[Point]:
        now, feed = self._snapshot.now, setpoint.sensor.feed
        grid = Grid.of(setpoint.window, now, plotted=plotted)
        self._snapshot.expire_by(grid.edges[-1])
        async with self._turn:
            if (feed, grid) not in self._samples:
                self._samples[feed, grid] = await FEEDS[feed](self._whole, feed, grid)
            keys = await self._keys_of(setpoint.project) if setpoint.project else None
        samples = (each for each in self._samples[feed, grid] if keys is None or each.project_key in keys)
        return points_of(setpoint, grid, list(filter(setpoint.counts, samples)), now)

    async def _keys_of(self, project: str) -> set[str]:
        """Spans know a project by each of its paths, and results by its folder's name."""
        if project not in self._projects:
            of_spans = (await known_places(self._whole)).of_project(folder_of(project))
            self._projects[project] = {*of_spans, project_key(await workspace_key(self._whole), project)}
        return self._projects[project]
