"""Track 1: a turn from the asker's words to the stored reply. It never waits for another track."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from mindscape.application.clock import now
from mindscape.application.meditation.words import guidance_for
from mindscape.application.reading import wait_for
from mindscape.application.services import Services
from mindscape.application.talk.answering import answer
from mindscape.application.talk.bundling import Look, bundle_for
from mindscape.application.talk.classifiers import check_for_crisis
from mindscape.application.talk.drafts import Draft, Writing
from mindscape.application.talk.occasion import Exchange, Occasion, parlour_of, under_ceiling
from mindscape.application.talk.opening import background_of, checked_turn, keep, present_of, recent_turns
from mindscape.application.talk.ports import Queries
from mindscape.application.talk.question import Question
from mindscape.application.talk.recording import Record
from mindscape.application.talk.tracks.running import run_tracks
from mindscape.domain.access import Principal, Right
from mindscape.domain.errors import LimitExceeded
from mindscape.domain.meditation.guidance import Guidance
from mindscape.domain.memory.messages import Author, Message, scope_id, within_scope
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.talk.bundle import Bundle
from mindscape.domain.talk.cast import ASSISTANT
from mindscape.domain.talk.persona import PERSONA_ID, Persona, persona_after
from mindscape.domain.talk.replies import Reply
from mindscape.domain.talk.selection import Selected, checked_selection
from mindscape.domain.talk.tracks.context import SharedContext
from mindscape.domain.talk.turns import (
    TALK_SCOPE,
    Place,
    Setting,
    TurnAnswered,
    conversation_of,
    thread_about,
    thread_named,
)
from mindscape.projections.consulted import consulting

_HEAD_START = 0.25
"""Seconds for which all else leaves the process to the reply, unless that has begun before."""


@dataclass(frozen=True, kw_only=True)
class Asking:
    text: str
    thread: str | None = None
    about: Sequence[str] = ()
    at: int | None = None
    """The instant that the asker is viewing; None for the present."""
    position: int | None = None
    """One that projections must have reached."""
    screen: str | None = None
    scope: str | None = None


@dataclass(frozen=True)
class Said:
    answered: TurnAnswered
    reply: Reply
    position: int


def thread_for(key: bytes, name: str | None, selection: Sequence[Selected]) -> str | None:
    if name is not None:
        return thread_named(key, name)
    return thread_about(key, selection) if selection else None


def reader_for(
    services: Services, asker: Principal, thread: str | None = None, home: str = TALK_SCOPE
) -> Principal:
    """`home` is the scope that keeps the thread's messages."""
    if parlour_of(services).strong is None:
        return asker
    key = services.workspaces.get(asker.workspace).store.key
    conversation = thread and within_scope(key, "conversation", scope_id(key, home), conversation_of(thread))
    return under_ceiling(asker, Sensitivity(services.settings.llm_ceiling), conversation)


async def bundle_before(
    services: Services, asker: Principal, asking: Asking, queries: Callable[[Principal], Queries]
) -> Bundle:
    """What a turn would be given now."""
    reader, selection = reader_for(services, asker), checked_selection(asking.about)
    snapshot = await present_of(services, reader, asking.position)
    return await bundle_for(
        Look(services, snapshot, queries(reader), selection, asking.at, asking.screen, asking.text)
    )


async def say(
    services: Services, asker: Principal, asking: Asking, queries: Callable[[Principal], Queries]
) -> Said:
    """A refusal stores nothing. Whatever else happens, the reply is finished even if the caller leaves."""
    began, parlour = now(), parlour_of(services)
    asking = replace(asking, text=checked_turn(asking.text))
    asker.scope_for(asking.scope)
    if len(asking.text.encode()) > (longest := services.settings.max_message_bytes):
        raise LimitExceeded(f"A turn holds at most {longest:,} bytes (MINDSCAPE_MAX_MESSAGE_BYTES).", "text")
    key = services.workspaces.get(asker.workspace).store.key
    if thread := thread_for(key, asking.thread, checked_selection(asking.about)):
        await parlour.drafts.interrupt(asker.workspace, thread, asker.actor)

    async def take_turn() -> Said:
        if len(parlour.drafts) >= (most := services.settings.max_replies):
            raise LimitExceeded(
                f"{most} replies are being written (MINDSCAPE_MAX_REPLIES). Try again shortly."
            )
        draft = Draft(asker.workspace, asker.actor, thread or secrets.token_hex(16), secrets.token_hex(16))
        with parlour.drafts.writing(draft) as writing:
            return await _Turn(services, asker, asking, queries, writing, began).take(is_new=thread is None)

    return await asyncio.shield(parlour.begin(take_turn()))


