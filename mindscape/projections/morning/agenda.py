"""The messages that stand for the events of the calendars that are set up."""

from datetime import date, timedelta

from sqlalchemy import ColumnElement, and_, func, select

from mindscape.domain.instants import from_micros
from mindscape.domain.senses.calendar import Slot, slot_in, stamp
from mindscape.domain.senses.channels import CHANNELS_ID, ChannelConnected, progress_id
from mindscape.domain.senses.forms import ChannelKind
from mindscape.projections.log import as_logged, content, events, levels, select_logged
from mindscape.projections.memory.episodes import EPISODES, episodes, visible
from mindscape.projections.memory.versions import message_key
from mindscape.projections.snapshot import Snapshot


def _day_of(part: int) -> ColumnElement[str]:
    return func.left(func.split_part(message_key(), " ", part), 8)


def ends_from(day: date) -> ColumnElement[bool]:
    return _day_of(3) >= stamp(day)


async def slots_around(snapshot: Snapshot, day: date) -> dict[int, Slot]:
    """By their messages' positions. A key's days are those of UTC, so the days on both sides come too."""
    e = episodes.c
    found: dict[int, Slot] = {}
    near = ends_from(day - timedelta(days=1)), _day_of(2) <= stamp(day + timedelta(days=1))
    words, writers = (
        and_(it.c.workspace == e.workspace, it.c.position == e.position) for it in (content, levels)
    )
    for key, conversation in (await _calendars(snapshot)).items():
        statement = (
            select(e.position, message_key()).join_from(episodes, content, words).join(levels, writers)
        )
        own = e.conversation == conversation, levels.c.actor == f"channel:{key}"
        rows = await snapshot.rows(statement.where(visible(snapshot), *own, *near), EPISODES.name)
        found |= {position: slot_in(name)[0] for position, name in rows}
    return found


async def _calendars(snapshot: Snapshot) -> dict[str, str]:
    """The id of each one's conversation, by its channel's key."""
    seen = select_logged(snapshot.workspace).where(snapshot.known(events))
    if snapshot.at is not None:
        seen = seen.where(events.c.occurred_at <= from_micros(snapshot.at))
    setups = as_logged(await snapshot.rows(seen.where(events.c.stream_id == CHANNELS_ID)))
    found = {}
    for key, it in {each.payload.key: each.payload for each in setups}.items():
        if isinstance(it, ChannelConnected) and it.kind is ChannelKind.CALENDAR:
            own = seen.where(events.c.stream_id == progress_id(key)).order_by(None)
            for last in as_logged(await snapshot.rows(own.order_by(events.c.stream_version.desc()).limit(1))):
                if conversation := last.payload.cursor.get("conversation"):
                    found[key] = str(conversation)
    return found
