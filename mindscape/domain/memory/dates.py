"""The days that English words such as "last Friday" stand for, seen from the time when they were said."""

import re
from calendar import monthrange
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta


@dataclass(frozen=True)
class Period:
    start: int
    end: int
    """The characters of the text that name it."""
    first: date
    last: date
    """Both days belong to it."""


@dataclass(frozen=True)
class _View:
    today: date
    ahead: bool


_Days = tuple[date, date]

MONTHS = tuple(
    "january february march april may june july august september october november december".split()
)
WEEKDAYS = tuple("monday tuesday wednesday thursday friday saturday sunday".split())

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()
_COUNTS = {word: count for count, word in enumerate(_NUMBERS, 1)} | {"a": 1, "an": 1}
_COUNTS |= {"a couple of": 2, "a couple": 2, "a few": 3, "few": 3}
_NEAR = {"the day before yesterday": -2, "the day after tomorrow": 2, "yesterday": -1, "last night": -1}
_NEAR |= {"tomorrow": 1, "today": 0, "tonight": 0, "this morning": 0, "this afternoon": 0, "this evening": 0}
_STEPS = {"last": -1, "this past": -1, "this": 0, "next": 1, "this coming": 1}
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
"""Their first months, in the northern hemisphere."""

_MONTH = rf"({'|'.join(MONTHS)}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?)"
_WEEKDAY = rf"({'|'.join(WEEKDAYS)}|tues|thurs|fri)"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"((?:19|20)\d\d)"
_STEP = "(this past|this coming|last|this|next)"
_COUNT = rf"(\d{{1,3}}|{'|'.join(sorted(_COUNTS, key=len, reverse=True))})"
_UNIT = "(day|weekend|week|month|year)"
_SEASON = f"({'|'.join(_SEASONS)})"
_WITHIN = "(?:in|during|since|by|until|early|late|mid|end of|start of|beginning of)[ -]"


def periods_in(text: str, at: datetime, *, ahead: bool = False) -> list[Period]:
    """In the order of the text. Days are those of `at`'s own offset, and weeks begin on Monday.

    "On Friday" and "in June" mean the latest such time or, if `ahead`, the coming one.
    """
    view, periods = _View(at.date(), ahead), []
    for found in _ANY.finditer(text):
        assert found.lastgroup is not None
        pattern, resolve = _FORMS[int(found.lastgroup[1:])]
        parts = pattern.fullmatch(found[0])
        assert parts is not None
        try:
            first, last = resolve(view, *(part and part.lower() for part in parts.groups()))
        except (ValueError, OverflowError):  # "30 February", or a year that no calendar has.
            continue
        periods.append(Period(found.start(), found.end(), first, last))
    return periods


def _one(day: date) -> _Days:
    return day, day


def _months(year: int, month: int, count: int = 1) -> _Days:
    """`month` may lie outside 1 to 12."""
    (year, first), (end_year, last) = (
        divmod(year * 12 + month - 1, 12),
        divmod(year * 12 + month + count - 2, 12),
    )
    return date(year, first + 1, 1), date(end_year, last + 1, monthrange(end_year, last + 1)[1])


def _month(name: str) -> int:
    return [month[:3] for month in MONTHS].index(name[:3]) + 1


def _shifted(today: date, unit: str, steps: int) -> _Days:
    monday = today - timedelta(today.weekday())
    match unit:
        case "day":
            return _one(today + timedelta(steps))
        case "week" | "weekend":
            first = monday + timedelta(weeks=steps)
            return first + timedelta(5 if unit == "weekend" else 0), first + timedelta(6)
        case "month":
            return _months(today.year, today.month + steps)
    return _months(today.year + steps, 1, 12)


def _yearly(view: _View, step: str | None, days_in: Callable[[int], _Days]) -> _Days:
    """Of something that comes round every year, the one that is meant."""
    today, options = view.today, []
    for year in range(today.year - 4, today.year + 5):
        try:
            options.append(days_in(year))
        except ValueError:  # 29 February.
            continue
    match _STEPS.get(step or ""):
        case -1:
            return max(days for days in options if days[1] < today)
        case 1:
            return min(days for days in options if days[0] > today)
        case 0:
            return min(options, key=lambda days: max(days[0] - today, today - days[1]))
    if view.ahead:
        return min(days for days in options if days[1] >= today)
    return max(days for days in options if days[0] <= today)


