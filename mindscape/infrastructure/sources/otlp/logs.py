"""From an export of logs to the spans, glimpses and notes that its events tell of."""

from collections import Counter
from collections.abc import Callable

import msgspec

from mindscape.domain.workspaces import keyed_id
from mindscape.infrastructure.sources.dialects import claude_code_events, genai_events
from mindscape.infrastructure.sources.otlp.export import Export
from mindscape.infrastructure.sources.otlp.json import decode_json_logs
from mindscape.infrastructure.sources.otlp.protobuf import decode_protobuf_logs
from mindscape.infrastructure.sources.otlp.wire import LAST_NANOSECOND, BadSpan, WireRecord, WireSpan

_KEPT = (
    "only GenAI events (gen_ai.*) are kept, and of Claude Code's events "
    f"{', '.join(claude_code_events.EVENTS)}"
)


def read_logs(
    body: bytes,
    *,
    is_json: bool,
    nesting: int,
    key: bytes,
    now_ns: int,
    is_hooked: Callable[[str | None], bool],
) -> Export:
    """`key` is the workspace's. `is_hooked` tells whether Claude Code's hooks report on a session."""
    export = Export()
    seen: Counter[str] = Counter()
    for record in (decode_json_logs if is_json else decode_protobuf_logs)(body, nesting):
        try:
            if isinstance(record, BadSpan):
                raise record
            event = claude_code_events.event_of(record)
            if event is None and not record.name.startswith("gen_ai."):
                raise BadSpan(_KEPT)
            _check(record)
            # A record has no id, so it is known by all that it says, and by how often this export says it.
            digest = keyed_id(key, "record", msgspec.json.encode(record, order="sorted").decode())
            seen[digest] += 1
            id, record.time_ns = f"{digest} {seen[digest]}", record.time_ns or now_ns
            if event is not None:
                export.testimony += claude_code_events.read(event, record, id, is_hooked)
                continue
            for found in genai_events.read(record, id):
                if isinstance(found, WireSpan):
                    export.add(found)
                else:
                    export.testimony.append(found)
        except BadSpan as problem:
            export.problems[str(problem)] += 1
    return export


def _check(record: WireRecord) -> None:
    if len(record.trace_id) not in (0, 16) or len(record.span_id) not in (0, 8):
        raise BadSpan("the trace id must be 16 bytes and the span id 8, or empty")
    if not 0 <= record.time_ns <= LAST_NANOSECOND:
        raise BadSpan("its time must be nanoseconds since 1970, before the year 2262")
