"""A transcript, line by line."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from mindscape.domain.glimpses import long_id
from mindscape.domain.instants import from_micros
from mindscape.domain.notes import NoteKind, NoteObserved
from mindscape.domain.spans import Outcome, SpanKind
from mindscape.domain.testimony import Note
from mindscape.infrastructure.sources.packing import DAMAGED, unpacked
from mindscape.infrastructure.sources.transcripts.claude_code import ids
from mindscape.infrastructure.sources.transcripts.claude_code.calls import Calls, blocks_of
from mindscape.infrastructure.sources.transcripts.claude_code.prompts import Said, classify
from mindscape.infrastructure.sources.transcripts.claude_code.session import Session
from mindscape.infrastructure.sources.transcripts.claude_code.threads import Threads, locate, run_of
from mindscape.infrastructure.sources.transcripts.claude_code.tools import SPAWNING, content_text
from mindscape.infrastructure.sources.transcripts.lines import read_lines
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
from mindscape.infrastructure.sources.transcripts.threads import Origin, Thread

_MESSAGES = ("user", "assistant")
_BOOKKEEPING = ("file-history-snapshot", "queue-operation", "last-prompt", "mode", "permission-mode")
_TITLES = {"ai-title": "aiTitle", "custom-title": "customTitle"}
_SESSIONS_KEPT = 2000
_JUST_AFTER_NS = 1000
"""The model call that answers a line starts after it, and so is listed after it."""

_PROGRESS = Skipped("progress lines")


class TranscriptReader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._run_id = ""
        self._group = ""
        self._session: Session | None = None
        self._threads = Threads(source.path, "", self._shared_session)
        self._calls = Calls()
        self._seen: set[int] = set()
        self._last_ns = 0
        self._renamed = False
        self._early: list[Record] = []
        self._early_told = 0
        self._summaries: dict[str, str] = {}
        self._compaction: tuple[Thread, str, int] | None = None

    def pause(self) -> Iterator[Found]:
        return self._threads.pause() if self._run_id else self._without_message()

    def _without_message(self) -> Iterator[Found]:
        """What came before any message, since none may follow. If one does, these are known by then."""
        waiting, self._early_told = self._early[self._early_told :], len(self._early)
        if not waiting:
            return
        alone = TranscriptReader(replace(self._source, shared={}))
        with suppress(BadRecord, OSError):
            yield from alone._begin(self._stand_in())
            for record in waiting:
                with suppress(BadRecord, RecursionError):
                    yield from filter(_stands_alone, alone.read(record))

    def _stand_in(self) -> Record:
        """For a first message: the first record with a time, else the time at which the file changed."""
        named = next((each for each in self._early if text_in(each, "sessionId")), {})
        for record in self._early:
            with suppress(BadRecord):
                instant_of(record.get("timestamp"))
                return named | record
        return named | {"timestamp": from_micros(self._source.path.stat().st_mtime_ns // 1000).isoformat()}

    def read(self, record: Record) -> Iterator[Found]:
        kind, uuid = text_in(record, "type"), text_in(record, "uuid")
        if kind is None:
            raise BadRecord("it has no type")
        if kind in _BOOKKEEPING:
            yield ROUTINE
        elif uuid and hash(uuid) in self._seen:
            yield REPEATED
        elif not self._run_id and kind not in _MESSAGES:
            # Only the first message tells the run and the time.
            self._early.append(record)
        else:
            if not self._run_id:
                yield from self._begin(record)
            line = ("claude-code.line", self._group, uuid or long_id(as_text(record) or ""))
            yield from self._line(kind, record, line)
            self._seen.add(hash(line[2]))
            if title := self._summaries.pop(line[2], None):
                yield self._title(title)

    def _begin(self, record: Record) -> Iterator[Found]:
        self._last_ns = instant_of(record.get("timestamp"))[0]
        run_id, is_subagent = run_of(self._source.path, record)
        if not run_id:
            raise BadRecord("it has no sessionId, and the file has no name of its own")
        self._run_id = run_id
        self._group = f"{run_id}/{text_in(record, 'agentId')}" if is_subagent else run_id
        self._threads = Threads(self._source.path, run_id, self._shared_session)
        if not is_subagent:
            self._session = self._share(Session())
        early, self._early = self._early, []
        for each in early:
            with suppress(BadRecord):
                yield from self.read(each)

    def _line(self, kind: str, record: Record, line: Origin) -> Iterator[Found]:
        agent_id = self._threads.subagent_of(record)
        if kind == "progress":
            if self._session:
                self._session.link(text_in(record, "parentToolUseID"), text_in(record.get("data"), "agentId"))
            yield _PROGRESS
            return
        if kind in _MESSAGES or "timestamp" in record:
            self._last_ns = instant_of(record.get("timestamp"))[0]
        thread = self._threads.main if agent_id is None else self._threads.subagent(agent_id)
        if kind in _MESSAGES:
            if not isinstance(record.get("message"), dict):
                raise BadRecord("it has no message")
            yield from (self._user if kind == "user" else self._assistant)(record, line, agent_id)
        elif kind == "system":
            yield from self._system(record, line, thread)
        elif kind == "attachment":
            yield from self._attachment(record, line, agent_id)
        elif title := text_in(record, _TITLES.get(kind, "")):
            self._renamed |= kind == "custom-title"
            yield ROUTINE if self._renamed and kind != "custom-title" else self._title(title)
        elif kind == "summary":
            # It may sum up another conversation: it counts only if its last line is in this one.
            leaf, title = text_in(record, "leafUuid") or "", text_in(record, "summary") or ""
            self._summaries[leaf] = title
            yield self._title(title) if title and hash(leaf) in self._seen else ROUTINE
        elif kind == "pr-link" and (url := text_in(record, "prUrl")):
            yield self._note((*line[:2], long_id(url)), NoteKind.LINK, "Pull request", url, thread)
        else:
            yield self._note(line, NoteKind.RECORD, kind, as_text(record), thread)

    def _thread(self, record: Record, line: Origin, agent_id: str | None) -> tuple[Thread, list[Found]]:
        """The line's thread. A file may begin in the middle of one, which is then opened here."""
        threads, at_ns = self._threads, self._last_ns
        opened: list[Found] = []
        if agent_id is not None and threads.subagent(agent_id) is None:
            opened.append(threads.open_subagent(agent_id, record, line, at_ns, None))
        elif agent_id is None and threads.main is None:
            opened += threads.open_turn(record, line, at_ns, SpanKind.STEP, "Continued", None)
        thread = threads.main if agent_id is None else threads.subagent(agent_id)
        assert thread is not None
        return locate(thread, record), opened

    def _assistant(self, record: Record, line: Origin, agent_id: str | None) -> Iterator[Found]:
        message, at_ns = record["message"], self._last_ns
        if message.get("model") == "<synthetic>" and not record.get("isApiErrorMessage"):
            yield ROUTINE
            return
        thread, opened = self._thread(record, line, agent_id)
        yield from opened
        blocks = blocks_of(message)
        if message.get("model") == "<synthetic>":
            yield self._failure(thread, line, content_text(blocks))
        else:
            yield from self._calls.reply(record, line, at_ns, thread)
        for block in blocks:
            if block.get("type") == "tool_use" and block.get("name") in SPAWNING:
                self._threads.note_spawn(thread, block, at_ns)
        answers = (
            bool(blocks) and blocks[-1].get("type") == "text" and message.get("stop_reason") != "tool_use"
        )
        self._threads.touch(thread, line, at_ns, over=answers)

    def _user(self, record: Record, line: Origin, agent_id: str | None) -> Iterator[Found]:
        threads, at_ns, blocks = self._threads, self._last_ns, blocks_of(record["message"])
        if results := [block for block in blocks if block.get("type") == "tool_result"]:
            thread, opened = self._thread(record, line, agent_id)
            yield from opened
            for number, block in enumerate(results):
                yield self._calls.result(block, line, number, at_ns, thread)
            if beside := classify(content_text([block for block in blocks if block not in results]))[1]:
                yield self._note(line, NoteKind.CONTEXT, "Context", beside, thread)
            if spawned := text_in(record.get("toolUseResult"), "agentId"):
                self._shared_session().link(text_in(results[0], "tool_use_id"), spawned)
            threads.touch(thread, line, at_ns)
            return
        whole = content_text(blocks)
        said, text = classify(whole)
        known = threads.main if agent_id is None else threads.subagent(agent_id)
        sender = text_in(record.get("origin"), "kind") or "human"
        if agent_id is not None and known is None:
            yield threads.open_subagent(agent_id, record, line, at_ns, whole)
        elif record.get("isCompactSummary") and self._compaction:
            (thread, call, start_ns), self._compaction = self._compaction, None
            yield thread.below(line, SpanKind.COMPACTION, call, start_ns, start_ns, output=whole)
        elif said in (Said.OUTPUT, Said.INTERRUPTION) and known and not record.get("isMeta"):
            threads.touch(known, line, at_ns, over=True)
            name = "Output" if said is Said.OUTPUT else "Interrupted"
            yield self._note(line, NoteKind.CONTEXT, name, text, known) if text else ROUTINE
        elif said is Said.NOTHING or (said is Said.OUTPUT and record.get("isMeta")):
            yield INJECTED
        elif agent_id or record.get("isMeta") or record.get("isCompactSummary") or said not in _OPENING:
            if known and not known.seems_over:
                threads.touch(known, line, at_ns + _JUST_AFTER_NS)
            yield self._note(line, NoteKind.CONTEXT, "Context", text, known)
        elif sender != "human" or said is Said.NOTIFICATION:
            name = "Task notification" if said is Said.NOTIFICATION else f"Message from {sender}"
            yield from threads.open_turn(record, line, at_ns, SpanKind.STEP, name, text)
        elif said is Said.COMMAND:
            name = "Shell command" if text.startswith("!") else text.split()[0]
            yield from threads.open_turn(record, line, at_ns, SpanKind.COMMAND, name, text)
        else:
            yield from threads.open_turn(record, line, at_ns, SpanKind.PROMPT, "Prompt", text)

    def _attachment(self, record: Record, line: Origin, agent_id: str | None) -> Iterator[Found]:
        attachment, at_ns = object_in(record, "attachment"), self._last_ns
        if attachment.get("type") != "queued_command":
            yield INJECTED
            return
        thread, opened = self._thread(record, line, agent_id)
        yield from opened
        said, text = classify(content_text(attachment.get("prompt")))
        typed = attachment.get("commandMode") == "prompt" and said is not Said.NOTIFICATION and not agent_id
        kind, name = (SpanKind.PROMPT, "Prompt") if typed else (SpanKind.STEP, "Task notification")
        aliases = (ids.moment_alias(self._run_id, at_ns),)
        self._threads.touch(thread, line, at_ns + _JUST_AFTER_NS)
        yield thread.below(
            line, kind, ids.line_call(line[2]), at_ns, at_ns, name=name, input=text, aliases=aliases
        )

    def _system(self, record: Record, line: Origin, thread: Thread | None) -> Iterator[Found]:
        subtype, at_ns = text_in(record, "subtype"), self._last_ns
        if subtype == "compact_boundary":
            thread, opened = self._thread(record, line, self._threads.subagent_of(record))
            yield from opened
            facts, call = object_in(record, "compactMetadata"), ids.line_call(line[2])
            start_ns = at_ns - count_in(facts, "durationMs") * 10**6
            attributes = {"trigger": text_in(facts, "trigger"), "tokens_before": count_in(facts, "preTokens")}
            self._compaction = (thread, call, start_ns)
            self._threads.touch(thread, line, at_ns, over=facts.get("trigger") == "manual")
            yield thread.below(
                line, SpanKind.COMPACTION, call, start_ns, at_ns, name="Compaction", attributes=attributes
            )
        elif subtype == "api_error" and thread:
            yield self._failure(thread, line, as_text(record.get("error") or record.get("content")))
        elif subtype in (None, "turn_duration", "stop_hook_summary"):
            if subtype == "turn_duration" and thread:
                self._threads.touch(thread, line, at_ns, over=True)
            yield ROUTINE
        elif content := text_in(record, "content"):
            yield self._note(line, NoteKind.CONTEXT, subtype, content, thread)
        else:
            yield self._note(line, NoteKind.RECORD, subtype, as_text(record), thread)

    def _failure(self, thread: Thread, line: Origin, text: str | None) -> Found:
        call, at_ns = ids.line_call(line[2]), self._last_ns
        return thread.below(
            line,
            SpanKind.OTHER,
            call,
            at_ns,
            at_ns,
            name="API error",
            aliases=(ids.moment_alias(f"{self._run_id}/failure", at_ns),),
            outcome=Outcome.ERROR,
            message=text,
            output=text,
        )

    def _title(self, title: str) -> Found:
        if hash(title) in self._seen:
            return REPEATED
        self._seen.add(hash(title))
        return self._note(
            ("claude-code.title", self._run_id, long_id(title)), NoteKind.TITLE, "Title", title, None
        )

    def _note(
        self, origin: Origin, kind: NoteKind, name: str, text: str | None, thread: Thread | None
    ) -> Note:
        about = (thread.root.trace_id, thread.root.span_id) if thread else (None, None)
        note = NoteObserved(kind, self._last_ns, ids.SERVICE, self._run_id, *about)
        return Note(origin=origin, note=note, name=name, output=text)

    def _share(self, session: Session) -> Session:
        shared = self._source.shared
        shared.pop(self._run_id, None)
        if len(shared) >= _SESSIONS_KEPT:
            del shared[next(iter(shared))]
        shared[self._run_id] = session
        return session

    def _shared_session(self) -> Session:
        if self._session is not None:
            return self._session
        if self._run_id not in self._source.shared:
            self._share(Session())
            self._look_at_parent()
        session: Session = self._source.shared[self._run_id]
        return session

    def _look_at_parent(self) -> None:
        """A subagent that is read alone is placed as it would be beside its parent. Nothing is kept."""
        for folder in self._source.path.absolute().parents[:5]:
            path = folder / f"{self._run_id}.jsonl"
            if path.parent != folder or path == self._source.path.absolute():
                continue
            with suppress(OSError, *DAMAGED), path.open("rb") as file:
                parent = TranscriptReader(replace(self._source, path=path))
                for line in read_lines(unpacked(file), self._source.line_limit):
                    for record in line.records:
                        with suppress(BadRecord, RecursionError):
                            list(parent.read(record) if isinstance(record, dict) else ())
                return


_OPENING = (Said.PROMPT, Said.COMMAND, Said.NOTIFICATION)


def _stands_alone(found: Found) -> bool:
    """A title or a span would make a run of a file in which nothing was said."""
    return isinstance(found, Skipped) or (isinstance(found, Note) and found.note.kind is not NoteKind.TITLE)


def _recognises(record: Record) -> bool:
    kind = record.get("type")
    if kind in _MESSAGES:
        return isinstance(record.get("message"), dict) and ("uuid" in record or "sessionId" in record)
    own = {"summary": "leafUuid", "file-history-snapshot": "messageId"}.get(str(kind), "sessionId")
    return own in record and kind in ("summary", "system", "attachment", "progress", *_BOOKKEEPING, *_TITLES)


CLAUDE_CODE = Format("Claude Code", _recognises, TranscriptReader)
