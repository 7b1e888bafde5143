"""The sections of a briefing. Another is one function, and one line of `PARTS`."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from zoneinfo import ZoneInfo

from mindscape.application.morning.mail import unanswered_mail
from mindscape.domain.board.cards import Column
from mindscape.domain.board.words import stand_in
from mindscape.domain.control.verdicts import Verdict
from mindscape.domain.events import SYSTEM
from mindscape.domain.instants import to_micros
from mindscape.domain.meditation.changes import Status
from mindscape.domain.meditation.gauges import Outcome
from mindscape.domain.meditation.kinds import Consent
from mindscape.domain.memory.messages import DEFAULT_SCOPE, Episode
from mindscape.domain.morning.briefing import MOST_LINES, Findings, Line, Section, page_link, spoken_day
from mindscape.domain.morning.rhythms import Rhythm
from mindscape.domain.night.schedule import instant_of
from mindscape.domain.senses.calendar import told_on
from mindscape.domain.text import preview
from mindscape.domain.traces import Criteria, TraceStatus
from mindscape.domain.wording import counted, dollars
from mindscape.projections.board import queries as board
from mindscape.projections.control.actions import ActionCriteria, action_count, action_page
from mindscape.projections.events import labels_at, workspace_key
from mindscape.projections.meditation.records import records_of, sittings
from mindscape.projections.memory.episodes import episodes_at
from mindscape.projections.morning.agenda import slots_around
from mindscape.projections.morning.habits import Habit, active_habits
from mindscape.projections.morning.keepsake import keepsake
from mindscape.projections.morning.manners import manners_at
from mindscape.projections.morning.promises import open_promises
from mindscape.projections.morning.sayings import Saying
from mindscape.projections.night.diary import entries_between
from mindscape.projections.paging import Window
from mindscape.projections.prices import price_book
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.rollups import Selection
from mindscape.projections.traces.runs import run_count
from mindscape.projections.traces.usage import usage_groups

_COLUMNS = {Column.REVIEW: "To review", Column.DOING: "Doing", Column.TODO: "To do"}
_DAYS_AHEAD = 3
_OLD_DAYS = 7
_KEEPSAKE_LENGTH = 280


@dataclass(frozen=True)
class Morning:
    snapshot: Snapshot
    day: date
    zone: ZoneInfo

    def midnight(self, days: int = 0) -> int:
        """The start of the day, or of one so many later."""
        return to_micros(instant_of(self.day + timedelta(days=days), time(), self.zone))


@dataclass(frozen=True)
class Part:
    name: str
    title: str
    view: str
    """The page that has the rest."""
    find: Callable[[Morning], Awaitable[Findings]]

    async def section(self, morning: Morning) -> Section:
        found = await self.find(morning)
        lines = found.lines[:MOST_LINES]
        more = (found.total or len(found.lines)) - len(lines)
        return Section(self.name, self.title, page_link(self.view), lines, more)


async def _calendar(morning: Morning) -> Findings:
    """What lasts all day, then the rest by its start."""
    slots, day, zone = await slots_around(morning.snapshot, morning.day), morning.day, morning.zone
    order = sorted(slots, key=lambda at: (not slots[at].is_all_day, slots[at].span(zone), at))
    lines = [
        Line(told[0], _link_to(kept.episode), told[1])
        for kept in await episodes_at(morning.snapshot, order)
        if kept and (told := told_on(day, slots[kept.episode.position], kept.episode.text, zone))
    ]
    return Findings(lines)


async def _promises(morning: Morning) -> Findings:
    """Today's, then those overdue, then those to come. The owner's own lead each."""
    found = await open_promises(morning.snapshot, morning.zone)
    due = [(left, each) for each in found if (left := each.days_left) is not None and left <= _DAYS_AHEAD]
    due.sort(key=lambda pair: (pair[0] != 0, pair[0] > 0, not pair[1].own, abs(pair[0])))
    notes = [
        (each, _deadline(left) if each.own else f"{_deadline(left)}, from {each.by}") for left, each in due
    ]
    return await _sayings(morning, notes)


def _deadline(days_left: int) -> str:
    if days_left < 0:
        return f"{counted(-days_left, 'day')} overdue"
    return {0: "Due today", 1: "Due tomorrow"}.get(days_left, f"Due in {days_left} days")


async def _habits(morning: Morning) -> Findings:
    found = sorted(await active_habits(morning.snapshot, morning.zone), key=lambda each: not each.due_today)
    return await _sayings(morning, [(each, _standing(each)) for each in found])


def _standing(habit: Habit) -> str | None:
    today = "Done today" if habit.done_today else "Due today" if habit.due_today else None
    rhythm = habit.rhythm or Rhythm()
    unit = rhythm.unit if rhythm.weekdays == Rhythm.weekdays else "time"
    streak = f"{counted(habit.streak, unit)} running" if habit.streak > 1 else None
    return ", ".join(filter(None, (today, streak))) or None


async def _sayings(morning: Morning, noted: Sequence[tuple[Saying, str | None]]) -> Findings:
    first = noted[:MOST_LINES]
    sources = await episodes_at(morning.snapshot, [saying.message for saying, _ in first])
    lines = [
        Line(saying.name[:1].upper() + saying.name[1:], _link_to(kept.episode), note)
        for (saying, note), kept in zip(first, sources, strict=True)
        if kept
    ]
    return Findings(lines, len(noted))


def _link_to(episode: Episode) -> str:
    return page_link("memory", {"scope": episode.names.scope, "message": episode.position})


async def _approvals(morning: Morning) -> Findings:
    snapshot, pending = morning.snapshot, ActionCriteria(verdicts=[Verdict.PENDING])
    page = await action_page(snapshot, pending, Window(MOST_LINES, from_end=True))
    lines = [
        Line(f"{row.agent} asks for {row.action}", page_link("inbox", {"open": row.id}))
        for _, row in reversed(page.entries)
    ]
    return Findings(lines, await action_count(snapshot, pending) if page.has_previous else None)


async def _board(morning: Morning) -> Findings:
    snapshot = morning.snapshot
    cards = [step.card for step in await board.cards_in(snapshot, _COLUMNS)]
    if not cards:
        return Findings()
    first = sorted(cards, key=lambda card: (list(_COLUMNS).index(card.column), card.order, card.number))
    first, names = first[:MOST_LINES], await board.board_names(snapshot)
    digests = await board.digests(snapshot, [card.number for card in first])
    lines = []
    for card, title in zip(first, await labels_at(snapshot, [each.title for each in digests]), strict=True):
        name = names.get(card.board) or stand_in(card.board)
        link = page_link("board", {"name": name, "card": card.number})
        lines.append(
            Line(f"#{card.number} {title or '(erased)'}", link, f"{_COLUMNS[card.column]}, on {name}")
        )
    return Findings(lines, len(cards))


async def _yesterday(morning: Morning) -> Findings:
    snapshot, since, until = morning.snapshot, morning.midnight(-1), morning.midnight()
    period, lines = {"period": morning.day - timedelta(days=1)}, []
    if runs := await run_count(snapshot, Criteria(since=since, until=until)):
        lines.append(Line(counted(runs, "run"), page_link("runs", period)))
        if failed := await run_count(snapshot, Criteria(since=since, until=until, status=TraceStatus.ERROR)):
            link = page_link("runs", period | {"status": TraceStatus.ERROR.name})
            lines.append(Line(f"{counted(failed, 'run')} ended in an error", link))
    totals = await usage_groups(snapshot, await price_book(snapshot), Selection(since=since, until=until))
    if (usage := totals.get(None)) and usage.llm_calls:
        calls = counted(usage.llm_calls, "model call")
        spent = calls if usage.cost_usd is None else f"{dollars(usage.cost_usd)} for {calls}"
        unpriced = f"{usage.unpriced_calls:,} unpriced" if usage.unpriced_calls else None
        lines.append(Line(spent, page_link("cost", period), unpriced))
    return Findings(lines)


async def _dream(morning: Morning) -> Findings:
    today = morning.day.toordinal()
    entries = await entries_between(morning.snapshot, today, today)
    return Findings([Line(each.summary, page_link("morning", {"dream": each.day})) for each in entries])


async def _meditation(morning: Morning) -> Findings:
    """What should be reverted, what waits, and the last day's weightiest findings. None of it is sent."""
    records, since = await records_of(morning.snapshot), morning.midnight(-1)
    every = records.changes.proposals.values()
    worse = [it for it in records.changes.standing if it.verified and it.verified.outcome is Outcome.REVERT]
    waiting = [it for it in every if it.status is Status.OPEN and it.made.kind.consent is not Consent.NONE]
    made = [it for it in records.changes.standing if it.by == SYSTEM and it.last_us >= since]
    noted = {"Should be reverted": worse, "Changed by itself": made, "Waits for you": waiting}
    lines = [
        Line(
            it.suggestion.what.replace("`", ""),
            page_link("meditation", {"proposal": it.proposal.number}),
            note,
            False,
        )
        for note, own in noted.items()
        for it in await records.told(own)
        if it.suggestion
    ]
    for sitting in await sittings(morning.snapshot, 1, quiet=False):
        report, link = await records.report(sitting), page_link("meditation", {"report": sitting.begun.id})
        proposed = {it.made.finding for it in every}
        found = (it for at, it in report.standing.items() if at not in proposed and sitting.began_us >= since)
        lines += [Line(it.title.replace("`", ""), link, "Found", False) for it in found]
    return Findings(lines)


