from dataclasses import replace
from datetime import datetime
from typing import Annotated

import strawberry

from mindscape.domain.entries import Entry, EntryKind, Stored, Text, preview_of
from mindscape.domain.errors import Refused
from mindscape.domain.instants import from_micros
from mindscape.graphql.briefs import SpanBrief, brief
from mindscape.graphql.connections import Connection, connection
from mindscape.graphql.describing import argument, describe_enum, described, object_type, resolver
from mindscape.graphql.view import View
from mindscape.projections.paging import Window
from mindscape.projections.traces.conversations import Conversation, Turn

describe_enum(
    EntryKind,
    "What an entry of a conversation is.",
    PROMPT="What a person, or a calling program, asked.",
    COMMAND="A slash command or a shell command that a person typed.",
    CONTEXT="What the agent's own program put in: a system prompt, a notification, a command's output.",
    THINKING="A model's reasoning, or an organism's thought.",
    REPLY="What a model said.",
    TOOL_CALL="A tool's input, with its result.",
    SUBAGENT="A subagent's task, with its result. Its own entries follow, one level deeper.",
    COMPACTION="The conversation was summed up; the result is the summary.",
    DECISION="A choice; the result says what was chosen and why.",
    WITHHELD="Something that was not done; the result says why.",
    STEP="A milestone, a micro-step or a change that an organism reported.",
    ERROR="A failure that belongs to no other entry.",
)

EntryKinds = Annotated[list[EntryKind] | None, argument("Only entries of these kinds.")]
Subagents = Annotated[bool, argument("Whether to include what happened inside subagents.")]
EntryId = Annotated[strawberry.ID, argument("As `conversation` gives it.")]
Limit = Annotated[int | None, argument("At most this many characters. One that is cut ends in `…`.")]


@object_type
class ConversationEntry:
    """Something said or done in a conversation."""

    id: strawberry.ID = described("Unique in its conversation. It begins with its trace's id.")
    kind: EntryKind = described("What it is.")
    at: datetime = described("When it began; for a model's words, when they were complete.")
    depth: int = described("How many subagents deep it lies.")
    organism: str = described("The agent whose work it is, or else the service.")
    name: str | None = described("Of a tool, a subagent, a piece of context or a span that failed.")
    preview: str | None = described("The start of `text`, on one line; of a tool's input, its main argument.")
    result_preview: str | None = described("The start of `result`, on one line.")
    error: str | None = described("The start of what it failed with; null unless it has failed.")
    view: strawberry.Private[View]
    entry: strawberry.Private[Entry]

    async def _whole(self, text: Text, limit: int | None) -> str | None:
        if limit is not None and limit < 1:
            raise Refused("The limit must be 1 or more.", field="limit")
        if isinstance(text, Stored):
            body = await self.view.bodies.load(text.parts)
            text = body.text_of(getattr(body, text.field)) or text.preview
        return f"{text[: limit - 1]}…" if text and limit and len(text) > limit else text

    @resolver
    async def text(self, limit: Limit = None) -> str | None:
        """Its words, or a tool's input, which is often JSON. It can be megabytes long."""
        return await self._whole(self.entry.text, limit)

    @resolver
    async def result(self, limit: Limit = None) -> str | None:
        """What came of it; null until then. It can be megabytes long."""
        return await self._whole(self.entry.result, limit)

    @resolver
    async def span(self) -> SpanBrief | None:
        """The span that it is read from, with its status and duration; null for a note."""
        return None if self.entry.parts is None else await brief(self.view, self.entry.parts)


def _entry_type(view: View, entry: Entry) -> ConversationEntry:
    return ConversationEntry(
        id=strawberry.ID(entry.id),
        kind=entry.kind,
        at=from_micros(entry.at_ns // 1000),
        depth=entry.depth,
        organism=entry.organism,
        name=entry.name,
        preview=entry.preview,
        result_preview=preview_of(entry.result),
        error=entry.error,
        view=view,
        entry=entry,
    )


async def conversation_of(view: View, run_id: str | None, trace_id: str | None = None) -> Conversation:
    if run_id is None:
        return Conversation(view.snapshot, [Turn(0, trace_id or "")])
    turns = [Turn(row.named_ns, row.trace_id) for row in await view.run_traces.load(run_id)]
    return Conversation(view.snapshot, turns, trace_id)


async def entry_connection(
    view: View, whole: Conversation, kinds: list[EntryKind] | None, subagents: bool, chosen: Window
) -> Connection[ConversationEntry]:
    def wanted(entry: Entry) -> bool:
        return (kinds is None or entry.kind in kinds) and (subagents or not entry.depth)

    conversation = replace(whole, wanted=wanted)
    page = await conversation.page(chosen)
    return connection(page, [_entry_type(view, entry) for _, entry in page.entries], conversation.count)


async def one_entry(view: View, whole: Conversation, id: str) -> ConversationEntry | None:
    entry = await whole.entry(id)
    return None if entry is None else _entry_type(view, entry)
