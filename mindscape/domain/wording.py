"""Spans, amounts and times in a few plain words."""

import re
from decimal import Decimal

from mindscape.domain.spans import SpanKind, SpanLabel, SpanObserved

_MAIN_ARGUMENT = re.compile(
    r'"(command|cmd|file_path|notebook_path|url|query|pattern|description|subject|skill|path|prompt)": ?'
    r'"((?:[^"\\]|\\.)+)'
)
_ESCAPE = re.compile(r'\\(["\\/nt])')


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dollars(amount: Decimal) -> str:
    return "<$0.01" if 0 < amount < Decimal("0.005") else f"${amount:,.2f}"


def sized(size: int) -> str:
    for unit, scale in (("GB", 10**9), ("MB", 10**6)):
        if size >= scale:
            return f"{size / scale:,.1f} {unit}"
    return f"{size / 1000:.0f} kB"


def lapse(seconds: float) -> str:
    for unit, size in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * size:
            return counted(round(seconds / size), unit)
    return counted(round(seconds), "second")


def headline(span: SpanObserved, label: SpanLabel) -> str:
    """One line for a span. It uses nothing of the result, so it holds from the span's start."""
    match span.kind:
        case SpanKind.PROMPT | SpanKind.COMMAND:
            return label.input or label.name
        case SpanKind.TOOL | SpanKind.AGENT:
            name = (span.tool if span.kind is SpanKind.TOOL else span.agent) or label.name
            return f"{name}: {gist(label.input)}" if label.input else name
        case SpanKind.LLM if span.model:
            return f"Call to {span.model}"
        case SpanKind.WITHHELD:
            return f"Withheld: {label.name}"
    return label.name


def gist(start: str) -> str:
    """Of the start of a tool's input: its main argument, if that is JSON with one. A path keeps its end."""
    if not start.startswith("{") or not (found := _MAIN_ARGUMENT.search(start)):
        return start
    text = _ESCAPE.sub(lambda escape: " " if escape[1] in "nt" else escape[1], found[2])
    steps = text.split("/")
    return "/".join(["…", *steps[-3:]]) if found[1].endswith("path") and len(steps) > 4 else text


def mention(span: SpanObserved, label: SpanLabel) -> str:
    """A span, as a sentence names it."""
    match span.kind:
        case SpanKind.PROMPT | SpanKind.COMMAND:
            return f"the {span.kind} “{label.input}”" if label.input else f"a {span.kind}"
        case SpanKind.TOOL:
            return f"the {span.tool or label.name} call"
        case SpanKind.LLM | SpanKind.EMBEDDING:
            return f"the call to {span.model or 'a model'}"
        case SpanKind.AGENT:
            return f"the {'subagent' if span.thread else 'agent'} {span.agent or label.name}"
        case SpanKind.COMPACTION:
            return "a compaction"
        case SpanKind.WITHHELD:
            return f"the choice to withhold “{label.name}”"
        case SpanKind.MILESTONE | SpanKind.THOUGHT | SpanKind.DECISION | SpanKind.CHANGE:
            return f"the {span.kind} “{label.name}”"
    return f"the step “{label.name}”"
