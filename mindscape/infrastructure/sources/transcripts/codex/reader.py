"""A rollout, line by line."""

from collections.abc import Iterator

from mindscape.domain.glimpses import long_id, short_id
from mindscape.domain.notes import NoteKind, NoteObserved
from mindscape.domain.spans import Outcome, SpanKind, Tokens
from mindscape.domain.testimony import Note
from mindscape.infrastructure.sources.transcripts.codex.owner import Owner, thread_named_by
from mindscape.infrastructure.sources.transcripts.codex.tools import Tools, text_of, tool_of
from mindscape.infrastructure.sources.transcripts.codex.turns import SERVICE, SOURCE, Turn
from mindscape.infrastructure.sources.transcripts.reading import (
    INJECTED,
    REPEATED,
    ROUTINE,
    BadRecord,
    Format,
    Found,
    Record,
    Skipped,
    Source,
    as_text,
    count_in,
    instant_of,
    object_in,
    text_in,
)

_TYPES = ("session_meta", "turn_context", "response_item", "event_msg", "compacted", "token_usage_record")
_TOLD_TWICE = (
    *("agent_message", "agent_reasoning", "agent_reasoning_raw_content", "context_compacted"),
    *("item_started", "item_completed", "token_usage_record"),
)
_ENDINGS = ("task_complete", "turn_complete", "turn_aborted")

_REPLAYED = Skipped("lines that a fork replays from its parent")


