"""What lies around a selection: the machine, the other organisms, the settings and the screen."""

import asyncio
from collections.abc import Collection, Iterator, Sequence

from mindscape.application.talk.bundling.look import Gathering, Look
from mindscape.domain.control.overrides import LASTING, OverrideKind, OverrideSent
from mindscape.domain.control.policy.budgets import Budget
from mindscape.domain.control.policy.matching import ANY, Match
from mindscape.domain.control.policy.policies import Policy, PolicyApplied, PolicyWithdrawn
from mindscape.domain.control.policy.rules import TierRule
from mindscape.domain.control.trust import TrustChanged
from mindscape.domain.health import INTERVAL
from mindscape.domain.instants import SECOND, from_micros, to_micros
from mindscape.domain.masking import mask
from mindscape.domain.memory.classifier import classify_text
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.reports import OrganismRegistered
from mindscape.domain.talk.bundle import Health, Line, Listed, System, Thing, listed
from mindscape.domain.talk.cuts import CUT
from mindscape.domain.talk.phrasing import closed
from mindscape.domain.talk.selection import Kind, key_of, selected_by
from mindscape.domain.text import storable
from mindscape.projections.consulted import consulted, unconsulted
from mindscape.projections.events import bodies_at
from mindscape.projections.folding import Logged
from mindscape.projections.talk.surroundings import active_between, samples_between, settings_of

_AROUND = 30 * SECOND
_MOST_WINDOWS = 2
_LONGEST_SCREEN = 4000
_WITHHELD = f"{CUT}: a line above the model's ceiling]"


async def system_around(gathering: Gathering, things: Sequence[Thing]) -> Listed[System] | None:
    if gathering.snapshot.halted:
        return None
    windows: list[tuple[int, int]] = []
    for since, until in sorted(_window(gathering, it) for it in things if it.found):
        if windows and since <= windows[-1][1]:
            windows[-1] = windows[-1][0], max(until, windows[-1][1])
        else:
            windows.append((since, until))
    found = await asyncio.gather(*(_system(gathering, *it) for it in windows[-_MOST_WINDOWS:]))
    return listed("stretches of time around the selection", found, len(windows))


def _window(gathering: Gathering, thing: Thing) -> tuple[int, int]:
    start = gathering.snapshot.now if thing.began_at is None else to_micros(thing.began_at)
    return start - _AROUND, start + int(1000 * (thing.duration_ms or 0)) + _AROUND


async def _system(gathering: Gathering, since: int, until: int) -> System:
    active, near = await asyncio.gather(
        active_between(gathering.snapshot, since, until),
        samples_between(gathering.snapshot, since - INTERVAL, until + INTERVAL),
    )
    inside = sorted(
        (it for it in near if since <= it.occurred_us <= until), key=lambda it: -it.payload.cpu_percent
    )
    nearest = sorted(near, key=lambda it: max(since - it.occurred_us, it.occurred_us - until))[:1]
    which = "the busiest first" if inside else "the nearest, since none falls within"
    return System(
        from_micros(since),
        from_micros(until),
        listed("organisms with a step in it", [key_of(Kind.ORGANISM, name) for name in active]),
        listed(
            f"samples of Mindscape's own machine, {which}",
            [*map(_health, inside[:2] or nearest)],
            len(inside),
        ),
    )


def _health(event: Logged) -> Health:
    it = event.payload
    memory, disk = it.memory_used / max(1, it.memory_total), it.disk_used / max(1, it.disk_total)
    return Health(
        from_micros(event.occurred_us),
        round(it.cpu_percent),
        round(100 * memory),
        round(100 * disk),
        it.lag_ms,
    )


async def settings_for(gathering: Gathering, things: Sequence[Thing]) -> Listed[Line] | None:
    """Only what the log says of the selection's organisms. The server's own settings are never read."""
    owners = (selected_by(it.organism) for it in things if it.organism)
    if not (names := list(dict.fromkeys(it.parts[0] for it in owners if it))) or gathering.snapshot.halted:
        return None
    events = await settings_of(gathering.snapshot, names)
    lines = [
        Line(key=key_of(Kind.ORGANISM, said[0]), subject=said[0], says=said[1])
        for event in reversed(events)
        if (said := _setting(event))
    ]
    return listed("settings that bear on the selection", [*lines, *await _rules(gathering, names, events)])


