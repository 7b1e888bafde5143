"""What is happening at an instant, in one to three sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mindscape.domain.events import SYSTEM
from mindscape.domain.instants import MINUTE, SECOND
from mindscape.domain.organisms import BUSY, Condition, OrganismState
from mindscape.domain.talk.cast import ASSISTANT, TRACK_ORGANISMS
from mindscape.domain.talk.phrasing import Words, in_a_row, joined
from mindscape.domain.talk.replies import Part
from mindscape.domain.talk.selection import Kind, key_of
from mindscape.domain.text import preview
from mindscape.domain.wording import lapse

_MOST_NAMED = 3
_LONGEST = 80
_NARRATORS = {SYSTEM, ASSISTANT.name, *(each.name for each in TRACK_ORGANISMS.values())}
"""They are at work whenever somebody asks what is."""


@dataclass(frozen=True)
class Doing:
    name: str
    label: str
    is_agent: bool
    own: bool
    condition: Condition
    last_active: int | None
    paused: bool

    @property
    def link(self) -> Part:
        return Part(preview(self.label, _LONGEST) or self.name, key_of(Kind.ORGANISM, self.name))


def narrate(organisms: Sequence[Doing], now: int) -> list[Part]:
    cast = _cast(organisms)
    busy = [it for it in cast if it.condition.state in BUSY]
    waiting = [it for it in cast if it.condition.state is OrganismState.WAITING]
    blocked = [it for it in cast if it.condition.state is OrganismState.BLOCKED]
    silent = [it for it in cast if it.condition.silent and not it.own]
    needs = [
        _waits(waiting),
        _clause(blocked, "is blocked", "are blocked", lambda it: it.reasoning),
    ]
    stopped = [
        _clause([it for it in cast if it.paused], "is paused", "are paused"),
        _clause(silent, "has stopped reporting", "have stopped reporting"),
    ]
    work = _clause(busy, "is at work", "are at work", lambda it: it.metric or it.sub_label)
    sentences = [work or _rest(cast, now), joined(needs, "; "), joined(stopped, ", and ")]
    return joined([each, "."] for each in sentences if each)


def _cast(organisms: Sequence[Doing]) -> list[Doing]:
    """The owner's first, then the latest. A service only repeats what its agent does."""
    told = {(it.condition.state, it.condition.trace_id) for it in organisms if it.is_agent}

    def repeats(it: Doing) -> bool:
        trace = it.condition.trace_id
        return not (it.is_agent or it.paused) and trace is not None and (it.condition.state, trace) in told

    cast = [it for it in organisms if it.name not in _NARRATORS and not repeats(it)]
    return sorted(cast, key=lambda it: (it.own, -(it.last_active or 0), it.name))


def _clause(
    group: Sequence[Doing], one: str, many: str, detail: Callable[[Condition], str | None] = lambda _: None
) -> Words:
    def aside(it: Doing) -> str:
        said = preview(detail(it.condition), _LONGEST)
        return f" ({said.removesuffix('.')})" if said else ""

    if len(group) < 2:
        return [[it.link, f" {one}{aside(it)}"] for it in group]
    named: list[Words] = [[it.link, aside(it)] for it in group[:_MOST_NAMED]]
    return [in_a_row(named, len(group) - len(named)), f" {many}"]


def _waits(group: Sequence[Doing]) -> Words:
    def wait(it: Doing) -> Words:
        what = preview(it.condition.waiting_for, _LONGEST)
        verb = "" if what and it is not group[0] else " is waiting"
        return [it.link, verb, f" for {what.removesuffix('.')}" if what else ""]

    more = len(group) - _MOST_NAMED
    named = [*map(wait, group[:_MOST_NAMED]), *([f"{more:,} more besides"] if more > 0 else [])]
    return in_a_row(named) if named else ""


def _rest(cast: Sequence[Doing], now: int) -> Words:
    last = next((it for it in cast if not it.own and it.last_active is not None), None)
    if last is None or last.last_active is None:
        return "Nothing is running, and no agent has done anything yet"
    ago = now - last.last_active
    when = "a moment" if ago < 2 * MINUTE else lapse(ago / SECOND)
    return ["Nothing is running; ", last.link, f" was the last to work, {when} ago"]
