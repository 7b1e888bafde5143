"""Claude Code's hooks, as glimpses. A hook carries no time, so it is given that of its arrival."""

from collections.abc import Callable, Iterator
from typing import Any

from mindscape.domain.errors import Refused
from mindscape.domain.glimpses import SpanGlimpsed, Witness, short_id
from mindscape.domain.spans import Outcome, SpanKind
from mindscape.domain.testimony import Glimpse
from mindscape.domain.text import MAX_NAME
from mindscape.infrastructure.sources.dialects.claude_code import opening, title
from mindscape.infrastructure.sources.hooks.results import response_text
from mindscape.infrastructure.sources.hooks.sessions import Call, Session, Sessions, Turn
from mindscape.infrastructure.sources.transcripts.claude_code import ids, tools
from mindscape.infrastructure.sources.transcripts.reading import (
    Record,
    as_text,
    commits_in,
    size_of,
    text_in,
)

_RETRY_NS = 10 * 10**9
_LONGEST_MS = 30 * 24 * 3600 * 1000
_UNFINISHED = "It did not finish: it was denied or interrupted."


def read_hook(record: Record, sessions: Sessions, workspace: str, now_ns: int) -> list[Glimpse]:
    read = _EVENTS.get(text_in(record, "hook_event_name") or "")
    if read is None:
        return []
    if (run := _name_in(record, "session_id")) is None:
        raise Refused("The hook has no `session_id`.")
    with sessions.visit(workspace, run) as session:
        # Of two ends the later is believed, so time must move on.
        hook = _Hook(record, run, session, max(now_ns, session.seen_ns + 2000))
        if session.project is None or read is _Hook.prompted:
            session.project = (text_in(record, "cwd") or "")[: 4 * MAX_NAME] or None
        glimpses = list(read(hook))
        session.seen_ns = hook.now
        if read is not _Hook.prompted:
            session.last_prompt = None
    return glimpses


def _name_in(record: Any, key: str) -> str | None:
    return (text_in(record, key) or "")[:MAX_NAME] or None


