"""The head that keeps a calendar's events in memory, as the calendar has them now."""

import hashlib
import re
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Protocol

from mindscape.application.memory.remembering import messages_keyed
from mindscape.application.senses.revising import Said, zone_of
from mindscape.application.senses.visit import Visit
from mindscape.domain.errors import Refused
from mindscape.domain.masking import mask
from mindscape.domain.memory.messages import Author, Message
from mindscape.domain.senses.calendar import REACH, Agenda, Slot, slot_in, worded
from mindscape.domain.senses.chats import cut
from mindscape.domain.wording import counted
from mindscape.domain.workspaces import keyed_id
from mindscape.projections.morning.agenda import ends_from

_MOST = 5000
_EXPORTED_AT = re.compile(rb"(?m)^DTSTAMP.*$")


class Calendars(Protocol):
    def get(self, address: str) -> bytes: ...

    def unfold(self, data: bytes, today: date, zone: str) -> Agenda: ...


@dataclass(frozen=True)
class CalendarHead:
    calendars: Calendars
    _last: dict[tuple[str, str], tuple[object, str | None]] = field(default_factory=dict)
    """What each channel's last look rested on, and left out. A large calendar takes seconds to unfold."""

    def look(self, visit: Visit) -> None:
        zone, data = zone_of(visit), self.calendars.get(visit.secrets["address"])
        today, which = visit.now().astimezone(zone).date(), (visit.workspace.name, visit.channel.key)
        basis = hashlib.sha256(_EXPORTED_AT.sub(b"", data)).digest(), today, zone, visit.channel.revision
        before, left_out = self._last.get(which, (None, None))
        if basis != before:
            agenda = self.calendars.unfold(data, today, str(zone))
            said, left_out = Said(visit, visit.channel.name), _left_out(agenda)
            _follow(visit, said, agenda, datetime.combine(today, time(), zone))
            visit.advance({"conversation": said.conversation}, left_out)
            self._last[which] = basis, left_out
        if left_out:
            raise Refused(left_out)


def _left_out(agenda: Agenda) -> str | None:
    if not (reasons := list(agenda.unread.values())):
        return None
    return f"All but {counted(len(reasons), 'event')} could be read. {' '.join(reasons[:3])}"


def _follow(visit: Visit, said: Said, agenda: Agenda, midnight: datetime) -> None:
    zone = zone_of(visit)

    def id_of(series: str) -> str:
        return keyed_id(visit.workspace.store.key, "event", f"{visit.channel.key} {series}")[:16]

    wanted = {
        Slot(it.start, it.end, id_of(it.series)): cut(worded(it, zone), visit.most_bytes)
        for it in agenda.occurrences
    }
    rows = said.rows(ends_from((midnight - REACH - timedelta(days=2)).date()))
    gone = said.withdrawn([row.position for row in rows])
    latest = {slot_in(row.key)[0]: row for row in rows}
    nearest = sorted(
        wanted, key=lambda slot: max(slot.span(zone)[0] - midnight, midnight - slot.span(zone)[1])
    )
    new, right = {}, set()
    for place, slot in enumerate(nearest):
        row = latest.get(slot)
        if row and row.position not in gone and row.body == mask(wanted[slot]):
            right.add(row.position)
        elif place < _MOST:
            new[slot.key(slot_in(row.key)[1] + 1 if row else 1)] = wanted[slot]
    # A key that is known and has no row was erased, and stays so.
    erased = messages_keyed(visit.workspace, visit.channel.setup.scope, list(new))
    singles, unread = set(map(id_of, agenda.singles)), set(map(id_of, agenda.unread))

    def is_wrong(slot: Slot) -> bool:
        """Many calendars drop what is past, so only a correction takes that back."""
        start, end = slot.span(zone)
        is_corrected = slot in wanted or (slot.series in singles and end > midnight - REACH)
        return slot.series not in unread and (start >= midnight or end > midnight or is_corrected)

    settled = gone | right
    wrong = [row.position for row in rows if row.position not in settled and is_wrong(slot_in(row.key)[0])]
    fresh = [
        Message(text=text, key=key, speaker="calendar", author=Author.STRANGER)
        for key, text in new.items()
        if key not in erased
    ]
    if fresh or wrong:
        with visit.hearing("Read a calendar") as (_, milestone):
            added = visit.remember(visit.channel.name, fresh)
            milestone.summary = (
                f"{counted(added, 'event')} new or changed, {said.withdraw(wrong):,} taken back."
            )
