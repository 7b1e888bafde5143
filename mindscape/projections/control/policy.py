"""The policy that stood at a snapshot."""

from collections.abc import Callable

from mindscape.domain.control.rulings import Terms
from mindscape.projections.snapshot import Snapshot


async def terms_at(snapshot: Snapshot) -> Callable[[str, str], Terms]:
    """By agent and class of action."""
    return lambda agent, action: Terms()
