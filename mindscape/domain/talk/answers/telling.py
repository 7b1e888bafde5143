"""Point and ask: one thing."""

from collections.abc import Collection
from datetime import tzinfo

from mindscape.domain.talk.answers import clauses
from mindscape.domain.talk.answers.clauses import against_usual, bullets, line, lines, link, short
from mindscape.domain.talk.answers.periods import anomalies_in, cost_of, failures_in
from mindscape.domain.talk.bundle import Bundle, Thing
from mindscape.domain.talk.intents import Focus
from mindscape.domain.talk.phrasing import Words, closed, in_a_row, joined, moment, took
from mindscape.domain.talk.replies import Part
from mindscape.domain.talk.selection import Kind, selected_by

WORKLOADS = (Kind.ORGANISM, Kind.CURRENT, Kind.PORTAL)

NO_ADVICE = "Weighing what to do about it takes a language model."
_STANDINGS = {
    "waiting": "and stopped to wait for a person",
    "incomplete": "and some of its steps have not arrived",
    "pending": "waits for a decision",
}


def about_one(bundle: Bundle, thing: Thing, foci: Collection[Focus], zone: tzinfo) -> Words:
    if not thing.found:
        return clauses.missing(thing)
    if thing.kind is Kind.PERIOD:
        asked = cost_of if Focus.COST in foci else failures_in if Focus.FAILURE in foci else anomalies_in
        return joined([asked(thing), _system(bundle) if Focus.SYSTEM in foci else ""], "\n\n")
    asked_for = [
        _cost(thing) if Focus.COST in foci else "",
        _content(thing) if Focus.CONTENT in foci and thing.figures else "",
        _settings(bundle) if Focus.SETTINGS in foci else "",
        _system(bundle) if Focus.SYSTEM in foci else "",
    ]
    if joined(asked_for) and thing.figures and not {Focus.SPEED, Focus.FAILURE} & set(foci):
        return joined([opening_of(thing, zone), *asked_for], "\n\n")
    return joined(
        [*_account(thing, foci, zone), *asked_for, NO_ADVICE if Focus.ADVICE in foci else ""], "\n\n"
    )


def opening_of(thing: Thing, zone: tzinfo) -> Words:
    if thing.kind in WORKLOADS:
        return [link(thing), f" is {thing.status or f'a {thing.what}'}."]
    if thing.figures is None:
        return _record(thing, zone)
    ms, status = thing.duration_ms, thing.status or ""
    if ms is None:
        return [link(thing), " began, and no end of it was recorded."]
    if status == "running":
        return [link(thing), f" has been running for {took(ms)}."]
    if thing.error or (status == "error" and not thing.failures):
        said = f"failed{f' after {took(ms)}' if ms else ''}"
        return [link(thing), " ", closed(f"{said}: {short(thing.error)}" if thing.error else said)]
    if not ms and thing.began_at:
        return [link(thing), f" was recorded on {moment(thing.began_at, zone)}, as {_a(thing.what)}."]
    verb = "lasted" if thing.kind is Kind.RUN else "took"
    return [link(thing), f" {verb} {took(ms)}{f', {_STANDINGS[status]}' if status in _STANDINGS else ''}."]


def _record(thing: Thing, zone: tzinfo) -> Words:
    """An action, a message, another event, or an entity."""
    what, status = thing.what or thing.kind, thing.status
    when = f", of {moment(thing.began_at, zone)}" if thing.began_at else ""
    if thing.organism:
        state = _STANDINGS.get(status or "", f"was {status}")
        return [
            _organism(thing.organism),
            " asked for ",
            link(thing),
            f"{when.replace(', of', ' on')}. It {state}.",
        ]

    return [link(thing), f" is {_a(what)}{when}{f', {status}' if status else ''}."]


def _a(noun: str | None) -> str:
    return f"{'an' if (noun or 'step')[0] in 'aeiou' else 'a'} {noun or 'step'}"


def _organism(key: str) -> Part:
    selected = selected_by(key)
    return Part(short(selected.parts[0], 70) if selected else key, key)


