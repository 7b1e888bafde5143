"""Sending chat logs, a batch at a time."""

from collections.abc import Iterator
from pathlib import Path

from mindscape.domain.memory.messages import Addressed
from mindscape.entrypoints.cli.importing.sending import Sender
from mindscape.entrypoints.cli.importing.summary import Summary
from mindscape.infrastructure.sources.chat_logs import ChatLog
from mindscape.infrastructure.sources.transcripts.reading import Skipped
from mindscape.infrastructure.sources.transcripts.tail import Unread

_MESSAGES = 1000
_CHARACTERS = 1 << 20


def send_chat_log(log: ChatLog, name: Path, summary: Summary, sender: Sender) -> Iterator[int]:
    """Yields how many of its bytes have been read."""
    batch: list[tuple[int, Addressed]] = []
    size = 0
    for found in log.advance():
        if isinstance(found, Skipped):
            summary.skipped[found.reason] += 1
        elif isinstance(found, Unread):
            summary.problem(name, found.text)
        else:
            # A long one travels alone, so that if it is refused it takes no other with it.
            if batch and (size + len(found[1].text) > _CHARACTERS or len(batch) >= _MESSAGES):
                sender.remember(name, batch)
                batch, size = [], 0
                yield log.progress
            batch.append(found)
            size += len(found[1].text)
    if batch:
        sender.remember(name, batch)
