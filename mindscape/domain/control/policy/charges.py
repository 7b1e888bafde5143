"""Costs that actions declared, and were allowed."""

from decimal import Decimal

from mindscape.domain.events import Payload, stream_id

CHARGES_ID = stream_id("charges", "")
"""All share one stream, so of two that were judged against the same spending only one is saved."""


class CostCharged(Payload, frozen=True):
    topic = "action.charged"

    id: str
    agent: str
    action: str
    usd: Decimal
    run_id: str | None = None
