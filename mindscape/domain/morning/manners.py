"""When the Nudge Engine may speak, how often, and whose promises and habits are the owner's."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Struct, structs

from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause, Event, Payload, stream_id
from mindscape.domain.masking import mask
from mindscape.domain.memory.graph.naming import Namer
from mindscape.domain.memory.messages import DEFAULT_SCOPE, checked_label, scope_id
from mindscape.domain.memory.readings import USER, EntityKind
from mindscape.domain.night.schedule import latest_day, next_instant

MANNERS_ID = stream_id("manners", "")

_LIMITS = {"cooldown_minutes": 24 * 60, "daily_cap": 50}
_MOST_SCOPES = 20


class Owner(Struct, frozen=True):
    """The words behind the ids of `Manners`."""

    scopes: tuple[str, ...] = (DEFAULT_SCOPE,)
    speaker: str | None = None


class Manners(Payload, frozen=True, omit_defaults=False):
    """Its label is the `Owner`. The latest stands."""

    topic = "nudges.set"

    quiet_from: time = time(22)
    quiet_until: time = time(8)
    cooldown_minutes: int = 60
    daily_cap: int = 3
    scopes: tuple[str, ...] | None = None
    """Ids. None is the default scope."""
    selves: tuple[str, ...] = ()
    """The ids of the owner's names there. Without any, whoever says "I" is the owner."""

    def own_scopes(self, key: bytes) -> tuple[str, ...]:
        return (scope_id(key, DEFAULT_SCOPE),) if self.scopes is None else self.scopes

    def quiet_ends(self, now: datetime, zone: ZoneInfo) -> datetime | None:
        """None outside quiet hours."""
        began, ended = ((latest_day(now, hour, zone), hour) for hour in (self.quiet_from, self.quiet_until))
        return next_instant(now, self.quiet_until, zone) if began > ended else None

    @property
    def cooldown(self) -> timedelta:
        return timedelta(minutes=self.cooldown_minutes)


def owner_in(label: str | None) -> Owner:
    return msgspec.json.decode(label, type=Owner) if label else Owner()


def change_manners(
    last: Event[Any] | None, changes: dict[str, Any], key: bytes, cause: Cause
) -> Event[Manners] | None:
    """`changes` are fields of `Manners` and of `Owner`, with scopes by name. None if that holds already."""
    old, owner = (last.payload, owner_in(last.label)) if last else (Manners(), Owner())
    for field, most in _LIMITS.items():
        if not 0 <= changes.get(field, 0) <= most:
            raise Refused(f"Give 0 to {most:,}.", field=field)
    for field in ("quiet_from", "quiet_until"):
        if (hour := changes.get(field)) and (hour.tzinfo or hour.second or hour.microsecond):
            raise Refused("Give hours and minutes of the workspace's clock, such as 22:00.", field=field)
    new = structs.replace(old, **{k: v for k, v in changes.items() if k not in Owner.__struct_fields__})
    if "scopes" in changes or "speaker" in changes:
        owner = _checked(changes.get("scopes", owner.scopes), changes.get("speaker", owner.speaker))
        scopes = tuple(scope_id(key, scope) for scope in owner.scopes)
        names = (USER, owner.speaker) if owner.speaker else ()
        selves = tuple(Namer(key, scope).id(EntityKind.PERSON, name) for scope in scopes for name in names)
        new = structs.replace(new, scopes=scopes, selves=selves)
    if new == old:
        return None
    version, label = last.originator_version + 1 if last else 1, msgspec.json.encode(owner).decode()
    return Event(MANNERS_ID, version, new, cause.at, cause.actor, label=label)


def _checked(scopes: Sequence[str], speaker: str | None) -> Owner:
    if len(scopes) > _MOST_SCOPES:
        raise Refused(f"Name at most {_MOST_SCOPES} scopes.", field="scopes")
    named = tuple(dict.fromkeys(checked_label(scope, "scopes") for scope in scopes))
    return Owner(named, mask(checked_label(speaker.strip(), "speaker")) if speaker else None)