class _Hook:
    def __init__(self, record: Record, run: str, session: Session, now: int) -> None:
        self.record, self.run, self.session, self.now = record, run, session, now
        self.prompt_id = _name_in(record, "prompt_id")
        self.thread = _name_in(record, "agent_id")
        # What was cut short sends no hook. All that is known is that it lasted until the one before.
        self.cut_at = session.seen_ns + 1000

    def prompted(self) -> Iterator[Glimpse]:
        session = self.session
        kind, words = opening(text_in(self.record, "prompt") or "")
        if self.thread or (kind is SpanKind.STEP and not self.prompt_id):
            return
        said, last = hash(words), session.last_prompt
        again = last is not None and last[0] == said and self.now - last[1] < _RETRY_NS
        if last is None or not again:
            last = session.last_prompt = (said, self.now)
        turn = session.turn_named(self.prompt_id) if self.prompt_id else session.turn if again else None
        if turn is None:
            yield from self._cut_turn()
            turn = session.begin(Turn(self.prompt_id or f"{self.run}@{self.now}", kind, said))
        if turn.words in (None, said):
            turn.kind, turn.words = kind, said
            yield self._root(turn, "start", Outcome.RUNNING, self.now, input=words)
        elif kind is not SpanKind.STEP:
            id = short_id(ids.SERVICE, "aside", turn.id, str(last[1]))
            aside = Call(id, kind, turn.id, ids.root_of(turn.id), title(kind, words), None, None)
            yield self._glimpse(aside, "whole", Outcome.OK, self.now, input=words)

    def stopped(self) -> Iterator[Glimpse]:
        if self.thread:
            return
        turn, record = self._turn(), self.record
        if turn is self.session.turn:
            yield from self._cut(lambda call: call.thread is None)
        turn.stops += turn.open
        turn.open = False
        if turn.kind is None:
            return
        step, reply = f"stop {turn.stops}", text_in(record, "last_assistant_message")
        if record["hook_event_name"] == "StopFailure":
            cause = reply or text_in(record, "error_details") or text_in(record, "error")
            yield self._root(turn, step, Outcome.ERROR, self.now, message=cause)
        else:
            yield self._root(turn, step, Outcome.OK, self.now, output=reply)

    def ended(self) -> Iterator[Glimpse]:
        yield from self._cut_turn()
        yield from self._cut(lambda _: True)

    def tool_began(self) -> Iterator[Glimpse]:
        if call := self._tool():
            yield self._glimpse(call, "start", Outcome.RUNNING, self.now, input=self._given())

    def asked(self) -> Iterator[Glimpse]:
        tool, given = _name_in(self.record, "tool_name"), hash(self._given())
        calls = [
            c for c in self.session.calls.values() if c.open and (c.name, c.thread) == (tool, self.thread)
        ]
        # Another hook may have rewritten the input.
        calls = [call for call in calls if call.given == given] or calls[-1:]
        if call := min(calls, key=lambda call: call.waiting, default=None):
            call.waiting = True
            yield self._glimpse(call, "wait", Outcome.WAITING, self.now, message="It asked for permission.")

    def tool_ended(self) -> Iterator[Glimpse]:
        record, known = self.record, ids.tool_call(text_in(self.record, "tool_use_id") or "")
        lasted, start = record.get("duration_ms"), self.now
        if known not in self.session.calls and isinstance(lasted, int | float) and 0 < lasted < _LONGEST_MS:
            start -= int(lasted * 10**6)
        if (call := self._tool()) is None:
            return
        call.open, given = False, record.get("tool_input")
        if record["hook_event_name"] == "PostToolUse":
            outcome, output = Outcome.OK, response_text(record.get("tool_response"))
            said: dict[str, Any] = {"files": tools.files_written(call.name, given)}
            said["commits"] = commits_in(output) if tools.may_commit(call.name, given) else ()
        else:
            outcome, output = (
                Outcome.ERROR,
                as_text(record.get("error") or record.get("reason")) or _UNFINISHED,
            )
            said, call.spawns = {"message": output}, None
            yield from self._cut_below(call)
        yield self._glimpse(call, "end", outcome, start, self.now, input=self._given(), output=output, **said)

    def subagent_began(self) -> Iterator[Glimpse]:
        if call := self._subagent():
            call.runs += not call.open
            call.open = True
            yield self._glimpse(call, "start", Outcome.RUNNING, self.now)

    def subagent_ended(self) -> Iterator[Glimpse]:
        known = ids.subagent_call(self.run, self.thread or "") in self.session.calls
        # Claude Code's own helpers stop too, without a type or a start.
        if (known or text_in(self.record, "agent_type")) and (call := self._subagent()):
            call.open, reply = False, text_in(self.record, "last_assistant_message")
            yield from self._cut_below(call)
            yield self._glimpse(call, f"end {call.runs}", Outcome.OK, self.now, output=reply)

    def _turn(self) -> Turn:
        session = self.session
        if self.prompt_id is None:
            return session.turn or session.begin(Turn(f"{self.run}@{self.now}", None))
        if turn := session.turn_named(self.prompt_id):
            return turn
        # Either its prompt was missed, or, in a session that is being followed, it had none.
        return session.begin(Turn(self.prompt_id, SpanKind.STEP if session.turn else SpanKind.PROMPT))

    def _given(self) -> str | None:
        return as_text(self.record.get("tool_input"))

    def _tool(self) -> Call | None:
        if (use := text_in(self.record, "tool_use_id")) is None:
            return None
        if known := self.session.calls.get(ids.tool_call(use)):
            return known
        name = _name_in(self.record, "tool_name") or "tool"
        if above := self._subagent():
            call = Call(
                ids.tool_call(use), SpanKind.TOOL, above.turn, above.id, name, above.agent, self.thread
            )
        else:
            turn = self._turn()
            turn.open = True
            root = turn.kind and ids.root_of(turn.id)
            call = Call(ids.tool_call(use), SpanKind.TOOL, turn.id, root, name, None, None)
        call.given = hash(self._given())
        if name in tools.SPAWNING:
            call.spawns = _name_in(self.record.get("tool_input"), "subagent_type") or "general-purpose"
        return self.session.remember(call)

    def _subagent(self) -> Call | None:
        if self.thread is None:
            return None
        id, agent = ids.subagent_call(self.run, self.thread), _name_in(self.record, "agent_type")
        if known := self.session.calls.get(id):
            return known
        parent: str | None
        spawning = [
            call
            for call in self.session.calls.values()
            if call.spawns and (call.open or call.spawns == agent)
        ]
        if above := min(spawning, key=lambda call: (call.spawns != agent, not call.open), default=None):
            above.spawns, turn_id, parent = None, above.turn, above.id
        else:
            turn = self._turn()
            turn_id, parent = turn.id, ids.root_of(turn.id) if turn.kind else None
        call = Call(id, SpanKind.AGENT, turn_id, parent, agent or "subagent", agent, self.thread)
        return self.session.remember(call)

    def _cut_turn(self) -> Iterator[Glimpse]:
        yield from self._cut(lambda call: call.thread is None)
        for turn in (*self.session.earlier, self.session.turn):
            if turn and turn.open and turn.kind:
                turn.open = False
                yield self._root(turn, f"cut {turn.stops}", Outcome.OK, self.cut_at)

    def _cut(self, chosen: Callable[[Call], bool]) -> Iterator[Glimpse]:
        for call in self.session.calls.values():
            if call.open and chosen(call):
                call.open, call.spawns = False, None
                yield self._glimpse(call, f"cut {call.runs}", Outcome.ERROR, self.cut_at, message=_UNFINISHED)
                yield from self._cut_below(call)

    def _cut_below(self, call: Call) -> Iterator[Glimpse]:
        return self._cut(lambda below: below.parent == call.id)

    def _root(self, turn: Turn, step: str, outcome: Outcome, at: int, **said: Any) -> Glimpse:
        kind = turn.kind or SpanKind.STEP
        root = Call(ids.root_of(turn.id), kind, turn.id, None, title(kind, said.get("input", "")), None, None)
        return self._glimpse(root, step, outcome, at, **said)

    def _glimpse(
        self, call: Call, step: str, outcome: Outcome, start: int, end: int = 0, **said: Any
    ) -> Glimpse:
        is_tool = call.kind is SpanKind.TOOL
        aliases: tuple[str, ...] = ()
        if call.id == ids.root_of(call.turn):
            aliases = (call.id, ids.moment_alias(self.run, start)) if step == "start" else (call.id,)
        span = SpanGlimpsed(
            ids.trace_of(call.turn),
            call.id,
            start,
            end or start,
            ids.SERVICE,
            parent_id=call.parent,
            kind=call.kind,
            outcome=outcome,
            agent=call.agent,
            run_id=self.run,
            thread=call.thread,
            tool=call.name if is_tool else None,
            tool_call_id=_name_in(self.record, "tool_use_id")
            if is_tool and step in ("start", "end")
            else None,
            result_bytes=size_of(said["output"]) if is_tool and "output" in said else None,
            call=call.id,
            witness=Witness.HOOK,
            aliases=aliases,
        )
        origin = ("claude-code.hook", call.id, step)
        return Glimpse(origin=origin, span=span, name=call.name, project=self.session.project, **said)


_EVENTS: dict[str, Callable[[_Hook], Iterator[Glimpse]]] = {
    "UserPromptSubmit": _Hook.prompted,
    "PreToolUse": _Hook.tool_began,
    "PermissionRequest": _Hook.asked,
    **dict.fromkeys(("PostToolUse", "PostToolUseFailure", "PermissionDenied"), _Hook.tool_ended),
    "SubagentStart": _Hook.subagent_began,
    "SubagentStop": _Hook.subagent_ended,
    **dict.fromkeys(("Stop", "StopFailure"), _Hook.stopped),
    "SessionEnd": _Hook.ended,
}
