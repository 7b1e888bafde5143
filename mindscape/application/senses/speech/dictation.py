"""A few spoken words for the talk panel. They pass through the spool, and nothing of them is kept."""

import asyncio
import secrets
import time

import msgspec
from msgspec import Struct

from mindscape.application.control.obeying import introduce
from mindscape.application.control.overrides import is_paused
from mindscape.application.memory.journal import Journal
from mindscape.application.senses.speech.ports import Spool
from mindscape.application.senses.speech.recordings import INSTALLING, NOT_INSTALLED, is_installed
from mindscape.application.workspaces import Workspace
from mindscape.domain.errors import Refused, Unavailable
from mindscape.domain.organisms import OrganismState
from mindscape.domain.senses import cast

LONGEST = 120
PATIENCE = 90
"""Seconds of audio, and of waiting for its words."""


class Reply(Struct, frozen=True):
    text: str = ""
    refusal: str | None = None
    obstacle: str | None = None


async def dictate(workspace: Workspace, spool: Spool, audio: bytes) -> str:
    if not is_installed():
        raise Unavailable(f"{NOT_INSTALLED} {INSTALLING}.")
    id, until = secrets.token_hex(16), time.monotonic() + PATIENCE

    def hand_in() -> None:
        if is_paused(workspace, cast.SPEECH.name):
            raise Unavailable(f"Speech is paused. Run `mindscape override {cast.SPEECH.name} resume`.")
        spool.put(workspace.name, f"{id}.dictation", [audio])
        introduce(workspace, cast.SPEECH)
        # The event also wakes the worker.
        journal = Journal(workspace, bulk=False)
        journal.state(cast.SPEECH.name, OrganismState.ACTIVE, metric="Taking dictation")
        journal.close()

    try:
        await asyncio.to_thread(hand_in)
        while (written := spool.read(workspace.name, f"{id}.reply")) is None:
            if time.monotonic() > until:
                raise Unavailable("No worker transcribed it in time. Its model may still be downloading.")
            await asyncio.sleep(0.05)
    finally:
        spool.remove(workspace.name, f"{id}.dictation", f"{id}.reply")
    reply = msgspec.json.decode(written, type=Reply)
    if reply.refusal:
        raise Refused(reply.refusal)
    if reply.obstacle:
        raise Unavailable(reply.obstacle)
    return reply.text
