"""Reports that wait for the sender, within a bound in number and in bytes."""

import threading
from collections import deque
from typing import Final, Literal

from mindscape_client.presence import Presence

# Plain constants and tuples, since an enum and a class would add a fifth to the cost of a call.
STATE: Final = "state"
WHOLE: Final = "whole"
"""A step of which the server has not heard before."""
START: Final = "start"
"""Of a running step. Its end says it all again, so losing this loses nothing."""
END: Final = "end"
"""Of a step whose start has left. These are dropped last, or their steps would run for ever."""

Kind = Literal["state", "whole", "start", "end"]
Item = tuple[Presence, Kind, bytes]


class Buffer:
    def __init__(self, max_items: int, max_bytes: int) -> None:
        self.max_items = max_items
        self.max_bytes = max_bytes
        self.count = 0
        self.size = 0
        self.dropped = 0
        self.overflowed = False
        # A signal handler or a finalizer may report while its own thread holds the lock.
        self._lock = threading.RLock()
        self._ends: deque[Item] = deque()
        self._others: deque[Item] = deque()

    def put(self, item: Item) -> None:
        size = len(item[2])
        with self._lock:
            if size > self.max_bytes:
                self.overflowed = True
                self.lose(item)
                return
            (self._ends if item[1] == END else self._others).append(item)
            self.count += 1
            self.size += size
            while (self.count > self.max_items or self.size > self.max_bytes) and (
                self._others or self._ends
            ):
                self.overflowed = True
                self.lose(self._pop(self._others or self._ends))

    def lengths(self) -> list[int]:
        return [len(self._ends), len(self._others)]

    def take(self, lengths: list[int], most: int, most_bytes: int) -> list[Item]:
        """The oldest, counted off `lengths`. One that is larger than `most_bytes` comes alone."""
        taken: list[Item] = []
        with self._lock:
            for index, queue in enumerate((self._ends, self._others)):
                before, size = len(taken), 0
                for _ in range(min(lengths[index], len(queue), most - before)):
                    more = len(queue[0][2])
                    if size + more > most_bytes and taken:
                        break
                    size += more
                    taken.append(queue.popleft())
                lengths[index] -= len(taken) - before
                self.count -= len(taken) - before
                self.size -= size
                most_bytes -= size
        return taken

    def shed(self, ends_too: bool = False) -> None:
        with self._lock:
            while self._others or (ends_too and self._ends):
                self.lose(self._pop(self._others or self._ends))

    def lose(self, item: Item) -> None:
        if item[1] != START:
            self.count_lost(item[0])

    def count_lost(self, presence: Presence, count: int = 1) -> None:
        with self._lock:
            presence.untold += count
            self.dropped += count

    def take_untold(self, presence: Presence) -> int:
        with self._lock:
            untold, presence.untold = presence.untold, 0
            return untold

    def put_back_untold(self, presence: Presence, count: int) -> None:
        with self._lock:
            presence.untold += count

    def _pop(self, queue: deque[Item]) -> Item:
        item = queue.popleft()
        self.count -= 1
        self.size -= len(item[2])
        return item
