"""The metrics, worked out when they are asked for. Their names and labels are promised to stay."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from itertools import accumulate
from typing import Any

from prometheus_client import Metric, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily

from mindscape.application.clock import now
from mindscape.application.ports import ReplicaState
from mindscape.application.services import Services
from mindscape.application.tally import BOUNDS
from mindscape.domain.errors import MindscapeError
from mindscape.domain.workspaces import DEFAULT_WORKSPACE
from mindscape.entrypoints.http.intake import Intake
from mindscape.projections.catalogue import PROJECTIONS
from mindscape.projections.vitals import read_vitals, workers_and_bytes

Samples = Mapping[Any, float]


def gauge(name: str, meaning: str, labels: str, samples: Samples) -> Metric:
    return _filled(GaugeMetricFamily(f"mindscape_{name}", meaning, labels=labels.split()), samples)


def counter(name: str, meaning: str, labels: str, samples: Samples) -> Metric:
    return _filled(CounterMetricFamily(f"mindscape_{name}", meaning, labels=labels.split()), samples)


def _filled(family: GaugeMetricFamily | CounterMetricFamily, samples: Samples) -> Metric:
    for labels, value in samples.items():
        family.add_metric([str(label) for label in labels], value)
    return family


def of_server(intake: Intake) -> Iterator[Metric]:
    """From memory. Call it on the event loop, which owns these numbers."""
    tally = intake.services.tally
    yield gauge("build_info", "Always 1.", "version", {(version("mindscape"),): 1})
    yield counter("requests", "Requests answered.", "method route status", {**tally.requests})
    durations = HistogramMetricFamily(
        "mindscape_request_duration_seconds", "Until the answer began.", labels=["method", "route"]
    )
    for labels, taken in tally.durations.items():
        buckets = zip([*map(str, BOUNDS), "+Inf"], accumulate(taken.counts), strict=True)
        durations.add_metric(labels, list(buckets), taken.seconds)
    yield durations
    errors = {(code,): count for code, count in tally.graphql_errors.items()}
    yield counter("graphql_errors", "Errors in GraphQL answers, whose status is 200.", "code", {**errors})
    ingested = tally.ingested()
    yield counter("ingested", "Spans, glimpses and notes that were sent.", "workspace outcome", {**ingested})
    lanes = {(lane.name,): lane.pending for lane in (intake, intake.hooks, intake.omi)}
    yield gauge("intake_pending", "Requests being recorded, or waiting to be.", "queue", {**lanes})
    subscriptions = {(field,): count for field, count in tally.subscriptions.items()}
    yield gauge("subscriptions", "Open subscriptions.", "field", {**subscriptions})
    if replica := intake.services.reader.replica:
        yield from _of_replica(replica.state)
    yield from ProcessCollector(registry=None).collect()


def _of_replica(state: ReplicaState) -> Iterator[Metric]:
    yield gauge("replica_serving", "Whether reads may go to the replica.", "", {(): state.is_serving})
    if state.lag is not None:
        yield gauge("replica_lag_events", "Events that the replica lacks.", "", {(): state.lag})
    reads = {(server,): state.reads[server] for server in ("replica", "primary")}
    yield counter("replica_reads", "Statements that the replica might have served.", "served_by", {**reads})


def of_installation(services: Services) -> list[Metric]:
    """It blocks. A database that is away is a figure, and no failure."""
    found: list[Metric] = []
    with suppress(MindscapeError):
        workers, size = workers_and_bytes(services.workspaces.get(DEFAULT_WORKSPACE).store.rows)
        found = [
            gauge("workers", "Workers that are connected to the database.", "", {(): workers}),
            gauge("database_size_bytes", "Of the whole database.", "", {(): size}),
            *of_workspaces(services, None),
        ]
    return [gauge("database_up", "Whether the database answered.", "", {(): bool(found)}), *found]


def of_workspaces(services: Services, only: str | None) -> Iterator[Metric]:
    """It blocks."""
    rows, at = services.workspaces.get(only or DEFAULT_WORKSPACE).store.rows, now()
    vitals = read_vitals(rows, only, (projection.name for projection in PROJECTIONS), at)
    backups = _last_backups(services)
    figures = {
        name: {
            "log_head": it.progress.head,
            "lag_seconds": max(0, (at - (it.waiting_since or at)).total_seconds()),
            "lane_backlog": it.jobs,
            "lane_blocked": it.blocked_jobs,
            "approvals_waiting": it.approvals,
            "last_night_timestamp_seconds": _latest(it.last_night),
            "last_backup_timestamp_seconds": _latest(it.last_backup, backups.get(name)),
        }
        for name, it in vitals.items()
    }
    for figure, meaning in _OF_A_WORKSPACE.items():
        yield gauge(figure, meaning, "workspace", {(name,): own[figure] for name, own in figures.items()})
    lags: dict[tuple[object, ...], float] = {}
    halts: dict[tuple[object, ...], float] = {}
    for name, it in vitals.items():
        for projection, checkpoint in it.progress.checkpoints.items():
            lags[name, projection] = it.progress.head - checkpoint.position
            halts[name, projection] = checkpoint.halted_at is not None
    yield gauge("projection_lag_events", "Events that it has yet to fold.", "workspace projection", lags)
    yield gauge("projection_halted", "Whether an event has halted it.", "workspace projection", halts)


_OF_A_WORKSPACE = {
    "log_head": "The position of the last event.",
    "lag_seconds": "The age of the oldest event that a running projection has yet to fold.",
    "lane_backlog": "Messages that the lane has still to work through.",
    "lane_blocked": "Messages that wait for a model, or were set aside.",
    "approvals_waiting": "Actions that wait for a decision.",
    "last_night_timestamp_seconds": "When the last night ended; 0 if none has.",
    "last_backup_timestamp_seconds": "When the last backup that holds it was made; 0 if none was.",
}


def _latest(*times: datetime | None) -> float:
    return max((time.timestamp() for time in times if time), default=0)


def _last_backups(services: Services) -> dict[str, datetime]:
    """Those made by hand are in no log. Those of a worker on another machine may be in no folder here."""
    with suppress(MindscapeError):
        made = services.bookkeeper.shelf.backups() if services.bookkeeper else []
        return {name: backup.made_at for backup in reversed(made) for name in backup.heads}
    return {}


class _Collected:
    def __init__(self, metrics: Iterable[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> Iterable[Metric]:
        return self._metrics


def as_text(metrics: Iterable[Metric]) -> bytes:
    return generate_latest(_Collected(metrics))
