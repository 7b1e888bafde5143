"""What the machine has to spare."""

from pathlib import Path

import psutil

from mindscape.application.health import Machine


class Gauge:
    """The use of the CPU is averaged from one reading to the next, so read it in the thread that made it."""

    def __init__(self, home: Path) -> None:
        self._home = home
        psutil.cpu_percent()

    def __call__(self) -> Machine:
        memory = psutil.virtual_memory()
        disk = psutil.disk_usage(
            str(next(each for each in (self._home, *self._home.parents) if each.exists()))
        )
        used = memory.total - memory.available
        return Machine(psutil.cpu_percent(), used, memory.total, disk.total - disk.free, disk.total)