def _setting(event: Logged) -> tuple[str, str] | None:
    match it := event.payload:
        case OverrideSent(kind=OverrideKind.PAUSE):
            return it.organism, "is paused."
        case OverrideSent():
            verb = "was resumed" if it.kind in LASTING else f"was last sent the override {it.kind}"
            return it.organism, f"{verb}, on {from_micros(event.occurred_us):%Y-%m-%d at %H:%M} UTC."
        case TrustChanged():
            return it.agent, f"holds trust tier {it.standing.tier.name} for {it.action}."
        case OrganismRegistered():
            said = [
                f"is registered in the {it.zone} zone",
                f"counts as silent after {it.silent_after_s:,} s",
                *([f"feeds {', '.join(it.connections)}"] if it.connections else []),
                *([f"takes the overrides {', '.join(it.overrides)}"] if it.overrides else []),
            ]
            return it.organism, closed("; ".join(said))
    return None


async def _rules(gathering: Gathering, names: Sequence[str], events: Sequence[Logged]) -> list[Line]:
    last = {it.payload.name: it for it in events if isinstance(it.payload, PolicyApplied | PolicyWithdrawn)}
    applied = [it for it in last.values() if isinstance(it.payload, PolicyApplied)]
    with unconsulted():
        texts = await bodies_at(gathering.snapshot, [it.position for it in applied])
    lines, actions = [], {it.payload.action for it in events if isinstance(it.payload, TrustChanged)}
    for event, text in zip(applied, texts, strict=True):
        policy = Policy(event.payload.name, event.payload.revision, text, from_micros(event.occurred_us), "")
        # A text that this process has not read yet takes too long for the event loop.
        if rules := await asyncio.to_thread(list, _rules_in(policy, names, actions)):
            consulted([event.position])
            subject, key = f"The policy {policy.name}", key_of(Kind.EVENT, event.position)
            lines += [Line(key=key, subject=subject, says=closed(rule)) for rule in rules]
    return lines


def _rules_in(policy: Policy, names: Sequence[str], actions: Collection[str]) -> Iterator[str]:
    if (document := policy.document) is None:
        return

    def bears(rule: Budget | TierRule | Match) -> bool:
        """A rule for everybody bears only on those who have asked for its action."""
        is_theirs = rule.agent != ANY or rule.action == ANY or any(map(rule.action.match, actions))
        return is_theirs and any(map(rule.agent.match, names))

    for budget in filter(bears, document.budgets):
        yield f"has the budget {budget.id}: ${budget.usd} a {budget.per}"
    for rule in document.tiers:
        if rule.ceiling is not None and bears(rule):
            capped = ", ".join(sorted(filter(rule.action.match, actions))) or "some actions"
            yield f"allows at most tier {rule.ceiling.name} for {capped}"
    for gate in document.gates:
        if gate.match and bears(gate.match):
            about = gate.description or "; ".join(gate.match.wording)
            yield f"has the gate {gate.id} ({gate.effect}): {about}"


def screen_for(look: Look) -> str | None:
    """A page may show what no model is to be sent, so the screen is classified like a message."""
    if not look.screen:
        return None
    screen: str = mask(storable(look.screen))
    if (parlour := look.services.parlour) is None or parlour.strong is None:
        return screen
    ceiling, seen = Sensitivity(look.services.settings.llm_ceiling), screen[:_LONGEST_SCREEN]

    def is_above(text: str) -> bool:
        return classify_text(text).level.rank > ceiling.rank

    if not is_above(seen):
        return screen
    kept = "\n".join(_WITHHELD if is_above(line) else line for line in seen.split("\n"))
    rest = f" {CUT}: the rest of the screen]" if len(screen) > len(seen) else ""
    return f"{CUT}: the screen, which is above the model's ceiling]" if is_above(kept) else kept + rest
