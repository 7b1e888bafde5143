"""Setpoints, each a sensor and a bound, read from their section of the file."""

import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from mindscape.domain.control.policy.matching import ANY, Names, read_names
from mindscape.domain.control.policy.rules import Ids, read_description
from mindscape.domain.control.policy.source import Entry, Fields, as_number
from mindscape.domain.control.sensors import SENSORS, Feed, Sample, Sensor, Unit
from mindscape.domain.instants import DAY, SECOND

_MOST = 50
_HOUR = 3600
_LONGEST_WINDOW = 90 * 24 * _HOUR
_COMPARISONS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_BOUNDS = {"target": None, "min": ">=", "max": "<="}
_NARROWING = tuple(dict.fromkeys(key for feed in Feed for key in feed.keys))
_KEYS = ("id", "description", "sensor", *_BOUNDS, "window", "min_evidence", *_NARROWING)
_SHORT = re.compile(r"([^\s<>≤≥]+) ?([<>≤≥].*)")
_TARGET = re.compile(r"([<>]=?)? ?(\$?)([^%]*?) ?(%?)")


@dataclass(frozen=True, eq=False)
class Setpoint:
    id: str
    line: int
    description: str | None
    sensor_name: str
    comparison: str
    target: Decimal
    window: int
    """In microseconds."""
    min_evidence: int
    agent: Names
    subject: Names
    project: str | None

    @property
    def sensor(self) -> Sensor:
        return SENSORS[self.sensor_name]

    @property
    def scope(self) -> str | None:
        named = {"agent": self.agent, self.sensor.feed.subject: self.subject, "project": self.project}
        return (
            "; ".join(f"{key}: {value}" for key, value in named.items() if value not in (ANY, None)) or None
        )

    def is_met_by(self, value: Decimal) -> bool:
        return bool(_COMPARISONS[self.comparison](value, self.target))

    def counts(self, sample: Sample) -> bool:
        """But for the project, whose keys only the workspace knows."""
        # By the service too, so that a coding agent's setpoint has the work of its subagents.
        names = [name for name in (sample.agent, sample.service) if name] or [""]
        by_agent = (all if self.agent.negated else any)(self.agent.match(name) for name in names)
        of_kind = self.sensor.kind in (None, sample.kind)
        return by_agent and of_kind and bool(self.subject.match(sample.subject or ""))


def read_setpoints(section: Entry, ids: Ids) -> Iterator[Setpoint]:
    for number, (entry, fields) in enumerate(_entries(section), 1):
        if number > _MOST:
            raise entry.mistake(f"A policy has at most {_MOST} setpoints.")
        yield _setpoint(entry, fields, ids)


def _entries(section: Entry) -> Iterator[tuple[Entry, Fields]]:
    """Every way to write one comes to the long way."""
    if isinstance(section.value, dict):
        for id, entry in section.value.items():
            said = entry.mapping(_KEYS[1:]) if isinstance(entry.value, dict) else {"target": entry}
            yield entry, {"id": Entry(entry.line, "sensor", id), **said}
    elif isinstance(section.value, list):
        for entry in section.value:
            by_id = isinstance(entry.value, dict) and len(entry.value) == 1 and not entry.value.keys() & _KEYS
            if by_id or (isinstance(entry.value, str) and not entry.is_empty):
                yield from _entries(entry)
            else:
                yield entry, entry.mapping(_KEYS)
    elif not section.is_empty:
        for text in section.text().split(","):
            if not (short := _SHORT.fullmatch(" ".join(text.split())[:200])):
                raise section.mistake(f"{text.strip()[:40]!r} is not a setpoint such as pass_at_1 >= 0.70.")
            line = section.line
            yield section, {"id": Entry(line, "sensor", short[1]), "target": Entry(line, "target", short[2])}


def _setpoint(entry: Entry, fields: Fields, ids: Ids) -> Setpoint:
    if not (named := fields.get("sensor") or fields.get("id")):
        raise entry.mistake("A setpoint needs the key 'sensor'.")
    name = Entry(named.line, "sensor", named.text()).choice({name: name for name in SENSORS})
    id, feed = ids.take(fields.get("id", named)), SENSORS[name].feed
    for key in _NARROWING:
        if key in fields and key not in feed.keys:
            raise fields[key].mistake(f"{name} cannot be narrowed by {key!r}. Use: {', '.join(feed.keys)}.")
    subject = read_names(fields.get(feed.subject))
    if feed is Feed.NUMBERS and feed.subject not in fields:
        if id in SENSORS:
            raise entry.mistake("Say which number: give 'check' the name that it is reported under.")
        subject = Names((id,))
    return Setpoint(
        id,
        entry.line,
        read_description(fields.get("description")),
        name,
        *_bound(entry, fields, SENSORS[name]),
        _window(fields["window"]) if "window" in fields else 7 * DAY,
        fields["min_evidence"].whole(1, 10**9) if "min_evidence" in fields else 1,
        read_names(fields.get("agent")),
        subject,
        fields["project"].text().strip() if "project" in fields else None,
    )


def _window(entry: Entry) -> int:
    if (seconds := entry.seconds(_LONGEST_WINDOW)) % _HOUR:
        raise entry.mistake("A window is a whole number of hours, such as 1h, 24h or 7d.")
    return seconds * SECOND


def _bound(entry: Entry, fields: Fields, sensor: Sensor) -> tuple[str, Decimal]:
    keys = [key for key in fields if key in _BOUNDS]
    if len(keys) != 1:
        at = fields[keys[1]] if keys else entry
        raise at.mistake("A setpoint has exactly one of 'min', 'max' and 'target'. For a range, write two.")
    given, implied = fields[keys[0]], _BOUNDS[keys[0]]
    text = " ".join(given.text().split())[:100].replace("≥", ">=").replace("≤", "<=")
    found = _TARGET.fullmatch(text)
    if not found or (target := as_number(found[3])) is None:
        raise given.mistake(f'{text[:40]!r} is not a target such as 0.7 or ">= 0.7".')
    comparison, dollar, _, percent = found.groups()
    if implied and comparison:
        raise given.mistake(f"{keys[0]!r} takes a number. Put a comparison under 'target'.")
    if not (comparison := comparison or implied or sensor.wanted):
        raise given.mistake("Say which side of the target is wanted: use 'min' or 'max'.")
    if (dollar and sensor.unit is not Unit.USD) or (percent and sensor.unit is not Unit.SHARE):
        raise given.mistake(f"This sensor does not measure in {percent or dollar}. Give a plain number.")
    target = target / 100 if percent else target
    if sensor.unit is Unit.SHARE and not 0 <= target <= 1:
        raise given.mistake("This sensor gives a share. Write a target from 0 to 1, or from 0% to 100%.")
    return comparison, target
