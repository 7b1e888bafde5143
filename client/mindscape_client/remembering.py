"""Messages on their way to memory. They have a buffer of their own, so no flood of steps pushes one out."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from datetime import datetime
from itertools import groupby
from json.encoder import encode_basestring
from typing import Any

from mindscape_client import context, encoding, stamps
from mindscape_client.buffer import WHOLE, Buffer, Item
from mindscape_client.errors import Complaints, Denied, Refused
from mindscape_client.presence import Presence

_BATCH_ITEMS = 200
_BATCH_BYTES = 1024 * 1024
_WHOLE_TEXT = 2**40
_REMEMBER = (
    "mutation($input: RememberInput!) { receipt: remember(input: $input) { position errors { message } } }"
)


def encode_message(
    text: object, key: str, scope: object, conversation: object, speaker: object, at: datetime | None
) -> bytes:
    """Two lines of JSON: what it may share with others in a request, and the message itself."""
    if conversation is None and (frame := context.innermost()):
        conversation = frame.run_id
    place = encoding.short("scope", scope) + encoding.short("conversation", conversation)
    when = stamps.now() if at is None else (at if at.tzinfo else at.astimezone()).isoformat()
    said = encode_basestring(encoding.text(text, _WHOLE_TEXT))
    names = encoding.short("key", key) + encoding.short("speaker", speaker)
    return encoding.utf8(f'{place}\n{{"text":{said},"at":"{when}"{names}}}')


class Postbag:
    """Each message has a key and a time, so a request can be repeated without harm."""

    def __init__(self, max_items: int, max_bytes: int, complaints: Complaints) -> None:
        self.buffer = Buffer(max_items, max_bytes)
        self.position = 0
        """Of the last that the server committed."""
        self._complaints = complaints
        self._nobody = Presence("")
        self._batches: deque[list[Item]] = deque()
        self._taking = False

    def put(self, message: bytes) -> None:
        self.buffer.put((self._nobody, WHOLE, message))

    def holds_any(self) -> bool:
        # In the order in which a message passes through them, since the sender's thread moves it meanwhile.
        return bool(self.buffer.count or self._taking or self._batches)

    def lose(self, count: int = 1) -> None:
        self.buffer.count_lost(self._nobody, count)

    def abandon(self) -> None:
        self.buffer.shed()
        self.lose(sum(map(len, list(self._batches))))

    def deliver(self, command: Callable[[str, list[bytes]], Any]) -> None:
        """Raises `Unavailable` or `Denied`, and then loses nothing."""
        if self.buffer.overflowed:
            self._complaints.once("unsaid", "Too many messages are waiting, so the oldest are dropped.")
        lengths = self.buffer.lengths()
        while self._batches or self._take(lengths):
            batch = self._batches[0]
            refusal = self._send(batch, command)
            if refusal and len(batch) > 1 and refusal.code != "FORBIDDEN":
                # The server takes all or none, and one bad message must not cost the others.
                self._batches.insert(1, batch[len(batch) // 2 :])
                self._batches[0] = batch[: len(batch) // 2]
                continue
            if refusal:
                self.lose(len(batch))
                self._complaints.once(str(refusal), f"A message was refused, and dropped. {refusal}")
            self._batches.popleft()

    def _take(self, lengths: list[int]) -> bool:
        self._taking = bool(self.buffer.count)
        taken = self.buffer.take(lengths, _BATCH_ITEMS, _BATCH_BYTES)
        self._batches.extend([list(alike) for _, alike in groupby(taken, _place)])
        self._taking = False
        return bool(taken)

    def _send(self, batch: list[Item], command: Callable[[str, list[bytes]], Any]) -> Refused | None:
        messages = b",".join(json.partition(b"\n")[2] for _, _, json in batch)
        try:
            receipt = command(_REMEMBER, [b'{"messages":[', messages, b"]", _place(batch[0]), b"}"])
        except Denied:
            raise
        except Refused as refusal:
            return refusal
        if receipt["errors"]:
            return Refused(receipt["errors"][0]["message"])
        self.position = receipt["position"]
        return None


def _place(item: Item) -> bytes:
    return item[2][: item[2].index(b"\n")]
