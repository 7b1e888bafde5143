"""One organism's way into the buffer. Nothing that goes wrong here reaches the agent."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from mindscape_client import context, encoding, stamps, telemetry
from mindscape_client.buffer import STATE, WHOLE
from mindscape_client.context import Frame, Ref
from mindscape_client.presence import Presence
from mindscape_client.sender import Sender

if TYPE_CHECKING:
    from mindscape_client.steps import Context

_OPTIONS = frozenset(("reason", "detail", "parent", "caused_by", "input", "capture"))


class Reporter:
    def __init__(self, sender: Sender, name: str, adopts_spans: bool) -> None:
        self.presence = sender.presences.setdefault(name, Presence(name))
        self.adopts_spans = adopts_spans
        self.complain = sender.complaints.once
        self.sender = sender

    def failed(self, error: Exception, lost: bool = True) -> Ref:
        """Returns ids that name no step."""
        self.sender.buffer.count_lost(self.presence, lost)
        why = f"{type(error).__name__}: {encoding.printed(error)}"
        self.complain("failed", f"A report of {self.presence.name!r} could not be made. {why}")
        return Ref(stamps.long_id(), stamps.short_id())

    def register(self, profile: str, overrides: list[str], always_on: bool, silent_after: int) -> None:
        """A name alone does not undo what this process has said of the organism before."""
        presence = self.presence
        is_new = (profile or overrides) and (profile, overrides) != (presence.profile, presence.declared)
        if presence.profile is None or is_new:
            presence.profile, presence.always_on, presence.silent_after = profile, always_on, silent_after
            presence.declared, presence.registered_at, presence.heartbeat_due = overrides, stamps.now(), None
            self._introduce()
        self.sender.start()

    def take(self, overrides: Iterable[str]) -> None:
        """The registration keeps its time: a later one would mean that the process has started anew."""
        presence = self.presence
        if news := [each for each in overrides if each not in presence.taken]:
            presence.taken += news
            if not set(news) <= set(presence.declared):
                self._introduce()

    def _introduce(self) -> None:
        presence = self.presence
        stamp = f'"key":"{stamps.long_id()}","at":"{presence.registered_at or stamps.now()}"'
        overrides = encoding.texts("overrides", [*presence.declared, *presence.taken] or None)
        presence.registration = encoding.utf8(
            f"{{{stamp}{encoding.member('name', presence.name)}{presence.profile or ''}{overrides}}}"
        )

    def state(self, members: str) -> None:
        trace_id = context.place(context.innermost(), telemetry.current_span())[0]
        trace = f',"traceId":"{trace_id}"' if trace_id else ""
        json = f'{{{members},"key":"{stamps.long_id()}","at":"{stamps.now()}"{trace}}}'
        self.sender.put(self.presence, STATE, json)

    def instant(self, kind: str, name: object, options: Context, own: str = "") -> Ref:
        """`own` holds the members that only this kind has."""
        try:
            span = telemetry.current_span()
            ref, _, head = self.head(name, options, time.time_ns(), context.innermost(), span)
            detail = encoding.detail(options["detail"]) if "detail" in options else ""
            self.sender.put(self.presence, WHOLE, f'{{"kind":"{kind}"{head}{own}{detail}}}')
            return ref
        except Exception as error:
            return self.failed(error)

    def head(
        self, name: object, options: Context, began: int, frame: Frame | None, span: Any
    ) -> tuple[Ref, str | None, str]:
        """A new step's ids, its run, and the members that every step has."""
        trace_id, parent_id = (None, None) if frame is span is None else context.place(frame, span)
        run_id, said = frame.run_id if frame else None, ""
        if options:
            if not _OPTIONS.issuperset(options):
                self.complain("option", f"A step takes no option named {min(options.keys() - _OPTIONS)!r}.")
            if "parent" in options and (given := context.ref_of(options["parent"])):
                trace_id, parent_id = given
                run_id = getattr(options["parent"], "run_id", None) or run_id
            if "caused_by" in options and (given := context.ref_of(options["caused_by"])):
                said = f',"causedBy":{{"traceId":"{given.trace_id}","id":"{given.id}"}}'
            if "reason" in options:
                said += encoding.member("reason", options["reason"])
        trace_id, id = (trace_id, stamps.short_id()) if trace_id else stamps.both_ids()
        if parent_id:
            said += f',"parentId":"{parent_id}"'
        if run_id:
            said += f',"runId":{encoding.quoted(run_id)}'
        if name is None or (type(name) is str and not name.strip()):
            name = "unnamed"
        head = (
            f',"name":{encoding.quoted(name)},"id":"{id}","traceId":"{trace_id}",'
            f'"startedAt":"{stamps.instant(began)}"{said}'
        )
        return tuple.__new__(Ref, (trace_id, id)), run_id, head
