"""A span of time: what was done in it, what that cost, and what stands out."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from datetime import time, timedelta
from decimal import Decimal

import msgspec

from mindscape.application.talk.bundling.look import Gathering
from mindscape.application.talk.bundling.steps import steps_for, usual_for
from mindscape.domain.instants import DAY, from_micros, to_micros
from mindscape.domain.morning.briefing import spoken_day
from mindscape.domain.night.schedule import instant_of
from mindscape.domain.prices import SLOT
from mindscape.domain.reports import Words
from mindscape.domain.talk.bundle import Figures, Line, Step, Thing, listed
from mindscape.domain.talk.cuts import CUT
from mindscape.domain.talk.intents import LENGTHS, When
from mindscape.domain.talk.measures import Timed, is_outlier, longest, ratio_to, spikes, with_usage
from mindscape.domain.talk.phrasing import closed, moment, stretch, times, took
from mindscape.domain.talk.selection import Kind, Selected, key_of
from mindscape.domain.usage import Usage, summed
from mindscape.domain.wording import counted, dollars
from mindscape.projections.events import labels_at
from mindscape.projections.talk.surroundings import blocked_between, denied_between
from mindscape.projections.talk.timings import work_of
from mindscape.projections.traces.content import span_payloads
from mindscape.projections.traces.rollups import Selection, rolled_up
from mindscape.projections.traces.usage import Grouping, key_for, total

_MOST_LOOKED_AT = 5000
_MOST_SUSPECTS = 12
_MOST_OF_A_SORT = 3
_LAST_DAY = 250_000 * 10**12
"""In the year 9892: a day, and those around it, must be in the calendar."""

Spent = dict[tuple[int, str], Usage]
"""By quarter-hour and organism."""


async def period(gathering: Gathering, selected: Selected) -> Thing:
    since, until = (int(part) * 1000 for part in selected.parts)
    name = stretch(from_micros(since), from_micros(until), await gathering.zone())
    return await _period(gathering, since, until, name)


async def meant(gathering: Gathering, when: When | None) -> Thing:
    """The one that a question names. If it names none: today, or else the last day with any work."""
    now = min(max(gathering.snapshot.now, 2 * DAY), _LAST_DAY)
    if when in LENGTHS:
        until = (now // 1000 + 1) * 1000
        return await _period(gathering, max(0, until - LENGTHS[when]), until, when)
    zone, name = await gathering.zone(), str(when or When.TODAY)
    day = from_micros(now).astimezone(zone).date() - timedelta(days=when is When.YESTERDAY)
    latest = () if when else (await work_of(gathering.snapshot, None, 2 * DAY, now, 20)).spans
    if latest and (last := from_micros(latest[0].start_us).astimezone(zone).date()) < day:
        day, name = last, f"{spoken_day(last)}, the last day with any work"
    since, until = (to_micros(instant_of(day + timedelta(days=it), time(), zone)) for it in (0, 1))
    return await _period(gathering, since, until, name)


async def _spent(gathering: Gathering, since: int, until: int) -> Spent:
    snapshot = gathering.snapshot
    source = rolled_up(snapshot, Selection(since=since, until=until, own_processes=False))
    whose = key_for(Grouping.AGENT, "UTC")
    return await total(snapshot, await gathering.prices(), source, lambda it: it.c.slot_us, whose)


def _figures(of: str, spent: Spent) -> Figures:
    used = summed(spent.values())
    return with_usage(Figures(of, used.spans, used.errors), used)


async def _period(gathering: Gathering, since: int, until: int, name: str) -> Thing:
    most, shifts = gathering.items, (DAY, 7 * DAY) if gathering.compares else ()
    (spent, before, *earlier), work, hindered = await asyncio.gather(
        asyncio.gather(
            _spent(gathering, since, until),
            _spent(gathering, since - 7 * DAY, since),
            *(_spent(gathering, since - shift, until - shift) for shift in shifts),
        ),
        work_of(gathering.snapshot, None, since, until, _MOST_LOOKED_AT),
        _hindered(gathering, since, until),
    )
    failed, slowest = [it for it in work.spans if it.failed], longest(work.spans)[:1]
    outliers = await _outliers(gathering, work.spans)
    shown = outliers[: min(_MOST_OF_A_SORT, max(1, most))]
    steps = await steps_for(gathering, failed[:most], list(dict.fromkeys([*slowest, *shown])))
    dear = await _spikes(gathering, spent, before)
    lines = [*(_outlier(steps[it.parts]) for it in shown), *dear[:_MOST_OF_A_SORT], *hindered]
    own, facts = _figures(name, spent), _busiest(spent)
    if not work.is_whole:
        facts.insert(0, Line(says=f"{CUT}: only its latest {len(work.spans):,} steps were looked at]"))
    day, week = map(_figures, ("the day before", "a week before"), earlier) if earlier else (None, None)
    failures = [steps[it.parts] for it in failed[:most]]
    return Thing(
        key_of(Kind.PERIOD, since // 1000, until // 1000),
        Kind.PERIOD,
        str(name),
        found=True,
        what="period",
        began_at=from_micros(since),
        duration_ms=(until - since) / 1000,
        facts=listed("who worked, the dearest first", facts),
        figures=own,
        usual=_figures("the 7 days before", before) if before else None,
        day_before=day,
        week_before=week,
        anomalies=listed("anomalies besides failures", lines, len(outliers) + len(dear) + len(hindered)),
        slowest=steps[slowest[0].parts] if slowest else None,
        failures=listed("failed steps, the latest first", failures, max(own.errors, len(failed))),
    )


def _busiest(spent: Spent) -> list[Line]:
    work: dict[str, list[Usage]] = defaultdict(list)
    for (_, name), used in spent.items():
        work[name].append(used)
    totals = sorted(
        ((name, summed(its)) for name, its in work.items()),
        key=lambda it: (-it[1].priced, -it[1].spans, it[0]),
    )
    return [
        Line(
            key=key_of(Kind.ORGANISM, name),
            subject=name,
            says=f"spent {dollars(used.priced)}." if used.priced else f"had {counted(used.spans, 'step')}.",
        )
        for name, used in totals
    ]


async def _outliers(gathering: Gathering, spans: Sequence[Timed]) -> list[Timed]:
    """Among the longest of each kind. The furthest from usual comes first."""
    ranks: dict[str, int] = defaultdict(int)
    ranked = []
    for it in longest(spans):
        ranks[it.kind] += 1
        ranked.append((ranks[it.kind], it))
    suspects = [it for _, it in sorted(ranked, key=lambda pair: pair[0])[:_MOST_SUSPECTS]]
    snapshot = gathering.snapshot
    payloads = await span_payloads(snapshot, [it.parts for it in suspects])
    usuals = await asyncio.gather(
        *(usual_for(snapshot, span, it.parts) for it, span in zip(suspects, payloads, strict=True))
    )
    found = [(it, usual) for it, usual in zip(suspects, usuals, strict=True) if is_outlier(it.ms, usual)]
    return [it for it, _ in sorted(found, key=lambda pair: -(ratio_to(pair[1], pair[0].ms) or 0))]


def _outlier(step: Step) -> Line:
    ms, ratio = step.duration_ms or 0, ratio_to(step.usual, step.duration_ms) or 1
    like = f" for {step.usual.of}" if step.usual else ""
    return Line(
        key=step.key,
        subject=step.name,
        says=f"took {took(ms)}, {times(ratio)} the usual {took(ms / ratio)}{like}.",
    )


async def _spikes(gathering: Gathering, spent: Spent, before: Spent) -> list[Line]:
    def by_slot(work: Spent) -> dict[int, Decimal]:
        costs: dict[int, Decimal] = defaultdict(Decimal)
        for (slot, _), used in work.items():
            costs[slot] += used.priced
        return costs

    zone = await gathering.zone()
    return [
        Line(
            key=key_of(Kind.PERIOD, it.slot_us // 1000, (it.slot_us + SLOT) // 1000),
            subject=f"The quarter-hour from {moment(from_micros(it.slot_us), zone)}",
            says=f"cost {dollars(it.cost)}, where one with any model call usually costs {dollars(it.usual)}.",
        )
        for it in spikes(by_slot(spent), list(by_slot(before).values()))
    ]


async def _hindered(gathering: Gathering, since: int, until: int) -> list[Line]:
    snapshot = gathering.snapshot
    blocked, denied = await asyncio.gather(
        blocked_between(snapshot, since, until), denied_between(snapshot, since, until)
    )
    told = await labels_at(snapshot, [row.position for row in blocked[: gathering.items]])
    lines = []
    for place, row in enumerate(blocked):
        words = msgspec.json.decode(told[place] or "{}", type=Words) if place < len(told) else Words()
        why = words.reasoning or words.waiting_for
        says = closed(f"reported that it was blocked{f': {why}' if why else ''}")
        lines.append(Line(key=key_of(Kind.ORGANISM, row.name), subject=row.name, says=says))
    for row in denied:
        says = f"was denied at the gate{f' {row.many:,} times' if row.many > 1 else ''}."
        lines.append(Line(key=key_of(Kind.ACTION, row.id), subject=f"{row.agent}'s {row.action}", says=says))
    return lines
