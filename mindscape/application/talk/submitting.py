"""The tracks as a service: an outside agent submits a turn, and reads the shared context."""

import asyncio
import secrets
import time
from dataclasses import dataclass, replace

from mindscape.application.clock import now
from mindscape.application.reading import wait_for
from mindscape.application.services import Services
from mindscape.application.talk.classifiers import check_for_crisis
from mindscape.application.talk.occasion import Occasion, parlour_of
from mindscape.application.talk.opening import (
    background_of,
    checked_turn,
    context_of,
    introduce_cast,
    keep,
    present_of,
    recent_turns,
)
from mindscape.application.talk.recording import crisis_step
from mindscape.application.talk.tracks import table
from mindscape.application.talk.tracks.running import run_tracks
from mindscape.domain.access import Principal
from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause
from mindscape.domain.memory.messages import Author, Message
from mindscape.domain.steps import Step, StepKind
from mindscape.domain.talk.cast import ASSISTANT
from mindscape.domain.talk.crisis import Crisis
from mindscape.domain.talk.persona import Manner
from mindscape.domain.talk.tracks.context import SharedContext
from mindscape.domain.talk.turns import Place, TurnSubmitted, thread_of_agent
from mindscape.projections.talk.turns import TrackRun, tracks_of

LONGEST_WAIT = 15


@dataclass(frozen=True, kw_only=True)
class Submission:
    text: str
    thread: str
    scope: str | None = None
    speaker: str | None = None
    key: str | None = None
    manner: Manner = Manner.ADAPTIVE


@dataclass(frozen=True)
class Submitted:
    turn: str
    crisis: Crisis
    context: SharedContext
    """What earlier turns have left."""
    position: int


@dataclass(frozen=True)
class Standing:
    context: SharedContext
    runs: list[TrackRun]
    """Of the latest turn."""
    is_settled: bool


def _thread(services: Services, sender: Principal, scope: str | None, name: str) -> str:
    key = services.workspaces.get(sender.workspace).store.key
    return thread_of_agent(key, sender.actor, sender.scope_for(scope), name)


async def submit_turn(services: Services, sender: Principal, given: Submission) -> Submitted:
    """It returns once the turn is stored. The tracks go on behind it."""
    began, text, turn = now(), checked_turn(given.text), secrets.token_hex(16)
    scope, thread = sender.scope_for(given.scope), _thread(services, sender, given.scope, given.thread)
    snapshot, turns = await asyncio.gather(
        present_of(services, sender), recent_turns(services, sender, thread)
    )
    message = Message(text=text, key=given.key or turn, speaker=given.speaker or "user", author=Author.PERSON)
    position, (history, context) = await asyncio.gather(
        asyncio.to_thread(keep, services, scope, given.thread, message, sender, began),
        background_of(services, sender, thread, turns),
    )
    occasion = Occasion(
        services=services,
        asker=sender,
        reader=sender,
        snapshot=snapshot,
        place=Place(thread, turn, position),
        span=secrets.token_hex(8),
        scope=scope,
        text=text,
        began=began,
        crisis=check_for_crisis(text),
        manner=given.manner,
        history=history,
        context=context,
        is_outside=True,
    )
    known = await asyncio.to_thread(_record, occasion)
    parlour_of(services).begin(run_tracks(occasion))
    return Submitted(turn, occasion.crisis, context, known)


def _record(occasion: Occasion) -> int:
    place, journal, actor = occasion.place, occasion.journal(), occasion.asker.actor
    submitted = TurnSubmitted(place.thread, place.turn, place.message, occasion.crisis.level)
    root = Step(kind=StepKind.MILESTONE, name="Turn of an outside agent", id=occasion.span)
    journal.end(
        ASSISTANT.name, replace(root, started_at=occasion.began, reason="The agent writes the reply.")
    )
    journal.add(ASSISTANT.name, crisis_step(occasion), (place.message,), actor)
    journal.beside(place.event(submitted, Cause(actor, occasion.began)))
    introduce_cast(occasion.workspace)
    appended = journal.close()
    if not any(record.topic == submitted.topic for record in appended.added):
        raise Refused("The message with that key was erased.", field="key")
    return appended.position


async def standing_of(
    services: Services, reader: Principal, scope: str | None, name: str, wait: float
) -> Standing:
    """It waits so many seconds for the latest turn's tracks."""
    if not 0 <= wait <= LONGEST_WAIT:
        raise Refused(f"Wait for 0 to {LONGEST_WAIT} seconds.", field="wait")
    thread, deadline = _thread(services, reader, scope, name), time.monotonic() + wait
    turns = await recent_turns(services, reader, thread)
    while True:
        signal, log = services.reader.pulse.appended(reader.workspace), services.reader.whole_log(reader)
        [runs] = await tracks_of(log, [turns[-1].begun.turn]) if turns else [[]]
        context = await context_of(services, reader, thread, turns)
        posted = {entry.slip.position for entry in context.entries}
        has_ended = not turns or len(runs) == len(table.TRACKS)
        # A result is in the log a moment before it is in the context, or for ever if the context is lost.
        is_coming = any(
            it.result and it.position not in posted and log.now - it.at_us < 500_000 for it in runs
        )
        if (has_ended and not is_coming) or time.monotonic() >= deadline:
            return Standing(context, runs, has_ended and not is_coming)
        await wait_for(signal, min(deadline - time.monotonic(), 0.01 if has_ended else 1))
