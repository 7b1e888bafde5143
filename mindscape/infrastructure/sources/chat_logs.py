"""Chat logs in JSON Lines: a message on each line, or a list of `messages` as OpenAI's API has them."""

import io
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from mindscape.domain.glimpses import long_id
from mindscape.domain.instants import to_micros
from mindscape.domain.memory.messages import Addressed, Author, author_named
from mindscape.infrastructure.sources.packing import DAMAGED, unpacked
from mindscape.infrastructure.sources.transcripts.lines import read_lines
from mindscape.infrastructure.sources.transcripts.reading import BadRecord, Record, Skipped
from mindscape.infrastructure.sources.transcripts.tail import Unread

_TEXT = ("text", "content")
_SPEAKER = ("speaker", "name", "role")
_TIME = ("at", "timestamp")
_CONVERSATION = ("conversation", "conversation_id")
_TRIED_LINES = 100
_WITNESS_BYTES = 256
_SECONDS = (10**8, 10**11)
"""From 1973 on. A greater number counts milliseconds, or a still finer unit."""

_WORDLESS = Skipped("messages without text")
_UNSPOKEN = Skipped("system prompts and tool results")


def is_chat_log(path: Path, line_limit: int, *, asked_for: bool) -> bool:
    """Many files in a folder have a `text`, so there it takes a speaker too."""
    with suppress(*DAMAGED), path.open("rb") as file:
        for line in islice(read_lines(unpacked(file), line_limit), _TRIED_LINES):
            for record in (_fields(each) for each in line.records if isinstance(each, dict)):
                listed = record.get("messages")
                first = _fields(listed[0]) if isinstance(listed, list) and listed else record
                has_text = any(isinstance(first.get(name), str | list) for name in _TEXT)
                if has_text and (asked_for or not first.keys().isdisjoint(_SPEAKER)):
                    return True
    return False


class ChatLog:
    """Read as far as it has been written. The same lines give the same keys, whatever the file is called."""

    def __init__(self, path: Path, line_limit: int, scope: str | None, name: str | None) -> None:
        self._path, self._line_limit, self._scope, self._name = path, line_limit, scope, name
        self._start()

    def _start(self) -> None:
        self.progress = self._offset = self._line = 0
        self.mid_line = False
        self._seen: tuple[int, bytes] | None = None
        self._opening: str | None = None
        self._repeats: Counter[int] = Counter()
        self._keyed: dict[int, int] = {}

    def advance(self) -> Iterator[tuple[int, Addressed] | Skipped | Unread]:
        """What is new, each message with the number of its line. Raises `OSError`."""
        with self._path.open("rb") as file:
            if self._seen != self._identity(file):
                self._start()
            file.seek(self._offset)
            try:
                stream = file if self._offset else unpacked(file)
                yield from self._advance(file, stream)
                self._seen = self._identity(file) if stream is file else None
            except DAMAGED:
                yield Unread("Its packed data is damaged or cut short; what came before that was read.")

    def _identity(self, file: io.BufferedReader) -> tuple[int, bytes]:
        size = min(self._offset, _WITNESS_BYTES)
        return os.fstat(file.fileno()).st_ino, os.pread(file.fileno(), size, self._offset - size)

    def _advance(
        self, file: io.BufferedReader, stream: io.BufferedReader
    ) -> Iterator[tuple[int, Addressed] | Skipped | Unread]:
        self._seen, self.mid_line = None, False
        for line in read_lines(stream, self._line_limit):
            if not line.ended and any(isinstance(record, BadRecord) for record in line.records):
                self.mid_line = True
                return
            for record in line.records:
                try:
                    if isinstance(record, BadRecord):
                        raise record
                    for found in self._read(_fields(record)):
                        yield found if isinstance(found, Skipped) else (self._line + 1, found)
                except BadRecord as problem:
                    yield Unread(f"line {self._line + 1}: {problem}.")
            self._offset += line.size
            self._line += line.ended
            self.progress = file.tell()

    def _read(self, record: Record) -> list[Addressed | Skipped]:
        scope, conversation = _name(record, "scope") or self._scope, _name(record, *_CONVERSATION)
        if isinstance(record.get("messages"), list):
            return list(_listed(record, scope, conversation))
        if (message := _message(record, None)) is None:
            return [_WORDLESS]
        message.scope, message.conversation = scope, conversation or self._name
        said = (message.speaker or "", message.text)
        # Where no conversation is named, the first message tells this log from another.
        self._opening = self._opening or long_id(*said, str(message.at))[:8]
        thread = conversation or self._opening
        if given := _name(record, "key", "id"):
            counts_lines = given.isdecimal() and not _name(record, "key")
            message.key = f"{thread}/{given}" if counts_lines else given
            if self._keyed.setdefault(hash((scope, message.key)), hash(said)) != hash(said):
                raise BadRecord(f"another message of its scope has the key {given[:80]!r}")
        else:
            when = "" if message.at is None else str(to_micros(message.at))
            words = long_id(conversation or ("" if when else thread), when, *said)
            self._repeats[repeated := hash((scope, words))] += 1
            message.key = long_id(words, str(self._repeats[repeated]))
        return [message]


