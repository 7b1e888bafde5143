"""What the tools for queries and for the background tracks answer."""

import json
import re
from typing import Any

from mindscape.application.talk.submitting import Submission, standing_of, submit_turn
from mindscape.domain.access import Right
from mindscape.domain.memory.recalled import defused, wrapped
from mindscape.domain.talk.crisis import CrisisLevel, caring_words
from mindscape.domain.talk.fitting import fitted
from mindscape.domain.talk.lookups import RunQuery, SearchSchema
from mindscape.domain.talk.persona import Manner
from mindscape.domain.talk.tracks.context import SharedContext
from mindscape.entrypoints.mcp.caller import ModelCaller
from mindscape.entrypoints.mcp.talk_tools import ReadSharedContext, SubmitTurn, TurnCall
from mindscape.graphql.talk.queries import SchemaQueries

_LONGEST = 16_000
_PLAIN = re.compile(r"[\w.:+/=@%-]{0,100}", re.ASCII)
"""An id, a time or a name, which the next query may need as it is."""


async def look_into(caller: ModelCaller, call: SearchSchema | RunQuery) -> dict[str, Any]:
    queries = SchemaQueries(caller, await caller.identify(Right.RECALL))
    if isinstance(call, SearchSchema):
        return queries.search(call.words)
    answer = await queries.run(call.query, call.variables)
    data = fitted(answer["data"], lambda it: len(json.dumps(it, ensure_ascii=False)) <= _LONGEST, _labelled)
    return answer | {"data": data}


def _labelled(text: str) -> str:
    """Any field may hold what somebody said."""
    return text if _PLAIN.fullmatch(text) else wrapped(text)


async def use_tracks(caller: ModelCaller, default_scope: str | None, call: TurnCall) -> dict[str, Any]:
    agent = await caller.identify(Right.REMEMBER)
    scope = agent.scope_for(call.scope or default_scope)
    if isinstance(call, ReadSharedContext):
        standing = await standing_of(caller.services, agent, scope, call.thread, call.wait)
        return {"scope": scope, "settled": standing.is_settled} | _told(standing.context)
    assert isinstance(call, SubmitTurn)
    given = Submission(
        text=call.text,
        thread=call.thread,
        scope=scope,
        speaker=call.speaker,
        key=call.key,
        manner=Manner(call.manner),
    )
    submitted = await submit_turn(caller.services, agent, given)
    crisis = submitted.crisis
    care = (
        {}
        if crisis.level is CrisisLevel.NONE
        else {"crisis": crisis.level.value, "care": caring_words(crisis)}
    )
    return {"scope": scope, "turn": submitted.turn} | care | _told(submitted.context)


def _told(context: SharedContext) -> dict[str, Any]:
    found = {
        entry.slip.track.value: {"freshness": entry.freshness.value, "found": list(map(wrapped, lines))}
        for entry in context.latest
        if (lines := entry.result.lines())
    }
    return {"about_the_user": found, "advice": [defused(each.text) for each in context.advice()[0]]}
