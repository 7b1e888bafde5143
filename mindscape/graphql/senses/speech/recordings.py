"""How recordings stand, and who speaks in a conversation."""

import asyncio
from datetime import datetime
from typing import Annotated

import strawberry

from mindscape.application import clock
from mindscape.application.senses.speech import recordings as kept
from mindscape.application.senses.speech.speakers import name_speaker, speakers_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Right
from mindscape.domain.errors import Forbidden, Refused
from mindscape.domain.senses.speech import recordings as domain
from mindscape.domain.senses.speech.recordings import RecordingState
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, describe_enum, described, input_type, object_type, resolver
from mindscape.graphql.receipts import Receipt, receipt_for

_MOST = 100
_AWAY = "Its audio is not on this machine. Import it again."

describe_enum(
    RecordingState,
    "How far a recording has come.",
    WAITING="Its turn has not come, or its `problem` holds it up.",
    TRANSCRIBING="Its words are being written down.",
    DONE="Its words are remembered, and its audio is deleted.",
    FAILED="Its `problem` says why. Its audio is deleted.",
)


@object_type
class Speech:
    """Whether this server can transcribe."""

    installed: bool = described("Whether it has the extra `speech`.")
    install: str | None = described("The command that installs it, unless it is installed.")
    model: str = described("An id on the model hub, or a folder.")


@object_type
class Speaker:
    """Someone who speaks in a conversation."""

    name: str = described("A label such as `Speaker 1`, until the owner gives a name.")
    messages: int = described("How many are theirs.")
    sample: str | None = described("A line to know them by.")


@object_type
class Recording:
    """Audio that was handed in to be remembered."""

    id: strawberry.ID = described("The same for the same audio in the same scope.")
    name: str | None = described("Of its file.")
    organism: strawberry.ID | None = described("Who heard it, unless it is a file.")
    scope: str = described("The memory that it feeds.")
    conversation: str = described("Several recordings may make one.")
    received_at: datetime = described("When it was handed in.")
    state: RecordingState = described("How far it has come.")
    progress: float = described("From 0 to 1.")
    seconds: float | None = described("Its length, once that is known.")
    messages: int = described("How many it made.")
    problem: str | None = described("What holds it up or made it fail, with the remedy.")
    trace_id: strawberry.ID = described("Of the work on it.")

    @resolver
    async def speakers(self, info: strawberry.Info) -> list[Speaker]:
        """Of its whole conversation, in the order in which they first speak."""
        return await _speakers(info, self.scope, self.conversation)


@input_type
class NameSpeakerInput:
    """Who a speaker is."""

    scope: str | None = described("By default `default`.", default=None)
    conversation: str = described("The name holds only there.")
    speaker: str = described("What they are called now, such as `Speaker 1`.")
    name: str = described("Two speakers who are given one name become one.")


@object_type
class NamingReceipt(Receipt):
    """The outcome of naming a speaker."""

    messages: int = described("How many earlier messages got the name.")


async def _owner(info: strawberry.Info) -> tuple[Principal, Workspace]:
    caller = caller_of(info)
    owner = await caller.identify(Right.CURATE)
    if not owner.clearance.is_full:
        raise Forbidden("A token with a ceiling or a scope may not see recordings or their speakers.")
    return owner, caller.services.workspaces.get(owner.workspace)


async def _speakers(info: strawberry.Info, scope: str | None, conversation: str) -> list[Speaker]:
    owner, workspace = await _owner(info)
    found = await asyncio.to_thread(speakers_of, workspace, owner.scope_for(scope), conversation)
    return [Speaker(name=it.name, messages=it.messages, sample=it.sample) for it in found]


def _shown(info: strawberry.Info, owner: Principal, it: domain.Recording | None) -> Recording | None:
    if it is None or it.cover is None:
        return None
    now, problem = it.standing, it.problem
    if not now.state.is_over and not problem:
        is_here = caller_of(info).services.spool.path(owner.workspace, f"{it.id}.audio").exists()
        # One that is being worked on may have been finished, and its audio deleted, since it was read.
        is_idle = now.state is RecordingState.WAITING and (clock.now() - it.received_at).total_seconds() > 60
        problem = _AWAY if is_idle and not is_here else None
    share = min(now.heard_ms / now.length_ms, 1) if now.length_ms else 0
    return Recording(
        id=strawberry.ID(it.id),
        name=it.cover.name,
        organism=strawberry.ID(it.received.organism) if it.received.organism else None,
        scope=it.cover.scope,
        conversation=it.cover.conversation,
        received_at=it.received_at,
        state=now.state,
        progress=1 if now.state is RecordingState.DONE else share,
        seconds=now.length_ms and now.length_ms / 1000,
        messages=now.messages,
        problem=problem,
        trace_id=strawberry.ID(it.received.trace_id),
    )


@object_type
class SpeechQueries:
    @resolver
    async def speech(self, info: strawberry.Info) -> Speech:
        """Whether audio can be transcribed."""
        caller, installed = caller_of(info), kept.is_installed()
        await caller.identify(Right.READ)
        model = caller.services.settings.speech_model
        return Speech(installed=installed, install=None if installed else kept.INSTALL, model=model)

    @resolver
    async def recordings(
        self, info: strawberry.Info, first: Annotated[int, argument(f"How many, up to {_MOST}.")] = 20
    ) -> list[Recording]:
        """The newest first. Owners only."""
        owner, workspace = await _owner(info)
        if not 0 < first <= _MOST:
            raise Refused(f"Ask for 1 to {_MOST} recordings.")
        found = await asyncio.to_thread(kept.recordings, workspace, None, first)
        return [shown for it in found if (shown := _shown(info, owner, it))]

    @resolver
    async def recording(
        self, info: strawberry.Info, id: Annotated[strawberry.ID, argument("Its id.")]
    ) -> Recording | None:
        """Null if there is none, or it was erased. Owners only."""
        owner, workspace = await _owner(info)
        return _shown(info, owner, await asyncio.to_thread(kept.recording, workspace, id))

    @resolver
    async def speakers(
        self,
        info: strawberry.Info,
        conversation: Annotated[str, argument("Its name.")],
        scope: Annotated[str | None, argument("By default `default`.")] = None,
    ) -> list[Speaker]:
        """The people of any conversation, in the order in which they first speak. Owners only."""
        return await _speakers(info, scope, conversation)


@object_type
class SpeechMutations:
    @resolver
    async def name_speaker(
        self, info: strawberry.Info, input: Annotated[NameSpeakerInput, argument("The speaker.")]
    ) -> NamingReceipt:
        """Their earlier and later messages in that conversation have the name. Owners only."""
        (owner, workspace), changed = await _owner(info), 0

        def command() -> int:
            nonlocal changed
            where = workspace, owner.scope_for(input.scope), input.conversation
            position, changed = name_speaker(*where, input.speaker, input.name, cause_of(owner))
            return position

        receipt = await receipt_for(command)
        return NamingReceipt(position=receipt.position, errors=receipt.errors, messages=changed)
