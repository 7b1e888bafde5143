"""Finding out what an organism takes, before an override is sent to it."""

from mindscape.application.reading import Reader
from mindscape.domain.access import Principal
from mindscape.domain.text import checked_name
from mindscape.projections.control.overrides import registered_overrides, was_sighted


async def overrides_taken(reader: Reader, sender: Principal, organism: str) -> tuple[str, ...] | None:
    """None if the name is surely unknown. While projections lag or are halted, any name can be paused."""
    name, progress = checked_name(organism, "organism"), await reader.progress(sender.workspace)
    registered = await registered_overrides(reader.as_of(sender, progress, progress.head), name)
    if registered is not None:
        return registered
    snapshot = await reader.snapshot(sender, None, None)
    is_current = snapshot.position >= progress.head and not snapshot.halted
    return None if is_current and not await was_sighted(snapshot, name) else ()
