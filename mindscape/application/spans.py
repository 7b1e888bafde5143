"""Recording spans."""

from collections.abc import Sequence

from mindscape.application.ports import Appended
from mindscape.application.prices import RateCopier
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal
from mindscape.domain.spans import Span, observe_span


def record_spans(
    workspace: Workspace, rates: RateCopier, spans: Sequence[Span], sender: Principal
) -> Appended:
    """Returns once they are committed. Rates go first, so that no position shows a known model unpriced."""
    payloads = (span.payload for span in spans)
    rates.copy(workspace, {(call.provider, call.model) for call in payloads if call.model and call.tokens})
    key = workspace.store.key
    return workspace.observe(observe_span(span, sender.actor, sender.agent, key) for span in spans)
