from datetime import datetime
from functools import partial

import strawberry

from mindscape.domain.health import HealthSampled
from mindscape.domain.instants import from_micros
from mindscape.graphql.connections import After, Before, Connection, First, Last, connection, window
from mindscape.graphql.describing import described, object_type, resolver
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.view import View
from mindscape.projections.folding import Logged
from mindscape.projections.organisms.health import sample_count, sample_page
from mindscape.projections.paging import Window


@object_type
class Health:
    """One sample by the Health Monitor, of the machine that the worker runs on."""

    at: datetime = described("When it was taken.")
    cpu_percent: float = described("Of all cores, from 0 to 100, averaged since the worker's last sample.")
    memory_used_bytes: BigInt = described("All but what is available to programs.")
    memory_total_bytes: BigInt = described("Of the machine.")
    disk_used_bytes: BigInt = described("All but what is free, on the disk of Mindscape's home.")
    disk_total_bytes: BigInt = described("Of that disk.")
    database_bytes: BigInt = described("Of the whole database, with all its workspaces.")
    lag_events: BigInt = described("Events of this workspace that the slowest projection had yet to fold.")
    lag_ms: BigInt = described("How long the oldest of them had waited.")


def _health(event: Logged) -> Health:
    sample: HealthSampled = event.payload
    return Health(
        at=from_micros(event.occurred_us),
        cpu_percent=sample.cpu_percent,
        memory_used_bytes=BigInt(sample.memory_used),
        memory_total_bytes=BigInt(sample.memory_total),
        disk_used_bytes=BigInt(sample.disk_used),
        disk_total_bytes=BigInt(sample.disk_total),
        database_bytes=BigInt(sample.database_bytes),
        lag_events=BigInt(sample.lag_events),
        lag_ms=BigInt(sample.lag_ms),
    )


@object_type
class HealthReads:
    view: strawberry.Private[View]

    @resolver
    async def health(self) -> Health | None:
        """The latest sample, however old; null if there is none."""
        page = await sample_page(self.view.snapshot, Window(1))
        return next((_health(event) for _, event in page.entries), None)

    @resolver
    async def health_history(
        self, first: First = None, after: After = None, last: Last = None, before: Before = None
    ) -> Connection[Health]:
        """Samples, newest first. There is at most one in five minutes."""
        snapshot = self.view.snapshot
        page = await sample_page(snapshot, window(self.view.settings, first, after, last, before))
        return connection(
            page, [_health(event) for _, event in page.entries], partial(sample_count, snapshot)
        )