class RolloutReader:
    def __init__(self, source: Source) -> None:
        self._named = thread_named_by(source.path)
        self._meta: Record = {}
        self._owner: Owner | None = None
        self._tools = Tools(SOURCE, "")
        self._turn: Turn | None = None
        self._turns: set[str] = set()
        self._seen: set[int] = set()
        self._announces_turns = False
        self._model: str | None = None
        self._total: Record | None = None

    def pause(self) -> Iterator[Found]:
        if self._turn and self._turn.thread:
            yield from self._turn.uncounted()
            yield from self._turn.thread.pause()

    def read(self, record: Record) -> Iterator[Found]:
        kind, payload = text_in(record, "type"), object_in(record, "payload")
        if kind is None or not isinstance(record.get("payload"), dict):
            raise BadRecord("it has no type or no payload")
        if kind == "session_meta" and self._owner is None and not self._meta:
            self._meta = payload
        at_ns = instant_of(record.get("timestamp"))[0]
        if kind == "session_meta" and self._is_own(payload):
            self._belong(Owner.of(payload, at_ns))
            return
        owner = self._owner or self._guess_owner(record, at_ns)
        event = text_in(payload, "type") if kind == "event_msg" else None
        if self._turn is None and event == "task_started":
            # A subagent may replay its parent without saying that it is a fork.
            owner.replaying |= owner.is_older_turn(text_in(payload, "turn_id"))
        if owner.replaying and not owner.starts_own_history(event, text_in(payload, "turn_id"), at_ns):
            self._total = object_in(payload.get("info"), "total_token_usage") or self._total
            self._model = text_in(payload, "model") or self._model
            yield _REPLAYED
        elif kind == "session_meta":
            owner.replaying = self._turn is None and text_in(payload, "id") != owner.id
            yield ROUTINE
        elif (digest := hash(as_text(record))) in self._seen:
            yield REPEATED
        else:
            owner.replaying = False
            self._seen.add(digest)
            yield from self._own(owner, event or kind, payload, at_ns)

    def _is_own(self, meta: Record) -> bool:
        """Whether a session_meta line is the file's own, and not that of a parent whom it replays."""
        if self._owner is None:
            return not self._meta or self._meta is meta
        return self._owner.guessed and self._turn is None and self._named in (None, meta.get("id"))

    def _guess_owner(self, first: Record, at_ns: int) -> Owner:
        """From what is left of a bad session_meta line, else from the file's name, else from a line."""
        id = text_in(self._meta, "id") or self._named or long_id(as_text(first) or "")
        owner = Owner.of(self._meta | {"id": id}, at_ns)
        owner.guessed = "id" not in self._meta
        return self._belong(owner)

    def _belong(self, owner: Owner) -> Owner:
        self._owner, self._tools = owner, Tools(SOURCE, owner.id)
        return owner

    def _own(self, owner: Owner, kind: str, payload: Record, at_ns: int) -> Iterator[Found]:
        item = object_in(payload, "item")
        if kind in ("task_started", "turn_started"):
            self._announces_turns = True
            yield from self._start(owner, text_in(payload, "turn_id"), at_ns)
        elif kind == "user_message" or (kind == "item_completed" and item.get("type") == "UserMessage"):
            if not self._announces_turns:
                yield from self._start(owner, None, at_ns)
            text = text_of(payload.get("message") or item.get("content")) or "[image]"
            yield from self._current(owner, at_ns).prompt(text, kind, at_ns)
        elif kind == "turn_context":
            owner.project = owner.project or text_in(payload, "cwd")
            self._model = text_in(payload, "model") or self._model
            yield ROUTINE
        elif kind == "response_item":
            yield from self._item(owner, payload, at_ns)
        elif kind == "token_count":
            yield from self._count(owner, object_in(payload, "info"), at_ns)
        elif kind in ("compacted", "error", *_ENDINGS):
            yield from self._mark(self._current(owner, at_ns), kind, payload, at_ns)
        elif kind.endswith("_end"):
            yield from self._tools.end(payload, at_ns)
        elif title := text_in(payload, "thread_name"):
            yield ROUTINE if owner.agent else self._note(owner, NoteKind.TITLE, "Title", title, at_ns)
        elif kind in _TOLD_TWICE:
            yield REPEATED
        elif kind in ("world_state", "thread_settings_applied") or kind.endswith(("_begin", "_delta")):
            yield ROUTINE
        else:
            yield self._note(owner, NoteKind.RECORD, kind, as_text(payload) or "", at_ns)

    def _start(self, owner: Owner, id: str | None, at_ns: int) -> Iterator[Found]:
        if self._turn and self._turn.id == id:
            return
        if self._turn and self._turn.thread:
            yield from self._turn.uncounted()
            yield from self._turn.thread.close()
        id = id if id and id not in self._turns else f"{len(self._turns)}@{at_ns}"
        self._turns.add(id)
        self._turn = Turn(owner, id, at_ns)

    def _current(self, owner: Owner, at_ns: int) -> Turn:
        self._turn = self._turn or Turn(owner, f"@{at_ns}", at_ns)
        return self._turn

    def _item(self, owner: Owner, item: Record, at_ns: int) -> Iterator[Found]:
        kind = text_in(item, "type") or ""
        if kind == "message" and item.get("role") != "assistant":
            yield INJECTED
            return
        if kind not in ("message", "reasoning") and not kind.endswith(("_call", "_output")):
            yield self._note(owner, NoteKind.RECORD, kind or "response_item", as_text(item) or "", at_ns)
            return
        turn = self._current(owner, at_ns)
        yield from turn.open()
        assert turn.thread is not None
        line = turn.next_origin("item")
        if kind == "message":
            turn.replied(at_ns, said=text_of(item.get("content")))
        elif kind == "reasoning":
            turn.replied(at_ns, thought=text_of(item.get("summary") or item.get("content")))
        elif kind.endswith("_call"):
            turn.replied(at_ns, tool=tool_of(item))
            yield self._tools.call(item, line[2], at_ns, turn.thread, turn.model_call)
        else:
            turn.asked(at_ns)
            yield from self._tools.output(item, at_ns)
        turn.thread.touch(line, at_ns, over=kind == "message" and not self._announces_turns)

    def _count(self, owner: Owner, info: Record, at_ns: int) -> Iterator[Found]:
        total, last = object_in(info, "total_token_usage"), object_in(info, "last_token_usage")
        if not total or total == self._total:
            yield REPEATED
            return
        given, read = count_in(last, "input_tokens"), count_in(last, "cached_input_tokens")
        written, output = count_in(last, "cache_write_input_tokens"), count_in(last, "output_tokens")
        reasoning = min(output, count_in(last, "reasoning_output_tokens"))
        turn = self._current(owner, at_ns)
        # A fork that replays nothing still opens with its parent's total.
        inherited, self._total = self._total is None and total != last and not turn.has_reply, total
        if inherited:
            yield _REPLAYED
            return
        yield from turn.open()
        tokens = Tokens(max(0, given - read - written), read, written, output, reasoning=reasoning)
        yield turn.counted(tokens, self._model, at_ns)

    def _mark(self, turn: Turn, kind: str, payload: Record, at_ns: int) -> Iterator[Found]:
        yield from turn.open()
        assert turn.thread is not None
        line, text = turn.next_origin(kind), text_in(payload, "message")
        turn.thread.touch(line, at_ns, over=kind != "compacted")
        place = (short_id(*line), at_ns, at_ns)
        if kind == "compacted":
            yield turn.thread.below(line, SpanKind.COMPACTION, *place, name="Compaction", output=text)
        elif kind == "error":
            yield turn.thread.below(
                line, SpanKind.OTHER, *place, name="API error", outcome=Outcome.ERROR, message=text
            )
        else:
            yield from turn.thread.close()

    def _note(self, owner: Owner, kind: NoteKind, name: str, text: str, at_ns: int) -> Note:
        origin = (SOURCE, owner.id, long_id(name, text, str(at_ns)))
        return Note(
            origin=origin, note=NoteObserved(kind, at_ns, SERVICE, owner.run_id), name=name, output=text
        )


def _recognises(record: Record) -> bool:
    return record.get("type") in _TYPES and isinstance(record.get("payload"), dict) and "timestamp" in record


CODEX = Format("Codex", _recognises, RolloutReader)
