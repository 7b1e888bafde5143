"""What a policy asks of one value. The answer may lie between yes and no, and doubt never helps the agent."""

import operator
from collections.abc import Callable, Iterable
from decimal import Decimal
from enum import IntEnum
from typing import Any

import re2

from mindscape.domain.control.policy.patterns import Patterns, Text, glob_pattern
from mindscape.domain.control.policy.shell import Command, read_script
from mindscape.domain.control.policy.source import Entry


class Answer(IntEnum):
    """A rule that restricts applies to all but NO, and one that permits only to YES."""

    NO = 0
    UNREADABLE = 1
    """The value is missing, or not of the kind that was asked about."""
    PARTLY = 2
    YES = 3


NO, UNREADABLE, PARTLY, YES = Answer
MISSING = object()

Condition = Callable[[Any], Answer]
"""Of a JSON value, in which text is a `Text`; or of MISSING."""


def of_each(answers: Iterable[Answer]) -> Answer:
    """For the items of a list."""
    distinct = set(answers) or {NO}
    if len(distinct) == 1:
        return distinct.pop()
    return UNREADABLE if max(distinct) is UNREADABLE else PARTLY


def read_condition(entry: Entry, patterns: Patterns) -> Condition:
    """A plain value must be equal, a list offers a choice, and a mapping's tests must all hold."""
    if isinstance(entry.value, list):
        return _joined(max, [read_condition(item, patterns) for item in entry.one_or_more()])
    if entry.value == {} or (entry.value == "" and not entry.quoted):
        raise entry.mistake(f"Say what {entry.key[:80]!r} must be, such as a value or {{exists: true}}.")
    if isinstance(entry.value, str):
        return _equals(entry, patterns)
    tests = []
    for name, given in entry.mapping([*_CHOICES, "runs", *_COMPARISONS, "exists", "not"]).items():
        if name == "runs":
            tests.append(_runs([_command(item) for item in given.one_or_more()]))
        elif name in _CHOICES:
            tests.append(_joined(max, [_CHOICES[name](item, patterns) for item in given.one_or_more()]))
        elif name in _COMPARISONS:
            tests.append(_compared(_COMPARISONS[name], given.number()))
        else:
            tests.append(_exists(given.flag()) if name == "exists" else _not(read_condition(given, patterns)))
    return _joined(min, tests)


def _joined(pick: Callable[[list[Answer]], Answer], tests: list[Condition]) -> Condition:
    return tests[0] if len(tests) == 1 else lambda value: pick([test(value) for test in tests])


def _not(test: Condition) -> Condition:
    opposite = {YES: NO, NO: YES}
    return lambda value: opposite.get(answer := test(value), answer)


def _exists(wanted: bool) -> Condition:
    return lambda value: YES if (value is not MISSING and value is not None) == wanted else NO


def _compared(holds: Callable[[Decimal, Decimal], bool], bound: Decimal) -> Condition:
    def test(value: Any) -> Answer:
        if type(value) not in (int, float, Decimal):
            return UNREADABLE
        number = Decimal(str(value) if isinstance(value, float) else value)
        if not number.is_finite():
            return UNREADABLE
        return YES if holds(number, bound) else NO

    return test


def _equals(entry: Entry, patterns: Patterns) -> Condition:
    wanted = entry.scalar()
    if isinstance(wanted, str):
        return _spelt(re2.escape(wanted), entry, patterns)
    if isinstance(wanted, Decimal):
        return _compared(operator.eq, wanted)
    if wanted is None:
        return _exists(False)
    return lambda value: (YES if value is wanted else NO) if isinstance(value, bool) else UNREADABLE


def _glob(entry: Entry, patterns: Patterns) -> Condition:
    return _spelt(glob_pattern(entry.text()), entry, patterns)


def _spelt(pattern: str, entry: Entry, patterns: Patterns) -> Condition:
    exact = patterns.add(rf"\A{pattern}\z", entry)
    return _found(exact, patterns.add(rf"(?ims)^\s*{pattern}\s*$", entry), anywhere=False)


def _pattern(entry: Entry, patterns: Patterns) -> Condition:
    exact = patterns.add(entry.text(), entry)
    return _found(exact, patterns.add(f"(?ms){entry.text()}", entry), anywhere=True)


def _found(exact: int, loose: int, anywhere: bool) -> Condition:
    def test(value: Any) -> Answer:
        if not isinstance(value, Text) or not value.is_readable:
            return UNREADABLE
        if exact in value.surely:
            return YES
        if loose in value.possibly or exact in value.possibly:
            return PARTLY
        return UNREADABLE if value.escapes and not anywhere else NO

    return test


def _command(entry: Entry) -> Command:
    script = read_script(entry.text())
    if len(script.commands) != 1 or not script.is_plain or script.commands[0].words[0].startswith("-"):
        raise entry.mistake("'runs' takes the words of one command, such as git push --force.")
    return script.commands[0]


def _runs(wanted: list[Command]) -> Condition:
    def test(value: Any) -> Answer:
        if not isinstance(value, Text) or not value.is_script:
            return UNREADABLE
        if not any(map(value.script.may_run, wanted)):
            return NO
        surely = value.script.is_plain and all(any(map(each.is_, wanted)) for each in value.script.commands)
        return YES if surely else PARTLY

    return test


_CHOICES = {"equals": _equals, "in": _equals, "glob": _glob, "pattern": _pattern}
_COMPARISONS = {"above": operator.gt, "at_least": operator.ge, "below": operator.lt, "at_most": operator.le}
