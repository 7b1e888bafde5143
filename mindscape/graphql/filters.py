from datetime import datetime
from typing import Annotated

import strawberry

from mindscape.domain.errors import LimitExceeded
from mindscape.domain.instants import FOREVER, to_micros
from mindscape.domain.spans import user_key
from mindscape.domain.traces import Criteria, TraceStatus
from mindscape.graphql.describing import argument, describe_enum, described, input_type
from mindscape.graphql.view import View
from mindscape.projections.events import workspace_key
from mindscape.projections.traces.rollups import Selection

Since = Annotated[datetime | None, argument("Only spans that began at or after this.")]
Until = Annotated[datetime | None, argument("Only spans that began before this.")]

_MOST_ATTRIBUTES = 20
_TRACE_ID_LENGTH = 32

describe_enum(
    TraceStatus,
    "How a trace stands at the instant viewed. The first that applies is given.",
    RUNNING="A span of it is running, or it lacks its root or an end and was heard from within ten minutes.",
    WAITING="It paused to wait for a person.",
    ERROR="A span of it failed.",
    OK="It has its root, and no span failed.",
    INCOMPLETE="Its root never came, or the end of a span.",
)


@input_type
class AttributeFilter:
    """An attribute of a span, or of its sender."""

    key: str = described("The attribute's whole name.")
    value: str | None = described(
        "Its value as text (`42`, `true`), or one string of its list. Left out, any value matches.",
        default=None,
    )


@input_type
class TraceFilter:
    """
    Every given part must hold, though not for the same span. For a run, `status` and the durations
    are the run's own, and each other part may hold for any of its traces.
    """

    since: datetime | None = described("Began at or after this.", default=None)
    until: datetime | None = described("Began before this.", default=None)
    run_id: strawberry.ID | None = described("Belongs to this run.", default=None)
    agent: str | None = described("An organism's name: an agent or a service.", default=None)
    service: str | None = described("OTLP's service.name.", default=None)
    status: TraceStatus | None = described("Stands like this.", default=None)
    model: str | None = described("A model's exact name, as `usageBy` lists it.", default=None)
    tool: str | None = described("Has a span of this tool.", default=None)
    min_duration_ms: float | None = described("Took at least this long.", default=None)
    max_duration_ms: float | None = described("Took at most this long.", default=None)
    text: str | None = described(
        "A trace id, or part of a span's name, service, attribute values, events or status, in any case.",
        default=None,
    )
    environment: str | None = described("OTLP's deployment.environment.name.", default=None)
    user: str | None = described("The end user's id.", default=None)
    project: str | None = described("A project's whole path, or its folder's name.", default=None)
    branch: str | None = described("A git branch's name.", default=None)
    attributes: list[AttributeFilter] | None = described(f"Up to {_MOST_ATTRIBUTES}.", default=None)


def micros(instant: datetime | None) -> int | None:
    return None if instant is None else to_micros(instant)


def selection_of(service: str | None, since: datetime | None, until: datetime | None) -> Selection:
    return Selection(
        service,
        -FOREVER if since is None else to_micros(since),
        FOREVER if until is None else to_micros(until),
    )


async def criteria_of(view: View, filter: TraceFilter | None) -> Criteria:
    if filter is None:
        return Criteria()
    if len(filter.attributes or ()) > _MOST_ATTRIBUTES:
        raise LimitExceeded(f"A filter has at most {_MOST_ATTRIBUTES} attributes.")
    text, trace_id = filter.text, None
    if text and len(text) == _TRACE_ID_LENGTH and await view.traces.load(text.lower()):
        trace_id, text = text.lower(), None
    return Criteria(
        trace_id=trace_id,
        since=micros(filter.since),
        until=micros(filter.until),
        run_id=filter.run_id,
        agent=filter.agent,
        service=filter.service,
        status=filter.status,
        model=filter.model,
        tool=filter.tool,
        min_duration_ms=filter.min_duration_ms,
        max_duration_ms=filter.max_duration_ms,
        text=text,
        environment=filter.environment,
        user_key=None if filter.user is None else user_key(await workspace_key(view.snapshot), filter.user),
        project_keys=None if filter.project is None else (await view.places()).of_project(filter.project),
        branch_keys=None if filter.branch is None else (await view.places()).of_branch(filter.branch),
        attributes=tuple((each.key, each.value) for each in filter.attributes or ()),
    )
