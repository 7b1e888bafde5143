"""Recording spans."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import msgspec

from mindscape.application.ports import Appended
from mindscape.application.prices import RateCopier
from mindscape.application.reports import voice_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal
from mindscape.domain.errors import Refused
from mindscape.domain.events import Event
from mindscape.domain.span_reports import PREFIX, reports_in
from mindscape.domain.spans import Span, SpanBody, observe_span

_MARK = f'"{PREFIX}'
_BODY = msgspec.json.Decoder(SpanBody)


def record_spans(
    workspace: Workspace, rates: RateCopier, spans: Sequence[Span], sender: Principal
) -> Appended:
    """Returns once they are committed. Rates go first, so that no position shows a known model unpriced."""
    rates.copy_for(workspace, (span.payload for span in spans))
    if reports := list(_reports(workspace, [span for span in spans if _MARK in span.body], sender)):
        workspace.observe(reports)
    key = workspace.store.key
    return workspace.observe(observe_span(span, sender.actor, sender.agent, key) for span in spans)


def _reports(workspace: Workspace, spans: Sequence[Span], sender: Principal) -> Iterator[Event[Any]]:
    now = datetime.now().astimezone()
    # Of those that repeat a registration the first is kept, and exporters send a parent after its children.
    for span in sorted(spans, key=lambda span: span.payload.start_ns):
        name = sender.agent or span.payload.agent or span.payload.service
        with suppress(Refused):
            voice = voice_of(workspace, name, "organism", sender, now)
            yield from reports_in(span.payload, _BODY.decode(span.body).attributes, voice)
