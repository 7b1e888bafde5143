"""What is done at the start of any turn, whoever will answer it."""

import asyncio
from collections.abc import Sequence
from datetime import datetime

from mindscape.application.control.obeying import introduce
from mindscape.application.memory.remembering import messages_keyed, remember
from mindscape.application.services import Services
from mindscape.application.talk.occasion import Exchange, parlour_of
from mindscape.application.talk.tracks.board import context_from
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal
from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.masking import mask
from mindscape.domain.memory.classifier import classify_text
from mindscape.domain.memory.messages import Message
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.talk.cast import ASSISTANT, TRACK_ORGANISMS
from mindscape.domain.talk.cuts import CUT
from mindscape.domain.talk.replies import Ending
from mindscape.domain.talk.tracks.context import SharedContext
from mindscape.domain.text import storable
from mindscape.projections.memory.episodes import episodes_at
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.talk.turns import Turn, turns_of

EXCHANGES = 10
LONGEST_TURN = 32_000

_BROKEN_OFF = f" {CUT}: the reply was broken off here]"


def checked_turn(text: str) -> str:
    if not (text := storable(text).strip()):
        raise Refused("Say something.", field="text")
    if len(text) > LONGEST_TURN:
        raise LimitExceeded(f"A turn holds at most {LONGEST_TURN:,} characters.", field="text")
    masked: str = mask(text)
    return masked


async def present_of(services: Services, reader: Principal, awaited: int | None = None) -> Snapshot:
    """As far as projections have come. It waits for them only up to a position that is given."""
    if awaited is not None:
        await services.reader.snapshot(reader, None, awaited)
    progress = await services.reader.progress(reader.workspace)
    return services.reader.as_of(reader, progress, progress.readable)


def keep(
    services: Services, scope: str, conversation: str, message: Message, sender: Principal, at: datetime
) -> int:
    """Returns the message's position. It blocks."""
    workspace, most = services.workspaces.get(sender.workspace), services.settings.max_message_bytes
    try:
        kept = remember(workspace, scope, conversation, [message], sender, at, most, bulk=False)
    except Refused as refusal:
        raise type(refusal)(str(refusal), (refusal.field or "text").rpartition(".")[2]) from None
    return kept.position if kept.added else messages_keyed(workspace, scope, kept.keys)[kept.keys[0]]


def introduce_cast(workspace: Workspace) -> None:
    introduce(workspace, ASSISTANT, *TRACK_ORGANISMS.values())


async def recent_turns(services: Services, reader: Principal, thread: str) -> list[Turn]:
    return await turns_of(services.reader.whole_log(reader), thread, EXCHANGES)


async def background_of(
    services: Services, reader: Principal, thread: str, turns: Sequence[Turn]
) -> tuple[list[Exchange], SharedContext]:
    """The thread so far, as far as the reader may know it."""
    if not turns:
        return [], SharedContext()
    log = services.reader.whole_log(reader)
    messages, context = await asyncio.gather(
        episodes_at(log, [turn.begun.message for turn in turns]), context_of(services, reader, thread, turns)
    )
    history = []
    for turn, kept in zip(turns, messages, strict=True):
        # The lane may not have come to it yet.
        if kept and (kept.level or classify_text(kept.episode.text).level) is not Sensitivity.FORBIDDEN:
            history.append(_exchange(turn, kept.episode.text))
    return history, context


def _exchange(turn: Turn, said: str) -> Exchange:
    if turn.answer is None or turn.answer.reply is None:
        return Exchange(turn.begun.message, said)
    broken = turn.answer.answered.ending in (Ending.CUT, Ending.INTERRUPTED)
    words = f"{turn.answer.reply.words}{_BROKEN_OFF if broken else ''}".strip()
    return Exchange(turn.begun.message, said, turn.answer.position, words or None)


async def context_of(
    services: Services, reader: Principal, thread: str, turns: Sequence[Turn]
) -> SharedContext:
    slips = await parlour_of(services).contexts.slips(reader.workspace, reader.actor, thread)
    latest = [turn.begun.turn for turn in reversed(turns) if turn.actor == reader.actor]
    return await context_from(services.reader.whole_log(reader), slips, latest)
