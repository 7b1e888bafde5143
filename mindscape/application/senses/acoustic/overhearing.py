"""The monitor's ear at a recording, as speech works through it."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from mindscape.application.clock import now
from mindscape.application.memory.journal import Journal
from mindscape.application.senses.acoustic.monitor import note_emergency
from mindscape.application.senses.speech.ports import RATE, Window
from mindscape.domain.instants import to_micros
from mindscape.domain.senses.acoustic.calls import calls_for_help
from mindscape.domain.senses.acoustic.episodes import STALE, Emergency
from mindscape.domain.senses.cast import ACOUSTIC
from mindscape.domain.senses.speech.segments import Segment

if TYPE_CHECKING:
    from mindscape.domain.senses.acoustic.cadence import Ear


class Overhearing:
    def __init__(self, *, is_live: bool) -> None:
        """The sound of a live one has been heard already, chunk by chunk."""
        self._is_live = is_live
        self._ear: Ear | None = None
        self._traced: set[Emergency] = set()

    def listen(self, journal: Journal, began: datetime, window: Window, said: Iterable[Segment]) -> None:
        heard = [(Emergency.CALL_FOR_HELP, it.start) for it in said if calls_for_help(it.text)]
        if not self._is_live and self._sounds(window):
            heard.append((Emergency.SMOKE_ALARM, window.end / RATE))
        for kind, second in heard:
            at, present = began + timedelta(seconds=second), now()
            is_old = to_micros(present) - to_micros(at) > STALE
            if not is_old:
                note_emergency(journal.workspace, kind, min(at, present), present)
            if kind not in self._traced:
                self._traced.add(kind)
                with journal.milestone(ACOUSTIC.name, f"Heard {kind.words}") as milestone:
                    past = " It is long past, so nobody is alerted." if is_old else ""
                    milestone.summary = f"By second {second:.0f}.{past}"

    def _sounds(self, window: Window) -> bool:
        from mindscape.domain.senses.acoustic.cadence import Ear

        self._ear = self._ear or Ear(RATE)
        return self._ear.hears_alarm((window.samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
