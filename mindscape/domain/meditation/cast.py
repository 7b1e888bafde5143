"""The organism that meditates."""

from mindscape.domain.control.own_organisms import OWN_OVERRIDES
from mindscape.domain.organisms import Zone
from mindscape.domain.reports import Registration

MEDITATION = Registration(
    name="mindscape.meditation",
    label="Meditation",
    description="Reviews the log, proposes changes with evidence, and checks whether they worked.",
    zone=Zone.THINKING,
    creature="luna-moth",
    overrides=OWN_OVERRIDES["mindscape.meditation"],
    silent_after_seconds=5400,
    key="1",
)
