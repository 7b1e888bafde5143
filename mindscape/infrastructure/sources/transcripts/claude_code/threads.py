"""Which run, turn and subagent each line of one file belongs to."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from mindscape.domain.glimpses import SpanGlimpsed, Witness
from mindscape.domain.spans import Outcome, SpanKind
from mindscape.domain.testimony import Glimpse
from mindscape.infrastructure.sources.transcripts.claude_code import ids
from mindscape.infrastructure.sources.transcripts.claude_code.session import Session, Spawn, Turn
from mindscape.infrastructure.sources.transcripts.reading import Record, object_in, text_in
from mindscape.infrastructure.sources.transcripts.threads import Origin, Thread

_SHARED_NAMES = ("full", "")
"""Entire gives every copy the same name, and standard input has none."""


def run_of(path: Path, record: Record) -> tuple[str | None, bool]:
    """The run of a file with this first message, and whether the file is a subagent's."""
    name = Path(path.name.removesuffix(".zst").removesuffix(".gz")).stem.lstrip("-")
    session = text_in(record, "sessionId")
    if session and record.get("isSidechain") and (text_in(record, "agentId") or name.startswith("agent-")):
        return session, True
    return session if name in _SHARED_NAMES else name, False


class Threads:
    def __init__(self, path: Path, run_id: str, session: Callable[[], Session]) -> None:
        self._path = path
        self._run_id = run_id
        self._session = session
        self.main: Thread | None = None
        self._turn: Turn | None = None
        self._subagents: dict[str, Thread] = {}
        self._turns_of: dict[str, str] = {}
        self._inline: dict[str, str] = {}

    def open_turn(
        self, record: Record, line: Origin, at_ns: int, kind: SpanKind, name: str, text: str | None
    ) -> Iterator[Glimpse]:
        call, key, session = ids.line_call(line[2]), text_in(record, "promptId"), self._session()
        moment = ids.moment_alias(self._run_id, at_ns)
        if self.main and self._turn and key == self._turn.key:
            self.touch(self.main, line, at_ns)
            yield self.main.below(line, kind, call, at_ns, at_ns, name=name, input=text, aliases=(moment,))
            return
        if self.main and self._turn:
            self._turn.over = True
            yield from self.main.close()
        key = key if key and key not in session.turns else line[2]
        self._turn = session.turns[key] = Turn(key, at_ns, at_ns)
        root = SpanGlimpsed(
            *(ids.trace_of(key), ids.root_of(key), at_ns, at_ns, ids.SERVICE, None, kind, Outcome.RUNNING),
            run_id=self._run_id,
            call=call,
            witness=Witness.TRANSCRIPT,
            aliases=(ids.root_of(key), moment),
            copy=record.get("sessionId", self._run_id) != self._run_id,
        )
        self.main = locate(Thread(root), record)
        yield self.main.opening(_opened(line, text), name=name, input=text, attributes=_setting(record))

    def subagent_of(self, record: Record) -> str | None:
        """The oldest layout has no ids for subagents: there, each is known by its first line."""
        if not record.get("isSidechain"):
            return None
        if agent_id := text_in(record, "agentId"):
            return agent_id
        uuid = text_in(record, "uuid") or ""
        return self._inline.setdefault(uuid, self._inline.get(text_in(record, "parentUuid") or "", uuid))

    def subagent(self, agent_id: str) -> Thread | None:
        return self._subagents.get(agent_id)

    def open_subagent(
        self, agent_id: str, record: Record, line: Origin, at_ns: int, text: str | None
    ) -> Glimpse:
        session, meta = self._session(), self._meta()
        session.link(text_in(meta, "toolUseId"), agent_id)
        place = session.place(self._run_id, agent_id, at_ns, text, text_in(record, "promptId"))
        spawn, call = place.spawn, ids.subagent_call(self._run_id, agent_id)
        unnamed = "compactor" if agent_id.startswith("acompact-") else "subagent"
        agent = text_in(meta, "agentType") or (spawn and spawn.agent_type) or unnamed
        root = SpanGlimpsed(
            *(
                place.trace_id,
                call,
                at_ns,
                at_ns,
                ids.SERVICE,
                place.parent_id,
                SpanKind.AGENT,
                Outcome.RUNNING,
            ),
            agent=agent,
            run_id=self._run_id,
            thread=agent_id,
            call=call,
            witness=Witness.TRANSCRIPT,
            copy=record.get("sessionId", self._run_id) != self._run_id,
        )
        thread = self._subagents[agent_id] = locate(Thread(root), record)
        self._turns_of[agent_id] = place.turn
        name = text_in(meta, "description") or (spawn and spawn.description) or agent
        return thread.opening(_opened(line, text), name=name, input=text, attributes=_setting(record))

    def note_spawn(self, thread: Thread, use: Record, at_ns: int) -> None:
        turn = self._turns_of.get(thread.root.thread or "") or (self._turn and self._turn.key)
        given, id = object_in(use, "input"), text_in(use, "id")
        if turn and id:
            prompt = hash((text_in(given, "prompt") or "").strip())
            spawn = Spawn(
                id, turn, at_ns, prompt, text_in(given, "subagent_type"), text_in(given, "description")
            )
            self._session().spawns.setdefault(id, spawn)

    def touch(self, thread: Thread, line: Origin, at_ns: int, *, over: bool = False) -> None:
        thread.touch(line, at_ns, over=over)
        if thread is self.main and self._turn:
            self._turn.last_ns, self._turn.over = thread.last_ns, over

    def pause(self) -> Iterator[Glimpse]:
        for thread in filter(None, (self.main, *self._subagents.values())):
            yield from thread.pause()

    def _meta(self) -> Record:
        name = self._path.name.partition(".")[0]
        with (
            suppress(OSError, ValueError, RecursionError),
            self._path.with_name(f"{name}.meta.json").open("rb") as file,
        ):
            return object_in({"meta": json.loads(file.read(1 << 20))}, "meta")
        return {}


def locate(thread: Thread, record: Record) -> Thread:
    """A thread's project is where it began: later lines follow each `cd`."""
    thread.project = thread.project or text_in(record, "cwd")
    thread.branch = text_in(record, "gitBranch") or thread.branch
    return thread


def _opened(line: Origin, text: str | None) -> Origin:
    """A line that says nothing to open a thread has glimpses of its own besides."""
    return line if text is not None else (line[0], line[1], f"{line[2]}/open")


def _setting(record: Record) -> dict[str, str]:
    return {key: value for key in ("version", "permissionMode", "cwd") if (value := text_in(record, key))}
