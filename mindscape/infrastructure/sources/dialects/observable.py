"""Mindscape's own attributes, by which a span says what the Observable contract's steps say."""

from mindscape.domain.spans import SpanKind
from mindscape.domain.steps import StepKind, StepOutcome
from mindscape.infrastructure.sources.dialects.reading import Names, Reading
from mindscape.infrastructure.sources.otlp.wire import WireSpan

_KINDS = {kind.value: SpanKind(kind) for kind in StepKind}
_NAMES = Names(agent=("mindscape.organism",), input=("mindscape.input",), output=("mindscape.output",))
_KEYS = frozenset(f"mindscape.{name}" for name in ("kind", "outcome", "organism", "input", "output"))


def read(span: WireSpan, reading: Reading) -> None:
    attributes = span.attributes
    if attributes.keys().isdisjoint(_KEYS):
        return
    reading.kind = _KINDS.get(str(attributes.get("mindscape.kind")).lower().replace("-", "_"))
    reading.waits = str(attributes.get("mindscape.outcome")).lower() == StepOutcome.WAITING
    _NAMES.fill(reading, attributes)
