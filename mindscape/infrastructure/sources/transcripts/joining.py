"""Making one glimpse of the lines of one call, which nearly halves the events of a transcript.

Its origin names all of its lines. Which lines join depends on the records alone, never on where reading
paused, so a file that was read in slices has given every origin that it gives when read whole.
A joined glimpse holds at most one piece of each streamed text, so a piece that comes again is seen as such.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from mindscape.domain.glimpses import THINKING, SpanGlimpsed, merge
from mindscape.domain.spans import SpanKind
from mindscape.domain.testimony import Glimpse
from mindscape.infrastructure.sources.transcripts.batches import characters_in
from mindscape.infrastructure.sources.transcripts.reading import Found, Skipped

_STRETCH = 1 << 20
"""Calls are joined within stretches of this many characters, which bounds what is held back."""

_RECORD = 2000
"""What a record counts for, besides its text."""

_LARGE = 1 << 18
"""A glimpse with more stays alone, so that if it is refused it takes no other with it."""

_KINDS = (SpanKind.LLM, SpanKind.TOOL)
_place = attrgetter("trace_id", "parent_id", "start_ns", "kind", "thread", "aliases", "copy")


@dataclass(slots=True)
class _Call:
    place: object
    lines: str = ""
    slot: int | None = None
    """Where it stands among what is held. After a pause it has gone, and only its further lines follow."""
    has_output: bool = False
    has_thought: bool = False


class Joiner:
    def __init__(self) -> None:
        self._held: list[Found] = []
        self._calls: dict[str, _Call] = {}
        self._size = 0

    def add(self, found: Found) -> None:
        size = 0 if isinstance(found, Skipped) else characters_in(found)
        self._size += size
        if not isinstance(found, Glimpse) or found.span.kind not in _KINDS:
            self._held.append(found)
            return
        place, output, thought = _place(found.span), bool(found.output), THINKING in found.attributes
        call = self._calls.get(found.span.call)
        if (
            call is None
            or call.place != place
            or size > _LARGE
            or (output and call.has_output)
            or (thought and call.has_thought)
        ):
            call = self._calls[found.span.call] = _Call(None if size > _LARGE else place)
        call.has_output |= output or bool(found.summary)
        call.has_thought |= thought
        source, group, line = found.origin
        call.lines = f"{call.lines}+{line}" if call.lines else line
        found.origin = (source, group, call.lines)
        if call.slot is None:
            call.slot = len(self._held)
            self._held.append(found)
        else:
            earlier = self._held[call.slot]
            assert isinstance(earlier, Glimpse)
            self._held[call.slot] = _joined(earlier, found)

    def ends_stretch(self) -> bool:
        """Ask once after each record. If it does, `release` what is held."""
        self._size += _RECORD
        if self._size < _STRETCH:
            return False
        self._calls, self._size = {}, 0
        return True

    def release(self) -> Iterator[Found]:
        """In the order of their first lines."""
        held, self._held = self._held, []
        for call in self._calls.values():
            call.slot = None
        return iter(held)


def _joined(first: Glimpse, second: Glimpse) -> Glimpse:
    """What the two would be merged to, if both were in the log."""
    span = merge((first.span, second.span))
    assert isinstance(span, SpanGlimpsed)
    return Glimpse(
        origin=second.origin,
        span=span,
        name=first.name or second.name,
        input=first.input or second.input,
        output=first.output or second.output,
        attributes=second.attributes | first.attributes,
        utc_offset=first.utc_offset,
        summary=first.summary or second.summary,
        message=first.message or second.message,
        user=first.user or second.user,
        project=first.project or second.project,
        branch=first.branch or second.branch,
        files=first.files or second.files,
        commits=first.commits or second.commits,
        links=first.links or second.links,
    )
