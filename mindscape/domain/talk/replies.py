"""A reply: its words with their links, and the tool calls behind it."""

from enum import StrEnum

from msgspec import Struct


class Ending(StrEnum):
    WHOLE = "whole"
    INTERRUPTED = "interrupted"
    CUT = "cut"
    REFUSED = "refused"


class ToolStatus(StrEnum):
    RUNNING = "running"
    DONE = "done"
    WAITING = "waiting"
    FAILED = "failed"
    NOT_RUN = "not_run"


class Part(Struct, frozen=True, omit_defaults=True):
    text: str
    about: str | None = None
    """The key of what it cites, which the log holds."""
    invented: bool = False
    """It cites something that the log does not hold."""


class ToolUse(Struct, frozen=True, omit_defaults=True):
    name: str
    status: ToolStatus
    summary: str = ""
    """One line for the asker: what came of it, or why it did not run."""
    action: str | None = None
    """The id of its request at the trust gate."""


class Reply(Struct, frozen=True, omit_defaults=True):
    parts: tuple[Part, ...]
    notices: tuple[str, ...] = ()
    """Mindscape's own words about it, such as that no model wrote it."""
    tools: tuple[ToolUse, ...] = ()

    @property
    def words(self) -> str:
        return "".join(f"{it.text} [not in the log]" if it.invented else it.text for it in self.parts).strip()

    @property
    def text(self) -> str:
        """For a reader who is shown nothing else."""
        return "\n\n".join(filter(None, [self.words, *(f"({notice})" for notice in self.notices)]))
