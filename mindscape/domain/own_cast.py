"""Registering one of Mindscape's own organisms in a line."""

from mindscape.domain.control.own_organisms import OWN_OVERRIDES
from mindscape.domain.organisms import Zone
from mindscape.domain.reports import Registration


def own_organism(
    name: str, label: str, zone: Zone, creature: str | None, about: str, *feeds: str, silent_after: int
) -> Registration:
    return Registration(
        name=f"mindscape.{name}",
        label=label,
        description=about,
        zone=zone,
        creature=creature,
        connections=[f"mindscape.{fed}" for fed in feeds],
        overrides=OWN_OVERRIDES[f"mindscape.{name}"],
        silent_after_seconds=silent_after,
        key="1",
    )
