"""Low-Power Mode."""

from collections.abc import Callable, Sequence

from sqlalchemy import func, select

from mindscape.application.memory.journal import Milestone
from mindscape.application.night.night import Night
from mindscape.domain.night.cast import LOW_POWER
from mindscape.domain.wording import counted

CHANNEL = "mindscape_rest"
"""Every process that hears it unloads its own idle models."""


class LowPowerMode:
    organism = LOW_POWER
    title = "Unload idle models"

    def __init__(self, unload_idle: Callable[[], Sequence[str]]) -> None:
        self._unload_idle = unload_idle

    def run(self, night: Night, milestone: Milestone) -> None:
        if night.simulated:
            milestone.summary = "A simulated night leaves the models alone."
            return
        unloaded = self._unload_idle()
        for name in unloaded:
            milestone.step((), f"Unload {name}", "It is idle. It is loaded again when it is needed.")
        with night.views.begin() as connection:
            connection.execute(select(func.pg_notify(CHANNEL, "")))
        milestone.summary = (
            f"This worker unloaded {counted(len(unloaded), 'model')}, and told the other processes to."
        )
