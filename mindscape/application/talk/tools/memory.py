"""The assistant's hand on memory: a journal note, an alias, and reading messages again."""

from typing import Annotated
from uuid import uuid4
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct

from mindscape.application.clock import now
from mindscape.application.control.actions import Made, Making
from mindscape.application.memory.curating import Curator, rereading
from mindscape.application.talk.question import Question
from mindscape.application.talk.tools.subjects import entity_meant, messages_behind, sight_in
from mindscape.application.talk.tools.work import Bench, Work
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Right
from mindscape.domain.errors import NotFound, Refused
from mindscape.domain.events import Cause
from mindscape.domain.memory.graph.correcting import typed_name
from mindscape.domain.memory.messages import Author, Message, offer_messages
from mindscape.domain.talk.cast import ASSISTANT
from mindscape.domain.talk.selection import Kind, selected_by
from mindscape.domain.wording import counted
from mindscape.projections.snapshot import Snapshot

JOURNAL = "journal"

_KEYS = "entity:SCOPE:ID, event:POSITION, span:TRACE:SPAN, trace:ID or run:ID"


class WriteNote(Struct, forbid_unknown_fields=True):
    text: Annotated[str, Meta(description="It must stand by itself, with names in place of pronouns.")]


class Note(Struct, forbid_unknown_fields=True):
    text: str
    scope: str


class AddAlias(Struct, forbid_unknown_fields=True):
    entity: Annotated[str, Meta(description="Its key, entity:SCOPE:ID, or its whole name.")]
    alias: Annotated[str, Meta(description="Another name for it.")]


class Reprocess(Struct, forbid_unknown_fields=True):
    about: Annotated[str, Meta(description=f"The key of something that has messages: {_KEYS}.")]


async def _present(question: Question) -> Snapshot:
    return await question.occasion.services.reader.snapshot(question.occasion.reader, None, None)


async def _settle_note(question: Question, asked: WriteNote) -> tuple[Note, str]:
    return Note(asked.text, question.occasion.scope), "write a journal note"


async def _plan_note(bench: Bench, filed: Note) -> Making:
    workspace = bench.workspace
    note = Message(text=filed.text, key=f"note {uuid4().hex}", speaker="assistant", author=Author.AGENT)

    def make(cause: Cause) -> Made:
        if zone := workspace.garden().time_zone:
            cause = Cause(cause.actor, cause.at.astimezone(ZoneInfo(zone)))
        [offer] = offer_messages(
            filed.scope, JOURNAL, [note], cause, workspace.store.key, bulk=False, most_bytes=bench.most_bytes
        )
        return Made([offer.event], "Wrote the note into the journal.")

    return make


async def _settle_alias(question: Question, asked: AddAlias) -> tuple[AddAlias, str]:
    occasion, alias = question.occasion, typed_name(asked.alias, "alias")
    key, name = await entity_meant(occasion.workspace, await _present(question), occasion.scope, asked.entity)
    return AddAlias(key, alias), f"add “{alias}” as an alias of {name}"


async def _plan_alias(bench: Bench, filed: AddAlias) -> Making:
    if (selected := selected_by(filed.entity)) is None or selected.kind is not Kind.ENTITY:
        raise Refused("Give the entity as entity:SCOPE:ID.")
    scope, id = selected.parts
    sight = await sight_in(bench.workspace, bench.snapshot, scope)
    curator = Curator(bench.workspace, scope, sight, Cause(ASSISTANT.name, now()))
    event = await curator.aliasing(id, filed.alias)
    return lambda _: Made([event], "Added the alias.") if event else Made((), "It goes by that name already.")


async def _messages(workspace: Workspace, snapshot: Snapshot, about: str) -> list[int]:
    if (selected := selected_by(about)) is None:
        raise Refused(f"Give a key: {_KEYS}.")
    if not (messages := await messages_behind(workspace, snapshot, selected)):
        raise NotFound(f"No remembered message belongs to that {selected.kind}.")
    return messages


async def _settle_reprocessing(question: Question, asked: Reprocess) -> tuple[Reprocess, str]:
    await _messages(question.occasion.workspace, await _present(question), asked.about)
    return asked, f"read the messages of that {asked.about.partition(':')[0]} again"


async def _plan_reprocessing(bench: Bench, filed: Reprocess) -> Making:
    messages = await _messages(bench.workspace, bench.snapshot, filed.about)
    queued = f"Queued {counted(len(messages), 'message')} to be read again."
    return lambda cause: Made(rereading(messages, cause), queued)


WRITE_NOTE = Work(
    tool="write_note",
    description="Write a note into the journal. It is remembered as your own words.",
    action="note.write",
    right=Right.REMEMBER,
    asked=WriteNote,
    filed=Note,
    settle=_settle_note,
    plan=_plan_note,
)

ADD_ALIAS = Work(
    tool="add_alias",
    description="Give a person, place or other entity of the memory graph another name.",
    action="entity.alias",
    right=Right.CURATE,
    asked=AddAlias,
    filed=AddAlias,
    settle=_settle_alias,
    plan=_plan_alias,
)

REPROCESS = Work(
    tool="reprocess",
    description="Have remembered messages read again for entities and facts, as after a new alias.",
    action="message.reprocess",
    right=Right.CURATE,
    asked=Reprocess,
    filed=Reprocess,
    settle=_settle_reprocessing,
    plan=_plan_reprocessing,
)