def _listed(record: Record, scope: str | None, conversation: str | None) -> Iterator[Addressed | Skipped]:
    """A log of requests repeats the history on each line, so a message is known by what came before it."""
    at, history, name = _time(record), "", conversation or _name(record, "id")
    repeats: Counter[str] = Counter()
    for item in record["messages"]:
        if not isinstance(item, dict):
            raise BadRecord("one of its messages is not a JSON object")
        message = _message(fields := {"content": None} | _fields(item), at)
        if message is None or message.author is Author.SYSTEM:
            yield _WORDLESS if message is None else _UNSPOKEN
            continue
        words = long_id(conversation or history, message.speaker or "", message.text)
        repeats[words] += 1
        history = long_id(words, str(repeats[words]))
        name = name or f"chat {history[:8]}"
        message.scope, message.conversation, message.key = scope, name, _name(fields, "key") or history
        yield message


def _fields(value: Any) -> Record:
    return {key.strip().lower(): item for key, item in value.items()} if isinstance(value, dict) else {}


def _message(record: Record, at: datetime | None) -> Addressed | None:
    if record.keys().isdisjoint((*_TEXT, "tool_calls")):
        raise BadRecord("it has no text, content or messages")
    given = next((record[name] for name in _TEXT if record.get(name) not in (None, "")), "")
    parts = given if isinstance(given, list) else [given]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    text = "\n\n".join(str(each) for each in texts if isinstance(each, str | int | float))
    if isinstance(given, dict) and not text:
        raise BadRecord("its content is neither text nor a list of parts")
    if not text.strip():
        return None
    speaker = _name(record, *_SPEAKER)
    author = author_named(_name(record, "role") or speaker)
    return Addressed(text=text, speaker=speaker, author=author, at=_time(record) or at)


def _name(record: Record, *fields: str) -> str | None:
    for field in fields:
        value = record.get(field)
        if isinstance(value, dict | list | bool):
            raise BadRecord(f"its {field} is neither text nor a number")
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if value is not None and (name := str(value).strip()):
            return name
    return None


def _time(record: Record) -> datetime | None:
    if (given := _name(record, *_TIME)) is None:
        return None
    with suppress(ValueError):
        seconds = float(given)
        while _SECONDS[1] <= seconds < 10**20:
            seconds /= 1000
        if _SECONDS[0] <= seconds < _SECONDS[1]:
            return datetime.fromtimestamp(seconds, UTC)
    with suppress(ValueError):
        at = datetime.fromisoformat(given)
        # As with all JSON, an offset travels in whole minutes.
        if not (at.utcoffset() or timedelta()).seconds % 60:
            return at if at.tzinfo else at.replace(tzinfo=UTC)
    raise BadRecord(f"its time {given[:40]!r} is neither ISO 8601, as in 2026-03-01T14:30:00Z, nor Unix time")
