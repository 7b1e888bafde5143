"""Waking those who wait for a decision. However many they are, a change to the log costs one look."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from mindscape.application.ports import Pulse
from mindscape.application.reading import wait_for
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import TokenRevoked
from mindscape.domain.control.actions import ActionDecided, ActionWithdrawn
from mindscape.domain.control.overrides import OverrideSent
from mindscape.domain.control.policy.policies import PolicyApplied, PolicyWithdrawn
from mindscape.domain.errors import Unavailable

_OF_ONE = (ActionDecided.topic, ActionWithdrawn.topic)
_OF_ALL = (OverrideSent.topic, PolicyApplied.topic, PolicyWithdrawn.topic, TokenRevoked.topic)
_PACE = 0.05
_RECHECK = 5.0

Waiters = dict[asyncio.Event, str]
"""Each with the id of its action."""


class Lookout:
    def __init__(self, pulse: Pulse) -> None:
        self._pulse = pulse
        self._posts: dict[str, tuple[Waiters, asyncio.Task[None]]] = {}

    @contextmanager
    def watching(self, workspace: Workspace, action_id: str, news: asyncio.Event) -> Iterator[None]:
        """Sets `news` at once, and whenever the action, or what had it wait, may have changed."""
        if workspace.name not in self._posts:
            waiters: Waiters = {}
            self._posts[workspace.name] = waiters, asyncio.create_task(self._watch(workspace, waiters))
        waiters, task = self._posts[workspace.name]
        waiters[news] = action_id
        news.set()
        try:
            yield
        finally:
            del waiters[news]
            if not waiters:
                task.cancel()
                del self._posts[workspace.name]

    async def _watch(self, workspace: Workspace, waiters: Waiters) -> None:
        seen = None
        while True:
            signal = self._pulse.appended(workspace.name)
            with suppress(Unavailable):
                seen, changed = await asyncio.to_thread(_changes, workspace, seen)
                for news, id in waiters.items():
                    if changed is None or id in changed:
                        news.set()
            await asyncio.sleep(_PACE)
            await wait_for(signal, _RECHECK)


def _changes(workspace: Workspace, seen: int | None) -> tuple[int, set[str] | None]:
    """The head, and the actions that have changed; None if any may have."""
    head = workspace.store.max_notification_id() or 0
    if seen is None:
        return head, None
    found = workspace.store.select_notifications(seen + 1, head - seen, head, (*_OF_ONE, *_OF_ALL))
    if any(each.topic in _OF_ALL for each in found):
        return head, None
    return head, {str(each.originator_id) for each in found}
