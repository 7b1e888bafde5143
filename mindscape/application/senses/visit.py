"""One look at a channel, or one delivery to it: what a head is given to work with."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from mindscape.application import clock
from mindscape.application.memory.journal import Journal, Milestone
from mindscape.application.memory.remembering import remember
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Role
from mindscape.domain.events import SYSTEM, Event
from mindscape.domain.memory.messages import Message
from mindscape.domain.organisms import OrganismState
from mindscape.domain.senses.channels import Channel, ChannelAdvanced, Cursor, progress_id
from mindscape.domain.senses.forms import FORMS
from mindscape.domain.wording import counted


def progress_of(
    workspace: Workspace, channel: Channel
) -> tuple[ChannelAdvanced, Event[ChannelAdvanced] | None]:
    last = workspace.last_event(progress_id(channel.key))
    return last.payload if last else ChannelAdvanced(channel.key, {}), last


@dataclass
class Visit:
    workspace: Workspace
    channel: Channel
    most_bytes: int
    """Of a message."""
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    stop: threading.Event = field(default_factory=threading.Event)
    now: Callable[[], datetime] = clock.now
    heard: int = 0
    """Since it last advanced."""

    @property
    def options(self) -> Mapping[str, str]:
        return self.channel.setup.options

    @property
    def organism(self) -> str:
        return FORMS[self.channel.kind].organisms[0].name

    @property
    def cursor(self) -> Cursor:
        """It outlasts a change of the channel's setup, so a head should note what it refers to."""
        return progress_of(self.workspace, self.channel)[0].cursor

    @contextmanager
    def hearing(self, title: str) -> Iterator[tuple[Journal, Milestone]]:
        """A trace, for a look that has found something. The title outlasts erasures, so it quotes nobody."""
        journal, before = Journal(self.workspace, bulk=False, now=self.now), self.heard
        words = {"sub_label": self.channel.name, "trace_id": journal.trace}
        journal.state(self.organism, OrganismState.ACTIVE, metric=title, **words)
        journal.close()
        try:
            with journal.milestone(self.organism, title, candid=True) as milestone:
                yield journal, milestone
        finally:
            journal.state(
                self.organism, OrganismState.IDLE, metric=counted(self.heard - before, "message"), **words
            )
            journal.close()

    def remember(self, conversation: str, messages: Sequence[Message], *, bulk: bool | None = None) -> int:
        """Into the lane. With keys, reading them again adds nothing. Returns how many were new."""
        sender = Principal(f"channel:{self.channel.key}", Role.AGENT, self.workspace.name)
        where = self.channel.setup.scope, conversation
        added = remember(
            self.workspace, *where, messages, sender, self.now(), self.most_bytes, bulk=bulk
        ).added
        self.heard += added
        return added

    def advance(self, cursor: Cursor | None = None, problem: str | None = None) -> bool:
        """Call it once all before the cursor is in the log. False if there was nothing new to record."""
        changed = False

        def decision() -> Event[ChannelAdvanced] | None:
            nonlocal changed
            before, last = progress_of(self.workspace, self.channel)
            after = ChannelAdvanced(
                before.key,
                before.cursor if cursor is None else cursor,
                before.heard + self.heard,
                self.channel.revision,
            )
            changed = last is None or (after, problem) != (before, last.label)
            version = 1 + (last.originator_version if last else 0)
            return (
                Event(progress_id(after.key), version, after, self.now(), SYSTEM, label=problem)
                if changed
                else None
            )

        self.workspace.decide(decision)
        self.heard = 0
        return changed


class Head(Protocol):
    def look(self, visit: Visit) -> None:
        """Read what is new, within a time limit of its own, and advance page by page.

        The message of a `MindscapeError` is shown and logged, so it may hold no credential.
        """
