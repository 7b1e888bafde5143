"""Taking in a chunk of audio: the Acoustic Monitor hears it at once, and it waits on the disk for speech."""

import struct
import threading
from collections import defaultdict, deque
from hashlib import sha256

from mindscape.application.senses.acoustic.monitor import Ears
from mindscape.application.senses.omi.receiving import book_of
from mindscape.application.senses.speech.ports import Spool
from mindscape.application.senses.speech.recordings import INSTALLING, is_installed
from mindscape.application.senses.visit import Visit
from mindscape.application.workspaces import Workspace
from mindscape.domain.errors import Unavailable
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.instants import to_micros
from mindscape.domain.organisms import OrganismState
from mindscape.domain.reports import State, Voice
from mindscape.domain.senses.omi.stretches import Chunk, checked_audio, chunk_named

MOST_WAITING_BYTES = 128 * 1024 * 1024
"""For each channel: about 70 minutes at 16 kHz."""

_MOST_CHUNKS = 4000
_REMEMBERED = 64


def folder_of(workspace: Workspace) -> str:
    """Beside the folder of its recordings. No workspace's name has a full stop."""
    return f"{workspace.name}.omi"


def waiting_chunks(spool: Spool, workspace: Workspace) -> list[Chunk]:
    return sorted(filter(None, map(chunk_named, spool.ages(folder_of(workspace)))))


class Gatherer:
    def __init__(self, spool: Spool, most_bytes: int = MOST_WAITING_BYTES) -> None:
        self._spool, self._most_bytes = spool, most_bytes
        self._ears = Ears()
        self._taken: dict[tuple[str, str], deque[str]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
        self._turns: dict[tuple[str, str], threading.Lock] = defaultdict(threading.Lock)

    def take(self, visit: Visit, pcm: bytes, rate: int | None, delivery: str | None) -> None:
        """`delivery` is the key that Omi repeats in a retry. Without it, the same sound is the same chunk."""
        rate, workspace, channel = checked_audio(pcm, rate), visit.workspace, visit.channel.key
        id, place = book_of(visit).digest(delivery or sha256(pcm).hexdigest()), (workspace.name, channel)
        with self._turns[place]:
            known = id in self._taken[place]
            if not pcm or (known and delivery):
                return
            self._ears.listen(workspace, channel, pcm, rate, visit.now())
            if not is_installed():
                _tell_of_speech(visit)
            elif not known or not any(pcm):
                self._keep(
                    visit, Chunk(channel, to_micros(visit.now()), rate, len(pcm), _tail(pcm, rate), id), pcm
                )
            self._taken[place].append(id)

    def _keep(self, visit: Visit, chunk: Chunk, pcm: bytes) -> None:
        workspace, folder = visit.workspace, folder_of(visit.workspace)
        waiting = [it for it in waiting_chunks(self._spool, workspace) if it.channel == chunk.channel]
        if any(pcm) and any(it.id == chunk.id for it in waiting):
            return
        try:
            self._spool.put(folder, chunk.name, [pcm])
        except OSError as error:
            raise Unavailable(f"The audio cannot be written: {error.strerror}.") from None
        size, dropped = chunk.size + sum(it.size for it in waiting), 0
        while dropped < len(waiting) and (size > self._most_bytes or len(waiting) - dropped >= _MOST_CHUNKS):
            size -= waiting[dropped].size
            dropped += 1
        if dropped:
            workspace.observe([_voice(visit).dropped(dropped, chunk.name)])
            self._spool.remove(folder, *(it.name for it in waiting[:dropped]))


def _voice(visit: Visit) -> Voice:
    return Voice(visit.organism, Cause(SYSTEM, visit.now()), visit.workspace.store.key, own=True)


def _tell_of_speech(visit: Visit) -> None:
    state = State(
        state=OrganismState.IDLE,
        metric="Audio is not kept",
        reasoning=f"Only the Acoustic Monitor hears it, since speech is not installed. {INSTALLING}.",
        key=f"no speech {visit.now():%F %H}",
    )
    visit.workspace.observe([_voice(visit).state(state)])


def _tail(pcm: bytes, rate: int) -> int:
    return max(abs(int(sample)) for (sample,) in struct.iter_unpack("<h", pcm[-2 * (rate // 10) :]))