async def _memory(morning: Morning) -> Findings:
    if (kept := await keepsake(morning.snapshot, morning.day, morning.midnight(-_OLD_DAYS))) is None:
        return Findings()
    episode, names = kept.episode, kept.episode.names
    note = f"{names.speaker or 'Someone'}, on {spoken_day(episode.at.astimezone(morning.zone).date())}"
    note += "" if names.scope == DEFAULT_SCOPE else f", in {names.scope}"
    own = (await manners_at(morning.snapshot)).own_scopes(await workspace_key(morning.snapshot))
    words = f"“{preview(episode.text, _KEEPSAKE_LENGTH)}”"
    return Findings([Line(words, _link_to(episode), note, may_leave=episode.ids.scope in own)])


PARTS = (
    Part("calendar", "In your calendar", "memory", _calendar),
    Part("promises", "Promises due", "morning", _promises),
    Part("habits", "Habits", "morning", _habits),
    Part("approvals", "Waiting for your approval", "inbox", _approvals),
    Part("mail", "Mail that needs a reply", "senses", unanswered_mail),
    Part("board", "On the board", "board", _board),
    Part("yesterday", "Yesterday", "runs", _yesterday),
    Part("dream", "The night", "morning", _dream),
    Part("meditation", "From meditation", "meditation", _meditation),
    Part("memory", "An old memory", "memory", _memory),
)
