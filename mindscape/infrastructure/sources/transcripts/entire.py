"""Entire's log. It knows when turns and subagents began and ended, but no words and no tokens."""

from collections.abc import Iterator

from mindscape.domain.glimpses import SpanGlimpsed, Witness, long_id, short_id
from mindscape.domain.notes import NoteKind, NoteObserved
from mindscape.domain.spans import Outcome, SpanKind
from mindscape.domain.testimony import Note
from mindscape.infrastructure.sources.transcripts.claude_code import ids
from mindscape.infrastructure.sources.transcripts.reading import (
    BadRecord,
    Format,
    Found,
    Record,
    Skipped,
    Source,
    as_text,
    instant_of,
    text_in,
)
from mindscape.infrastructure.sources.transcripts.threads import Origin, Thread

_TURN_STARTS = ("user-prompt-submit", "turn-start")
_TURN_ENDS = ("stop", "turn-end")
_TASK_STARTS = ("pre-task", "subagent started")
_TASK_ENDS = ("post-task", "subagent completed")
_SESSION_MARKS = ("session-start", "session-end")
_COMPONENTS = ("hooks", "lifecycle", "session", "checkpoint", "attribution", "migration")
_ENVELOPE = ("time", "level", "msg", "component", "agent", "session_id", "model_session_id")

_LAG_NS = 5 * 10**9
"""How far its time for a prompt may lie from the transcript's."""

_OPERATIONAL = Skipped("operational lines of Entire")


class EntireReader:
    def __init__(self, source: Source) -> None:
        folders = source.path.absolute().parents
        in_worktree = len(folders) > 2 and (folders[1].name, folders[0].name) == (".entire", "logs")
        self._project = str(folders[2]) if in_worktree else None
        self._turns: dict[str, Thread] = {}
        self._tasks: dict[str, tuple[Thread, int]] = {}

    def pause(self) -> Iterator[Found]:
        return iter(())

    def read(self, record: Record) -> Iterator[Found]:
        if (message := text_in(record, "msg")) is None:
            raise BadRecord("it has no msg")
        at_ns, offset = instant_of(record.get("time"))
        run_id = text_in(record, "model_session_id") or text_in(record, "session_id")
        if run_id is None:
            yield _OPERATIONAL
            return
        line = ("entire.line", run_id, f"{record['time']} {message}")
        service, turn = text_in(record, "agent") or ids.SERVICE, self._turns.get(run_id)
        if message in _TURN_STARTS:
            yield from turn.close() if turn else ()
            turn = self._turns[run_id] = Thread(_root(line, service, at_ns), self._project, utc_offset=offset)
            yield turn.opening(line, name="Prompt")
        elif turn and message in (*_TURN_ENDS, *_SESSION_MARKS):
            if message in _TURN_ENDS:
                turn.touch(line, at_ns)
            yield from turn.close()
        elif message in (*_TASK_STARTS, *_TASK_ENDS) and (id := text_in(record, "tool_use_id")) and turn:
            turn.touch(line, at_ns)
            turn, start_ns = self._tasks.setdefault(id, (turn, at_ns))
            end_ns = at_ns if message in _TASK_ENDS else None
            yield turn.below(
                *(line, SpanKind.TOOL, ids.tool_call(id), start_ns, end_ns),
                name="Task",
                tool="Task",
                tool_call_id=id,
                attributes={
                    key: text for key in ("agent_id", "subagent_type") if (text := text_in(record, key))
                },
            )
        elif (
            message.endswith("checkpoint saved")
            or "checkpoint_id" in record
            or record.get("level") == "ERROR"
        ):
            kind = NoteKind.RECORD if record.get("level") == "ERROR" else NoteKind.CHECKPOINT
            facts = as_text({key: value for key, value in record.items() if key not in _ENVELOPE})
            note = NoteObserved(kind, at_ns, service, run_id)
            yield Note(origin=line, note=note, name=message, output=facts, utc_offset=offset)
        else:
            yield _OPERATIONAL


def _root(line: Origin, service: str, at_ns: int) -> SpanGlimpsed:
    call, run_id = short_id(*line), line[1]
    moments = (ids.moment_alias(run_id, at_ns + lag) for lag in (-_LAG_NS, _LAG_NS))
    return SpanGlimpsed(
        *(long_id(*line), call, at_ns, at_ns, service, None, SpanKind.PROMPT, Outcome.RUNNING),
        run_id=run_id,
        call=call,
        witness=Witness.LOG,
        aliases=tuple(moments),
    )


def _recognises(record: Record) -> bool:
    is_slog = all(isinstance(record.get(key), str) for key in ("time", "level", "msg"))
    return (
        is_slog
        and record.get("component") in _COMPONENTS
        and not {"session_id", "model_session_id"}.isdisjoint(record)
    )


ENTIRE = Format("Entire", _recognises, EntireReader)