@dataclass
class _Turn:
    services: Services
    asker: Principal
    asking: Asking
    queries: Callable[[Principal], Queries]
    writing: Writing
    began: datetime

    async def take(self, *, is_new: bool) -> Said:
        parlour = parlour_of(self.services)
        setting = await self._setting(is_new)
        with consulting() as read:
            question, in_bundle = await self._question(setting, is_new)
            record = Record(question.occasion)
            asked = parlour.begin(self._behind(question, record, setting, in_bundle))
            try:
                answered, reply = await answer(question, record, self.writing)
            finally:
                question.speaking.set()
                await asked
        reply, position = await record.answered(answered, reply, read)
        parlour.drafts.show(self.writing, text=reply.words, tools=reply.tools, position=position, done=True)
        return Said(answered, reply, position)

    async def _setting(self, is_new: bool) -> Setting:
        """A thread stays with its selection and its scope, unless a turn names others."""
        asking, last = self.asking, Setting()
        if not (is_new or asking.about):
            turns = await recent_turns(self.services, self.asker, self.writing.draft.thread)
            last = next((turn.setting for turn in reversed(turns) if turn.setting), last)
        about = tuple(each.key for each in checked_selection(asking.about))
        return Setting(about or last.about, asking.scope or last.scope)

    async def _question(self, setting: Setting, is_new: bool) -> tuple[Question, set[int]]:
        services, asker, asking, draft = self.services, self.asker, self.asking, self.writing.draft
        scope, workspace = asker.scope_for(setting.scope), services.workspaces.get(asker.workspace)
        home = scope if asker.may(Right.REMEMBER) and not setting.about else TALK_SCOPE
        reader = reader_for(services, asker, draft.thread, home)
        snapshot, queries = await present_of(services, reader, asking.position), self.queries(reader)
        speaker = "user" if asker.may(Right.REMEMBER) else asker.actor.removeprefix("token:")
        message = Message(text=asking.text, key=draft.turn, speaker=speaker, author=Author.PERSON)

        async def bundled() -> tuple[Bundle, set[int]]:
            selection = checked_selection(setting.about)
            with consulting() as read:
                look = Look(services, snapshot, queries, selection, asking.at, asking.screen, asking.text)
                return await bundle_for(look), read

        async def background() -> tuple[list[Exchange], SharedContext]:
            turns = [] if is_new else await recent_turns(services, reader, draft.thread)
            return await background_of(services, reader, draft.thread, turns)

        def character() -> tuple[Persona, Guidance]:
            return persona_after(workspace.last_event(PERSONA_ID)), guidance_for(
                workspace, ASSISTANT.name, None
            )

        (persona, guidance), (bundle, in_bundle), (history, context) = await asyncio.gather(
            asyncio.to_thread(character),
            bundled(),
            background(),
        )
        occasion = Occasion(
            services=services,
            asker=asker,
            reader=reader,
            snapshot=snapshot,
            place=Place(draft.thread, draft.turn, 0),
            span=secrets.token_hex(8),
            scope=scope,
            text=asking.text,
            began=self.began,
            crisis=check_for_crisis(asking.text),
            manner=persona.manner,
            history=history,
            context=context,
        )
        selection = checked_selection(setting.about)
        question = Question(occasion, selection, asking.at, bundle, persona, queries, guidance)
        question.storing = occasion.parlour.begin(self._store(question, home, message))
        return question, in_bundle

    async def _store(self, question: Question, home: str, message: Message) -> None:
        occasion = question.occasion
        await wait_for(question.speaking, _HEAD_START)
        keeping = home, conversation_of(occasion.place.thread), message, self.asker, self.began
        position = await asyncio.to_thread(keep, self.services, *keeping)
        occasion.place = replace(occasion.place, message=position)

    async def _behind(self, question: Question, record: Record, setting: Setting, read: set[int]) -> None:
        await question.storing
        await record.asked(setting, question.bundle, read)
        question.occasion.parlour.begin(run_tracks(question.occasion))
