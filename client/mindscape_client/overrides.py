"""What a handler of overrides is given, and what it gives back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal["approve", "reject", "skip", "retry", "edit", "pause", "resume"]


@dataclass(frozen=True)
class Override:
    kind: Kind
    id: str | None = None
    """None for a pause or a resume that has been answered before, as after a restart."""
    target: str | None = None
    note: str | None = None
    value: Any = None
    """The new value, of an edit."""
    sent_by: str | None = None


@dataclass(frozen=True)
class Changed:
    """A handler may return this, or just the sentence."""

    result: str
    before: object = None
    after: object = None


class CouldNot(Exception):
    """A handler raises it to say why it changed nothing."""
