"""What the lane's organisms do about an override."""

from sqlalchemy import Engine

from mindscape.application.control.obeying import Duty
from mindscape.application.memory.lane import Lane
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.overrides import Answer, Override, OverrideKind
from mindscape.domain.memory.lane import CLASSIFIER, EMBEDDER, QUEUE, READERS
from mindscape.domain.wording import counted
from mindscape.projections.memory import jobs

_WHILE_PAUSED = {
    QUEUE: "It hands on no messages. New ones are stored, and wait.",
    CLASSIFIER: "New messages wait unclassified, so they are not read, and tokens with a ceiling miss them.",
    EMBEDDER: "New messages are read without a vector, and are recalled by meaning only after it resumes.",
    **dict.fromkeys(
        READERS,
        "Extraction, scoring and building are one pass, so all three wait. Messages are still classified.",
    ),
}


class LaneSteering:
    def __init__(self, engine: Engine, lane: Lane) -> None:
        self._engine = engine
        self._lane = lane

    def duties(self) -> dict[str, Duty]:
        return dict.fromkeys(_WHILE_PAUSED, self._carry_out)

    def _carry_out(self, workspace: Workspace, override: Override) -> Answer:
        self._lane.introduce(workspace)
        kind, target = override.sent.kind, override.remarks.target
        if kind is OverrideKind.PAUSE:
            return Answer(True, _WHILE_PAUSED[override.sent.organism])
        if target is not None and not (target.isascii() and target.isdecimal() and len(target) < 19):
            return Answer(False, "Its target is the position of a message, or nothing for all of them.")
        position = None if target is None else int(target)
        with self._engine.begin() as connection:
            before = connection.scalar(jobs.select_owed(workspace.name)) or 0
            if kind is OverrideKind.RESUME:
                return Answer(True, f"It goes on. The lane has {counted(before, 'message')} waiting.")
            if kind is OverrideKind.SKIP:
                moved = jobs.set_unread_aside(connection, workspace.name, position)
                said = f"Set {counted(moved, 'message')} aside unread, until a retry."
            else:
                moved = jobs.take_back(connection, workspace.name, position)
                said = f"Queued {counted(moved, 'message')} again."
            after = connection.scalar(jobs.select_owed(workspace.name)) or 0
        if not moved:
            lack = "is waiting to be read" if kind is OverrideKind.SKIP else "has failed or been skipped"
            return Answer(False, f"No {'' if target is None else 'such '}message {lack}.")
        return Answer(True, said, f"{before:,} waiting", f"{after:,} waiting")