def _account(thing: Thing, foci: Collection[Focus], zone: tzinfo) -> list[Words]:
    """In paragraphs."""
    opening, facts = opening_of(thing, zone), thing.facts.shown if thing.facts else ()
    reason = f"The recorded reason: “{short(thing.reason, 300)}”" if thing.reason else ""
    if thing.kind in WORKLOADS:
        state = closed(short(thing.reason)) if thing.reason else ""
        return [joined([opening, state, lines(thing.facts, 3)]), _workload(thing)]
    if thing.figures is None:
        given = [f"Its arguments: {short(thing.input)}"] if thing.input and thing.organism else []
        return [[joined([opening, thing.problem or "", reason]), bullets([*given, *map(line, facts[:10])])]]
    is_explained = reason or thing.error or facts or (thing.slowest and thing.slowest.reason)
    if Focus.CAUSE in foci and not (thing.slowest or is_explained):
        reason = "No reason is recorded."
    failed = clauses.failures(thing, 3 if Focus.FAILURE in foci else 1)
    if Focus.FAILURE in foci and not (failed or thing.status == "error"):
        failed = "Nothing in it has failed."
    head = joined([opening, _usual(thing, Focus.SPEED in foci), reason])
    spent = None if Focus.COST in foci else clauses.cost(thing.figures)
    gave = "" if foci or thing.slowest or is_explained else short(thing.output or "")
    rest = joined([*map(line, facts[:4]), f"It used {spent}." if spent else "", gave and f"It gave: {gave}"])
    if Focus.FAILURE in foci:
        return [joined([head, failed]), clauses.slowest(thing) if Focus.SPEED in foci else ""]
    return [joined([head, clauses.slowest(thing)]), failed, rest]


def _usual(thing: Thing, is_asked: bool) -> str:
    if not thing.duration_ms or thing.kind is Kind.RUN:
        return ""
    if (said := against_usual(thing.duration_ms, thing.usual)) and thing.usual:
        lead = "So far that" if thing.status == "running" else "That"
        return f"{lead} is {said} (the median of {thing.usual.steps:,} earlier {thing.usual.of})."
    return "Too few like it have gone before to say what is usual." if is_asked else ""


def _workload(thing: Thing) -> Words:
    if (own := thing.figures) is None:
        return "No step of it is recorded."
    usual = thing.usual
    norm = (
        f"The median of the 7 days before was {took(usual.median_ms)}." if usual and usual.median_ms else ""
    )
    return joined(
        [[f"In {own.of}, it had ", clauses.tally(own), "."], norm, clauses.slowest(thing), _failed(thing)]
    )


def _failed(thing: Thing) -> Words:
    latest = thing.failures.shown[:1] if thing.failures else ()
    return [["The latest to fail was ", clauses.failure(it)] for it in latest]


def _cost(thing: Thing) -> str:
    if thing.figures is None or thing.kind in (Kind.CURRENT, Kind.PORTAL):
        return f"No cost is recorded for a {thing.what}."
    when = f"In {thing.figures.of}, it" if thing.kind in WORKLOADS else "It"
    if (spent := clauses.cost(thing.figures)) is None:
        return f"{when} made no model call, so it has no cost of its own."
    return f"{when} used {spent}, with {thing.figures.tokens:,} tokens."


def _content(thing: Thing) -> Words:
    given = (("input", thing.input), ("output", thing.output))
    return joined([f"Its {name}: {short(text, 400)}" for name, text in given if text], "\n") or (
        "It has no input or output that I can read."
    )


def _settings(bundle: Bundle) -> Words:
    if bundle.settings is None:
        return "No registration, override, trust tier or policy bears on it."
    shown = [line(it) for it in bundle.settings.shown[:8]]
    more = bundle.settings.total - len(shown)
    return ["What is set:", bullets([*shown, *([f"and {more:,} more"] if more else [])])]


def _system(bundle: Bundle) -> Words:
    system = bundle.system.shown[0] if bundle.system and bundle.system.shown else None
    said: list[Words] = []
    if system and (active := system.active):
        named = [_organism(key) for key in active.shown[:5]]
        said.append(["With a step within 30 s:  ", in_a_row(named, active.total - len(named)), "."])
    if system and system.health:
        it = system.health.shown[0]
        load = f"{it.cpu_percent}% CPU and {it.memory_percent}% memory"
        said.append(f"A sample near it shows Mindscape's own machine at {load}.")
    return joined(said) or "Nothing else is recorded around it."
