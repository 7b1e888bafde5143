"""What the tools answer. They call what GraphQL calls, so its rules hold. A model pays for each word."""

import asyncio
from contextlib import suppress
from typing import Any

from mindscape.application.memory.earlier_runs import Selection, earlier_runs
from mindscape.application.memory.recalling import Asker, Recollection, Wish, recall
from mindscape.application.memory.remembering import remember
from mindscape.domain.access import Principal, Right
from mindscape.domain.errors import Refused, Unavailable
from mindscape.domain.memory.messages import Message
from mindscape.domain.memory.recalled import defused, wrapped
from mindscape.domain.talk.lookups import RunQuery, SearchSchema
from mindscape.domain.text import storable
from mindscape.entrypoints.mcp.action_tools import ActionCall
from mindscape.entrypoints.mcp.actions import answer_action
from mindscape.entrypoints.mcp.board import use_board
from mindscape.entrypoints.mcp.board_tools import BoardCall
from mindscape.entrypoints.mcp.caller import ModelCaller
from mindscape.entrypoints.mcp.entities import look_up
from mindscape.entrypoints.mcp.guidance import answer_guidance
from mindscape.entrypoints.mcp.guidance_tools import GuidanceCall
from mindscape.entrypoints.mcp.links import walk_links
from mindscape.entrypoints.mcp.talk import look_into, use_tracks
from mindscape.entrypoints.mcp.talk_tools import TurnCall
from mindscape.entrypoints.mcp.tools import (
    Call,
    LookupEntity,
    Recall,
    Remember,
    SearchRuns,
    WalkLinks,
    read_call,
)
from mindscape.graphql.caller import cause_of
from mindscape.graphql.filters import micros
from mindscape.infrastructure.sources.transcripts.claude_code import ids
from mindscape.projections.traces.runs import run_under_way

_MESSAGES_A_RUN = 3


class Answers:
    def __init__(self, caller: ModelCaller, scope: str | None, project: str | None) -> None:
        self._caller = caller
        self._services = caller.services
        self._scope = scope
        self._project = project

    async def answer(self, name: str, arguments: dict[str, Any], use: str | None) -> dict[str, Any]:
        call = read_call(name, arguments)
        if isinstance(call, BoardCall):
            return await use_board(self._caller, self._project, call)
        if isinstance(call, ActionCall):
            return await answer_action(self._caller, call)
        if isinstance(call, SearchSchema | RunQuery):
            return await look_into(self._caller, call)
        if isinstance(call, TurnCall):
            return await use_tracks(self._caller, self._scope, call)
        if isinstance(call, GuidanceCall):
            return await answer_guidance(self._caller, self._project, call, use)
        assert isinstance(call, Call)
        reader = await self._caller.identify(Right.REMEMBER if isinstance(call, Remember) else Right.RECALL)
        try:
            scope = reader.scope_for(call.scope or self._scope)
            if isinstance(call, Remember):
                return await self._remember(reader, scope, call)
            if isinstance(call, LookupEntity):
                return await look_up(self._caller, scope, call.name)
            if isinstance(call, WalkLinks):
                return await walk_links(self._caller, scope, call)
            assert isinstance(call, Recall | SearchRuns)
            return await self._search(reader, scope, call, use)
        except Refused as refusal:
            field = refusal.field and refusal.field.rpartition(".")[2]
            raise Refused(f"`{field}`: {refusal}" if field else str(refusal)) from None

    async def _remember(self, sender: Principal, scope: str, call: Remember) -> dict[str, Any]:
        services = self._services
        message = Message(text=call.text, key=call.key, speaker=call.speaker or "assistant", at=call.at)
        workspace, most = services.workspaces.get(sender.workspace), services.settings.max_message_bytes
        done = await asyncio.to_thread(
            remember, workspace, scope, call.conversation, [message], sender, cause_of(sender).at, most
        )
        # No later call knows of this one, so it is this one that waits until a recall would find it.
        with suppress(Unavailable):
            await services.reader.snapshot(sender, None, done.position)
        return {"scope": scope, "key": done.keys[0], "new": bool(done.added)}

    async def _search(
        self, reader: Principal, scope: str, call: Recall | SearchRuns, use: str | None
    ) -> dict[str, Any]:
        services = self._services
        snapshot = await services.reader.snapshot(reader, None, None)
        since, until = micros(call.since), micros(call.until)
        wish = Wish(query=call.query, scope=scope, first=call.limit, since=since, until=until)
        if isinstance(call, Recall):
            found = await recall(services, snapshot, reader, wish)
            return {"scope": scope, "results": [_said(each) | _place(each) for each in found]}
        own = await run_under_way(snapshot, ids.tool_call(storable(use))) if use else None
        selection = Selection(runs=call.limit, messages=_MESSAGES_A_RUN, besides=own)
        runs = await earlier_runs(services, snapshot, reader, wish, Asker(), selection)
        listed = [{"run": defused(run), "messages": list(map(_said, said))} for run, said in runs.items()]
        return {"scope": scope, "runs": listed}


def _said(found: Recollection) -> dict[str, Any]:
    episode = found.kept.episode
    said: dict[str, Any] = {"text": wrapped(found.excerpt), "at": episode.at.isoformat(timespec="minutes")}
    if episode.attribution:
        said["speaker"] = defused(episode.attribution)
    if found.confidence_cap:
        said["confidence_at_most"] = found.confidence_cap
    if len(found.excerpt) < len(episode.text.strip()):
        said["excerpt"] = True
    if found.archived:
        said["archived"] = True
    return said


def _place(found: Recollection) -> dict[str, Any]:
    episode = found.kept.episode
    if note := episode.names.note:
        heading = {"heading": defused(note.heading)} if note.heading else {}
        return {"note": defused(note.path), **heading, "reason": found.reason}
    kind, name = ("run", run) if (run := episode.ids.run_id) else ("conversation", episode.names.conversation)
    return ({kind: defused(name)} if name else {}) | {"reason": found.reason}
