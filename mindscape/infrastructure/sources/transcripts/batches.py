"""Gathering what readers find into batches of a size that is quick to record."""

from collections.abc import Callable

from mindscape.domain.testimony import Glimpse, Note

_ITEMS = 1000
_CHARACTERS = 2 << 20


class Batches:
    def __init__(self, send: Callable[[list[Glimpse | Note]], None]) -> None:
        self._send = send
        self._items: list[Glimpse | Note] = []
        self._size = 0

    def add(self, item: Glimpse | Note) -> None:
        texts = (item.input, item.output, *item.attributes.values())
        size = sum(len(text) for text in texts if isinstance(text, str))
        # A large item travels alone, so that if it is refused it takes no other with it.
        if self._size + size > _CHARACTERS or len(self._items) >= _ITEMS:
            self.flush()
        self._items.append(item)
        self._size += size

    def flush(self) -> None:
        items, self._items, self._size = self._items, [], 0
        if items:
            self._send(items)