def _dated(view: _View, day: str, month: str, year: str | None) -> _Days:
    if year:
        return _one(date(int(year), _month(month), int(day)))
    return _yearly(view, None, lambda year: _one(date(year, _month(month), int(day))))


def _stretch(view: _View, step: str | None, name: str, year: str | None = None) -> _Days:
    first, count = (_SEASONS[name], 3) if name in _SEASONS else (_month(name), 1)
    if year:
        return _months(int(year), first, count)
    return _yearly(view, step, lambda year: _months(year, first, count))


def _week_of(view: _View, which: str, month: str, year: str | None) -> _Days:
    first, last = _stretch(view, None, month, year)
    if which == "last":
        return last - timedelta(6), last
    first += timedelta(weeks=("first", "second", "third", "fourth").index(which))
    return first, first + timedelta(6)


def _weekday(view: _View, step: str | None, name: str) -> _Days:
    gap = [day[:3] for day in WEEKDAYS].index(name[:3]) - view.today.weekday()
    match _STEPS.get(step or ""):
        case -1:
            gap = -(-gap % 7 or 7)
        case 1:
            gap = gap % 7 or 7
        case _:
            gap = gap % 7 if view.ahead else -(-gap % 7)
    return _one(view.today + timedelta(gap))


def _counted(view: _View, count: str, unit: str, sign: int) -> _Days:
    return _shifted(view.today, unit, sign * (_COUNTS.get(count) or int(count)))


def _recent(view: _View, count: str, unit: str) -> _Days:
    days = {"day": 1, "month": 31, "year": 366}.get(unit, 7) * (_COUNTS.get(count or "a") or int(count))
    return view.today - timedelta(days), view.today


# Where two begin at the same character, the earlier wins.
_WAYS: list[tuple[str, Callable[..., _Days]]] = [
    (rf"{_YEAR}-(\d\d)-(\d\d)", lambda _, year, month, day: _one(date(int(year), int(month), int(day)))),
    (rf"{_DAY} (?:of )?(?!(?-i:may)(?!,? ?\d)){_MONTH}(?:,? ?{_YEAR})?", _dated),
    (
        rf"{_MONTH} (?:the )?{_DAY}(?:, ?| ){_YEAR}",
        lambda view, month, day, year: _dated(view, day, month, year),
    ),
    (rf"{_MONTH},? (?:of )?{_YEAR}", lambda view, month, year: _stretch(view, None, month, year)),
    (rf"{_MONTH} (?:the )?{_DAY}", lambda view, month, day: _dated(view, day, month, None)),
    (rf"(first|second|third|fourth|last) week (?:of|in) {_MONTH}(?:,? {_YEAR})?", _week_of),
    (rf"{_SEASON} (?:of )?{_YEAR}", lambda view, season, year: _stretch(view, None, season, year)),
    (f"({'|'.join(_NEAR)})", lambda view, words: _one(view.today + timedelta(_NEAR[words]))),
    (rf"{_COUNT} {_UNIT}s? (?:ago|back)", lambda view, count, unit: _counted(view, count, unit, -1)),
    (rf"the (?:last|past) (?:{_COUNT} )?{_UNIT}s?(?! (?:of|in)\b)", _recent),
    (rf"in {_COUNT} {_UNIT}s?", lambda view, count, unit: _counted(view, count, unit, 1)),
    (
        rf"{_STEP} (weekend|week|month|year)",
        lambda view, step, unit: _shifted(view.today, unit, _STEPS[step]),
    ),
    (rf"(?:{_STEP} |on |by |since |until ){_WEEKDAY}(?!,? (?:\d|{_MONTH.replace('(', '(?:', 1)}))", _weekday),
    (rf"(?:{_STEP} |{_WITHIN})(?!(?-i:may|march)){_MONTH}(?!,? (?:of |the )?\d)", _stretch),
    (rf"(?:{_STEP} |(?:in|during) (?:the )?){_SEASON}(?! (?:of )?\d)", _stretch),
    (rf"(?:{_WITHIN}|of ){_YEAR}(?!-\d)", lambda _, year: _months(int(year), 1, 12)),
]
_FLAGS = re.IGNORECASE | re.ASCII
_FORMS = [(re.compile(pattern, _FLAGS), resolve) for pattern, resolve in _WAYS]
_ANY = re.compile(
    r"(?<![\w./])(?:" + "|".join(f"(?P<f{n}>{way})" for n, (way, _) in enumerate(_WAYS)) + r")(?!\w)", _FLAGS
)
