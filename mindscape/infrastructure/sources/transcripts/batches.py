"""Gathering what readers find into batches of a size that is quick to record."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mindscape.domain.testimony import Glimpse, Note
from mindscape.domain.wording import counted

_ITEMS = 500
_CHARACTERS = 2 << 20


def characters_in(item: Glimpse | Note) -> int:
    size = len(item.input or "") + len(item.output or "")
    for value in item.attributes.values():
        if isinstance(value, str):
            size += len(value)
    return size


@dataclass
class Batch:
    items: list[Glimpse | Note] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    """Where each item was found."""

    def explain(self, refusals: Mapping[int, str]) -> Iterator[tuple[Path, str]]:
        """A sentence for each file and cause, from the causes by item."""
        causes = Counter((self.files[number], cause) for number, cause in refusals.items())
        for (file, cause), count in causes.items():
            yield file, f"The server rejected {counted(count, 'event')}: {cause}."


class Batches:
    def __init__(self, send: Callable[[Batch], None]) -> None:
        self._send = send
        self._batch = Batch()
        self._size = 0

    def add(self, item: Glimpse | Note, file: Path) -> None:
        size = characters_in(item)
        # A large item travels alone, so that if it is refused it takes no other with it.
        if self._size + size > _CHARACTERS or len(self._batch.items) >= _ITEMS:
            self.flush()
        self._batch.items.append(item)
        self._batch.files.append(file)
        self._size += size

    def flush(self) -> None:
        batch, self._batch, self._size = self._batch, Batch(), 0
        if batch.items:
            self._send(batch)
