"""A turn or a subagent's work: the span that lasts as long as it does, and the glimpses below that."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec

from mindscape.domain.glimpses import SpanGlimpsed
from mindscape.domain.spans import Outcome, SpanKind
from mindscape.domain.testimony import Glimpse

Origin = tuple[str, str, str]

_SPAN_FIELDS = frozenset(SpanGlimpsed.__struct_fields__)


@dataclass(slots=True)
class Thread:
    root: SpanGlimpsed
    project: str | None = None
    branch: str | None = None
    utc_offset: int = 0
    last_ns: int = 0
    _last_line: Origin | None = field(default=None, init=False)
    seems_over: bool = field(default=False, init=False)

    def opening(self, origin: Origin, **content: Any) -> Glimpse:
        self.touch(origin, self.root.start_ns)
        return self._glimpse(origin, self.root, content)

    def touch(self, line: Origin, at_ns: int, *, over: bool = False) -> None:
        """Note a line of its work. `over` is whether nothing need follow that line."""
        self.last_ns, self._last_line, self.seems_over = max(self.last_ns, at_ns), line, over

    def close(self) -> Iterator[Glimpse]:
        """It has lasted until its last line. Should more lines come, it is closed again."""
        if self._last_line is not None:
            (source, group, item), self._last_line = self._last_line, None
            span = msgspec.structs.replace(self.root, end_ns=self.last_ns, outcome=Outcome.OK, aliases=())
            yield self._glimpse((source, group, f"{item}/end"), span, {})

    def pause(self) -> Iterator[Glimpse]:
        if self.seems_over:
            yield from self.close()

    def below(
        self, origin: Origin, kind: SpanKind, call: str, start_ns: int, end_ns: int | None, **fields: Any
    ) -> Glimpse:
        """`fields` are those of `SpanGlimpsed` and of `Glimpse`."""
        root = self.root
        own = {name: fields.pop(name) for name in _SPAN_FIELDS.intersection(fields)}
        own.setdefault("copy", root.copy)
        if end_ns is None:
            own["outcome"] = Outcome.RUNNING
        span = SpanGlimpsed(
            root.trace_id,
            call,
            start_ns,
            start_ns if end_ns is None else max(start_ns, end_ns),
            root.service,
            root.span_id,
            kind,
            agent=root.agent,
            run_id=root.run_id,
            thread=root.thread,
            call=call,
            witness=root.witness,
            **own,
        )
        return self._glimpse(origin, span, fields)

    def _glimpse(self, origin: Origin, span: SpanGlimpsed, content: dict[str, Any]) -> Glimpse:
        return Glimpse(
            origin=origin,
            span=span,
            project=self.project,
            branch=self.branch,
            utc_offset=self.utc_offset,
            **content,
        )
