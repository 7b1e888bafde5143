"""What transcribing needs from the outside."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from mindscape.domain.senses.speech.segments import Segment, Voice

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

RATE = 16_000


class Spool(Protocol):
    """Files that wait for the worker. They are apart from the log, and so from its backups and exports."""

    def put(self, workspace: str, name: str, chunks: Iterable[bytes]) -> None:
        """Whole and on the disk, or not at all. Raises `LimitExceeded` when it is full."""

    def path(self, workspace: str, name: str) -> Path: ...

    def read(self, workspace: str, name: str) -> bytes | None: ...

    def ages(self, workspace: str) -> dict[str, float]:
        """The seconds since each was written, the oldest first."""

    def remove(self, workspace: str, *names: str) -> None: ...


@dataclass(frozen=True)
class Window:
    """Up to 30 seconds, cut where it is quietest. A recording's windows follow each other without a gap."""

    start: int
    """In samples."""
    samples: "NDArray[np.float32]"
    """One channel at `RATE`, from -1 to 1."""
    length: float | None
    """Of the whole recording in seconds, if its file says."""

    @property
    def end(self) -> int:
        return self.start + len(self.samples)


class Ears(Protocol):
    def require(self) -> None:
        """Raises `ModelLoading` or `ModelMissing`, unless it can listen now."""

    def windows(self, audio: Path, start: int) -> Generator[Window]:
        """From a sample on. Raises `Refused` for what cannot be decoded."""

    def segments(self, window: Window, *, with_voices: bool) -> list[Segment]: ...

    def tell_apart(
        self, segments: Sequence[Segment], known: Sequence[Voice]
    ) -> tuple[list[int], list[Voice]]:
        """The place of each segment's voice among the voices, which begin with the known ones."""
