"""Limits on spending: what each counts, over which period, and what it says when it is reached."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import Decimal
from enum import StrEnum
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from mindscape.domain.control.policy.matching import ANY, Names, read_names
from mindscape.domain.control.policy.rules import Ids, read_description
from mindscape.domain.control.policy.source import Entry, Fields
from mindscape.domain.control.rulings import Effect, Ground, Reason
from mindscape.domain.instants import FOREVER, from_micros, to_micros

_EFFECTS = {effect.value: effect for effect in (Effect.BLOCK, Effect.ASK, Effect.WARN)}
_KEYS = ("id", "description", "usd", "per", "agent", "action", "then")

_EARLIEST, _LATEST = (to_micros(datetime(year, 1, 1, tzinfo=UTC)) for year in (2, 9999))
"""Beyond these, a period might begin or end outside the calendar."""


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    RUN = "run"


def dollars(amount: Decimal) -> str:
    return f"${amount:,.2f}" if amount == 0 or amount >= Decimal("0.01") else f"${amount:.6f}".rstrip("0")


@dataclass(frozen=True, eq=False)
class Budget:
    id: str
    line: int
    description: str | None
    usd: Decimal
    per: Period
    agent: Names
    action: Names
    effect: Effect
    zone: tzinfo

    def covers(self, agent: str, action: str) -> bool:
        return bool(self.agent.match(agent) and self.action.match(action))

    @property
    def counts_calls(self) -> bool:
        """A model call belongs to no action."""
        return self.action == ANY

    def covers_call(self, agent: str | None, service: str) -> bool:
        """By its service too, so that a coding agent's budget has the calls of its subagents."""
        answers = [self.agent.match(name) for name in (agent, service) if name is not None]
        return all(answers) if self.agent.negated else any(answers)

    def period_at(self, micros: int) -> tuple[int, int]:
        """From its first instant to the first of the next. A week begins on Monday."""
        if self.per is Period.RUN:
            return -FOREVER, FOREVER
        day = from_micros(min(max(micros, _EARLIEST), _LATEST)).astimezone(self.zone)
        day = day.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
        if self.per is Period.MONTH:
            first = day.replace(day=1)
            return to_micros(first), to_micros((first + timedelta(days=32)).replace(day=1))
        days = 7 if self.per is Period.WEEK else 1
        first = day - timedelta(days=day.weekday() % days)
        return to_micros(first), to_micros(first + timedelta(days=days))

    def is_exhausted(self, spent: Decimal, cost: Decimal | None) -> bool:
        """A cost may use up the last cent. What declares none is stopped once nothing is left."""
        return spent + cost > self.usd if cost else spent >= self.usd

    def objection(self, spent: Decimal, cost: Decimal | None) -> Reason | None:
        if not self.is_exhausted(spent, cost):
            return None
        more = f", and this would add {dollars(cost)}" if cost else ""
        return self.saying(
            f"The budget {self.id} is {dollars(self.usd)} a {self.per}: {dollars(spent)} is spent{more}."
        )

    def saying(self, message: str) -> Reason:
        return Reason(Ground.BUDGET, self.effect, f"{message} {self.description or ''}".strip(), self.id)


def read_budgets(sections: Fields, ids: Ids) -> Iterator[Budget]:
    zone = _zone(sections.get("time_zone"))
    for entry in sections["budgets"].items() if "budgets" in sections else ():
        fields = entry.mapping(_KEYS, ["id", "usd", "per"])
        if not 0 <= (usd := fields["usd"].number()) <= 10**12:
            raise fields["usd"].mistake("'usd' must be from 0 to a million million.")
        yield Budget(
            ids.take(fields["id"]),
            entry.line,
            read_description(fields.get("description")),
            usd,
            fields["per"].choice({period.value: period for period in Period}),
            read_names(fields.get("agent")),
            read_names(fields.get("action")),
            fields["then"].choice(_EFFECTS) if "then" in fields else Effect.BLOCK,
            zone,
        )


def _zone(entry: Entry | None) -> tzinfo:
    if entry is None:
        return ZoneInfo("UTC")
    try:
        return ZoneInfo(entry.text())
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise entry.mistake("'time_zone' must be a time zone such as Europe/Lisbon or UTC.") from None
