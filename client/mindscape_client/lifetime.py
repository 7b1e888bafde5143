"""What happens to the senders when the process forks, and when it ends."""

from __future__ import annotations

import atexit
import os
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mindscape_client.sender import Sender

_senders: set[Sender] = set()
_hooked_in: int | None = None
_finished_in: int | None = None


def watch(sender: Sender) -> None:
    global _hooked_in
    _senders.add(sender)
    # Children of multiprocessing may skip atexit. They run its finalizers, which they clear as they start.
    if (util := sys.modules.get("multiprocessing.util")) and _hooked_in != os.getpid():
        _hooked_in = os.getpid()
        _add_finalizer()
        util.register_after_fork(_finish, lambda _: _add_finalizer())


def forget(sender: Sender) -> None:
    _senders.discard(sender)


def _add_finalizer() -> None:
    sys.modules["multiprocessing.util"].Finalize(None, _finish_child, exitpriority=-100)


def _finish_child() -> None:
    if sys.modules["multiprocessing"].parent_process() is not None:
        _finish()


def _finish() -> None:
    global _finished_in
    if _finished_in == os.getpid():
        return
    _finished_in, began = os.getpid(), time.monotonic()
    with suppress(Exception, KeyboardInterrupt):
        for sender in list(_senders):
            for presence in list(sender.presences.values()):
                for step in presence.steps():
                    step.fail("The process ended before this step did.")
                    step.end()
        for sender in list(_senders):
            sender.finish(max(began + sender.exit_timeout - time.monotonic(), 0))


def _reset() -> None:
    for sender in _senders:
        sender.reset()


# At import, so that it runs after the handlers of an agent that reports from its own.
atexit.register(_finish)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset)
