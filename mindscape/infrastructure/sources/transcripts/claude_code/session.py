"""What a subagent's lines need to know of the conversation that spawned it."""

from dataclasses import dataclass

from mindscape.infrastructure.sources.transcripts.claude_code import ids


@dataclass(slots=True)
class Turn:
    key: str
    start_ns: int
    last_ns: int
    over: bool = False


@dataclass(slots=True)
class Spawn:
    """A tool call that starts a subagent."""

    tool_use_id: str
    turn: str
    at_ns: int
    prompt: int
    """A hash of what the subagent is told."""
    agent_type: str | None
    description: str | None
    agent_id: str | None = None


@dataclass(frozen=True)
class Placement:
    trace_id: str
    parent_id: str | None
    turn: str
    spawn: Spawn | None = None


class Session:
    def __init__(self) -> None:
        self.turns: dict[str, Turn] = {}
        self.spawns: dict[str, Spawn] = {}

    def link(self, tool_use_id: str | None, agent_id: str | None) -> None:
        if agent_id and (spawn := self.spawns.get(tool_use_id or "")):
            spawn.agent_id = agent_id

    def place(
        self, run_id: str, agent_id: str, at_ns: int, prompt: str | None, turn: str | None
    ) -> Placement:
        """Below its tool call, else below the prompt of its turn. A warm-up gets a trace of its own."""
        spawns = self.spawns.values()
        told = (s for s in spawns if s.agent_id is None and prompt and s.prompt == hash(prompt.strip()))
        linked = next((spawn for spawn in spawns if spawn.agent_id == agent_id), None)
        if spawn := linked or min(told, key=lambda spawn: abs(spawn.at_ns - at_ns), default=None):
            spawn.agent_id = agent_id
            return Placement(ids.trace_of(spawn.turn), ids.tool_call(spawn.tool_use_id), spawn.turn, spawn)
        if turn is None:
            last = next((each for each in reversed(self.turns.values()) if each.start_ns <= at_ns), None)
            turn = last.key if last and (at_ns <= last.last_ns or not last.over) else None
        if turn is not None:
            return Placement(ids.trace_of(turn), ids.root_of(turn), turn)
        own = f"{run_id}/{agent_id}"
        return Placement(ids.trace_of(own), None, own)
